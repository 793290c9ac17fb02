/* A connector that has had a screen: which of its modes is in use, and what to do when the card
 * refuses that mode. It is remembered after the screen is unplugged, so that the rest of a wall
 * keep their places. */
#pragma once

#include "clients/kms/connector.h"
#include "clients/kms/output.h"
#include "clients/kms/stream_view.h"

struct screen {
    const struct card *card;
    const char *card_address;
    uint32_t connector_id;
    struct connector_names names;
    const struct output_config *config;
    struct stream_view *view;

    drmModeConnector *connector; /* with its modes sorted; NULL while there is no screen */
    bool undetected;             /* whether the connector could not tell that a screen is there */
    bool found;                  /* by the latest scan */
    bool replugged;              /* a hotplug event has named it since the latest scan */

    struct output output;
    int modes_refused; /* and so the index of the mode in use */
    int64_t retry_ns;  /* after a failure, when a scan is to try again; otherwise 0 */
    const struct presenter *reported_presenter;
    struct error last_error, last_pointer_error;
};

/* Whether the screen has a CRTC. */
static inline bool screen_is_driven(const struct screen *screen)
{
    return screen->output.pipe.crtc != 0;
}

/* Whether there may be nothing behind the screen. The firmware's framebuffer can outlive the
 * handover to NVIDIA's driver, and then reports a screen that shows nothing. */
static inline bool screen_is_doubtful(const struct screen *screen)
{
    return screen->undetected || screen->card->kind == CARD_FIRMWARE;
}

/* Takes ownership of the connector's latest state, which is NULL if the screen has gone. If the
 * modes have changed, the best one is tried again. */
void screen_set_connector(struct screen *screen, drmModeConnector *connector);

/* Drives the screen from a CRTC, starting with its stream's next frame. `view` must be set. */
void screen_start(struct screen *screen, uint32_t crtc);

/* Turns the screen off and frees its CRTC, if it has one. */
void screen_stop(struct screen *screen);

/* Gives a lit screen a real mode set, which retrains its link. */
void screen_restart(struct screen *screen, const char *reason);

/* Ends the wait after a failure, if that is due or `now` is set. */
void screen_retry(struct screen *screen, bool now);

/* Acts on the result of drawing or flipping. After a refusal it moves on to the next presenter, or
 * else to the next best mode. After any other failure it sets `retry_ns`. */
void screen_handle_result(struct screen *screen, int r, const struct error *err);

/* Shows the mouse's pointer at a point of the screen, or hides it if `place` is NULL. */
void screen_show_pointer(struct screen *screen, const struct fraction *place);
