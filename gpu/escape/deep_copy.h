/* The part of the deep orbits that one view uses, copied to the back end's memory in slices. */
#pragma once

#include "gpu/escape/deep_orbit.h"
#include "gpu/ops.h"

enum { DEEP_PIECES_MAX = 2 * (DEEP_ARRAYS + 2) };

/* Starts as zeros, and must be finished whether or not deep_copy_init() succeeds. */
struct deep_copy {
    struct buffer buffer;
    struct deep_piece {
        const char *host;
        size_t offset, bytes;
    } pieces[DEEP_PIECES_MAX]; /* that are yet to be copied */
    int piece_count;
    struct {
        double matrices[8 * BLA_LEVELS];
        struct bla_scale scales[BLA_LEVELS];
    } tails[2];
};

/* Allocates the copy, and describes it in `tables`. Returns false if memory runs out. */
bool deep_copy_init(struct deep_copy *copy, struct queue *queue, const struct fractal *fractal,
                    struct deep_tables *tables);
void deep_copy_finish(struct deep_copy *copy);

/* Copies one slice, and returns whether all has been copied. */
bool deep_copy_advance(struct deep_copy *copy);
