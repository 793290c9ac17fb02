/* The forms in which a universe's cells can be saved. */
#pragma once

#include "common/picture.h"
#include "daemon/life/hashlife/strips.h"

/* What a writer is given. The nodes of the universe's tree are marked in its store. */
struct writing {
    const struct universe *universe;
    const char *rule;
    struct big_bounds bounds; /* with the rows counted as in the universe */
    mpz_t population;

    struct bytes output;
    struct size size; /* of the output, if it is a grid of bits */
    size_t stride_bytes;

    /* For the writer's own use. They start as zeros, and its caller frees them. */
    struct strip_reader strips;
    struct bytes tables;
    int64_t x, y, run_length;
    size_t line_start;
    node_id next;
    uint32_t lines;
};

struct writer {
    /* Returns 0, -ENOMEM, or -EINVAL if the pattern is too large for this form. */
    int (*start)(struct writing *writing, struct error *err);
    /* Writes a little more. Returns SLICE_DONE, SLICE_GOES_ON or -ENOMEM. */
    int (*advance)(struct writing *writing);
};

/* The grid has the cells within the bounds. */
extern const struct writer grid_writer, rle_writer, macrocell_writer;

/* Appends to the output as gmp_printf() would write, in at most a few thousand characters. Returns
 * 0 or -ENOMEM. */
int writing_printf(struct writing *writing, const char *format, ...);

/* Refuses a pattern whose bounds have a side of more than `limit`. */
int writing_check_sides(const struct writing *writing, int limit, const char *what,
                        struct error *err);
