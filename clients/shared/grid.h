/* The bulk result of a call: a grid of values in a sealed memfd. */
#pragma once

#include <jansson.h>

#include "common/error.h"

struct grid_type {
    const char *name;
    size_t bits;       /* in a value */
    const char *numpy; /* the dtype of one number */
};

extern const struct grid_type *const pixel_grid, *const cell_grid, *const real_grid,
                                                                       *const text_grid;

struct grid {
    const struct grid_type *type;
    int width, height;
    size_t stride_bytes;
    const uint8_t *data; /* NULL if there is no grid */
};

/* `description` is the reply's "data". The descriptor stays the caller's. */
int grid_map(struct grid *grid, json_t *description, int fd, struct error *err);
void grid_finish(struct grid *grid);

/* A value from the first row of a grid of numbers. */
double grid_number(const struct grid *grid, int x);

static inline const uint8_t *grid_row(const struct grid *grid, int y)
{
    return grid->data + (size_t)y * grid->stride_bytes;
}

static inline uint8_t row_cell(const uint8_t *row, int x)
{
    return (uint8_t)(row[x / 8] >> x % 8 & 1);
}
