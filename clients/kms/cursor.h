/* The mouse's pointer on one screen. The card's cursor plane shows it, so that moving it repaints
 * nothing. */
#pragma once

#include "clients/kms/pipe.h"
#include "common/params/types.h"

/* Starts as zeros. */
struct cursor {
    struct dumb_buffer buffer; /* made when the pointer is first shown */
    bool shown;
    struct position position;
};

/* Puts the pointer's centre on a pixel of the screen. */
int cursor_show(struct cursor *cursor, const struct display_pipe *pipe, struct position position,
                struct error *err);
void cursor_hide(struct cursor *cursor, const struct display_pipe *pipe);
void cursor_finish(struct cursor *cursor, const struct display_pipe *pipe);
