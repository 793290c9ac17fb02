/* Passes the fingers and the mouse in a window on to its stream. */
#pragma once

#include "clients/shared/touch_sender.h"
#include "clients/view/window.h"

/* The caller zeroes it, and opens and closes `sender`. */
struct pointers {
    struct touch_sender sender;
    struct fraction mouse; /* of the window */
    bool button_held;
    int64_t used_ns, mouse_used_ns; /* the times of the latest events, or 0 */
};

/* Ignores the events that are not about fingers, the mouse or the focus. */
void pointers_handle_event(struct pointers *pointers, const struct window *window,
                           const SDL_Event *event);

/* Whether a finger or the mouse has been used in the last few seconds. */
bool pointers_in_use(const struct pointers *pointers);

/* Shows the mouse's pointer while the mouse is in use, and hides it otherwise. */
void pointers_update_cursor(const struct pointers *pointers);
