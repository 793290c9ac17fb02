/* One screen in one mode: its presenter, its power, and the flips between its two buffers. */
#pragma once

#include "clients/kms/cursor.h"
#include "clients/kms/presenter.h"
#include "shimmer.h"

/* All zeros while the screen is not driven. */
struct output {
    struct display_pipe pipe;
    struct transform transform;

    int presenter;          /* an index into `presenters` */
    int presenters_refused; /* how many, from the first, are not to be tried again */
    struct size frame_size; /* what `layout` and `blitter` are for; 0 wide if they are not valid */
    struct layout layout;
    struct blitter *blitter;

    struct dumb_buffer front, back;
    bool front_is_stale; /* whether it was drawn with an earlier layout */
    bool back_is_stale;
    struct cursor cursor;

    bool enabled;
    int64_t enabled_ns; /* when the mode was last set */
    int64_t flip_ns;    /* when the pending flip was requested, or 0 if there is none */
};

/* Leaves the screen as it is until the first flip. */
void output_init(struct output *output, const struct card *card, uint32_t connector, uint32_t crtc,
                 const drmModeModeInfo *mode);

/* Frees the buffers, which turns the screen off if it shows one. Accepts an output of all zeros. */
void output_finish(struct output *output);

/* Takes effect with the next frame that is drawn. */
void output_set_transform(struct output *output, const struct transform *transform);

/* Draws a frame into the back buffer. For a new size of frame, it first picks the best presenter
 * that passes a test commit. */
int output_draw(struct output *output, const struct shimmer_frame *frame, struct error *err);

/* Shows the back buffer from the next vertical blank. If the output is not enabled, this sets the
 * mode, and blocks until that is done. */
int output_flip(struct output *output, struct error *err);

/* Gives up the presenter after a failure. Returns false if no other is left. */
bool output_try_next_presenter(struct output *output);

/* Takes the signal away and sets the mode again, with the same picture. Setting the mode alone
 * would not do, because the kernel skips a mode set that changes nothing. */
int output_restart(struct output *output, struct error *err);

/* Takes the signal away, which puts the screen to sleep. */
void output_disable(struct output *output);

/* Reads the card's events, and clears `flip_ns` in each output whose flip has finished. */
void outputs_handle_events(int card);
