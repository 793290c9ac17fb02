/* The files that a grid can be written as. Each writer returns false, with errno set, on failure;
 * it may leave a write error for the caller to find with ferror(). */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "clients/shared/grid.h"

/* Pixels as RGB, or cells as one grey pixel each. */
bool write_png(FILE *file, const struct grid *grid, json_t *reply);

/* Pixels, at high quality and with colour at full resolution. Only with HAVE_TURBOJPEG. */
bool write_jpeg(FILE *file, const struct grid *grid, json_t *reply);

/* Pixels as (H, W, 4), and anything else as (H, W). */
bool write_npy(FILE *file, const struct grid *grid, json_t *reply);

/* Cells, with the rule, edges and generation that the reply gives. */
bool write_rle(FILE *file, const struct grid *grid, json_t *reply);

/* The view of the reply's "request", which has the fields of the method Fractal, with center and
 * span. There need be no grid. */
bool write_kfr(FILE *file, const struct grid *grid, json_t *reply);

/* A row of bytes, as they are. */
bool write_text(FILE *file, const struct grid *grid, json_t *reply);

/* Fails if a .kfr file cannot express the formula of such a request. */
int check_kfr(const json_t *request, struct error *err);
