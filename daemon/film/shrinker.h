/* Shrinks larger pictures into a frame, a band of rows in each slice. */
#pragma once

#include "gpu/kernels/film.h"

/* Starts as zeros. */
struct shrinker {
    struct shrink_pass pass; /* `pixels` is NULL unless a frame is under way */
    double band_rows;
};

/* `transform` maps an offset in the frame to one in the picture, in heights and with y upwards. */
struct shrink_source shrink_source_for(const struct texture *picture, struct size size,
                                       struct matrix transform, struct size frame);

/* Starts on a frame. `sources` has the fields of the pass up to `pixels`. */
void shrinker_start(struct shrinker *shrinker, const struct shrink_pass *sources,
                    struct texture *frame, struct size size);

/* Returns true once the frame is complete. */
bool shrinker_advance(struct shrinker *shrinker, struct queue *queue);

static inline bool shrinker_is_busy(const struct shrinker *shrinker)
{
    return shrinker->pass.pixels != NULL;
}
