/* One caption or one logo, as a picture in the back end's memory and a place in the frame.
 *
 * A sign is shared by counting references, and needs nothing of the config that it came from, so it
 * can fade out after a change has replaced that config. A caption with placeholders is live: the
 * frame thread hands its figures to the sign's owner, which draws a new picture beside the one in
 * view. */
#pragma once

#include "daemon/base/work_queue.h"
#include "daemon/signage/placeholders.h"
#include "daemon/signage/signage_config.h"
#include "gpu/backend.h"

struct sign;

/* The thread that creates a sign, lays it out and destroys it. */
struct sign_owner {
    struct queue *queue;
    struct work_queue *tasks; /* NULL if that thread also draws the frames, as in a film */
};

struct caption {
    const char *text; /* with its placeholders */
    struct label_style style;
    struct rectangle area;
    int place;
};

/* About how much memory the sign of a caption takes, at most. */
size_t sign_caption_bytes(const struct caption *caption);

/* These return one reference, or NULL if memory runs out. */
struct sign *sign_create_caption(struct sign_owner owner, struct typesetter *typesetter,
                                 const struct caption *caption);
struct sign *sign_create_logo(struct sign_owner owner, const struct signage_config *config,
                              struct size frame);

/* Any thread may call these four, which accept NULL. The owner destroys a sign after its last
 * release. */
struct sign *sign_retain(struct sign *sign);
void sign_release(struct sign *sign);
bool sign_shows_caption(const struct sign *sign, const struct caption *caption);

/* Whether two signs show the same thing in the same place, perhaps in different styles. */
bool signs_have_same_content(const struct sign *a, const struct sign *b);

/* The rest is for the thread that draws frames, between two frames' uses of the sign. */

/* The set of figures that it shows, which is empty unless it is live. */
unsigned sign_figures(const struct sign *sign);

/* Asks for a picture with these figures, unless it has one or the last request is still open. */
void sign_request(struct sign *sign, const struct figures *figures);

/* Brings the requested picture into view if it is finished, and returns whether it was. */
bool sign_collect(struct sign *sign);

/* How long the owner took over the picture in view. */
int64_t sign_layout_ns(const struct sign *sign);

/* A live sign has none until its first request has been collected, or after sign_expire(). */
bool sign_has_picture(const struct sign *sign);

/* For when a sign goes out of view, and its figures out of date. */
void sign_expire(struct sign *sign);

void sign_draw(const struct sign *sign, double opacity, const struct frame *frame);
