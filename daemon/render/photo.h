/* The owner's own picture, a PNG or a JPEG, as the value of a key. It is kept as its file, and
 * decoded only to be drawn at the size of a frame. */
#pragma once

#include <sys/queue.h>

#include "common/params/types.h"

/* Starts as zeros, and must not be moved. */
struct photo {
    json_t *file; /* a file parameter, or NULL if there is no picture */
    LIST_ENTRY(photo) link;
};

extern const struct param_type photo_type; /* struct photo, which only photo_init() fills in */

/* Refuses a file that cannot be drawn. That is quick if another photo has the same file. */
int photo_init(struct photo *photo, json_t *file, struct error *err);

static inline bool photo_equal(const struct photo *a, const struct photo *b)
{
    return a->file == b->file || json_equal(a->file, b->file);
}

enum photo_fit { PHOTO_CONTAIN, PHOTO_COVER };

/* Draws the photo upright, in the middle of `to`. Around it and behind it is `background`. If that
 * is 0, a dim blur of the photo is around it, and black is behind it. */
int photo_draw(const struct photo *photo, enum photo_fit fit, uint32_t background,
               const struct picture *to, struct error *err);
