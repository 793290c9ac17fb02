/* Turns the rows of a grid into the scanlines of a PNG, which are ready to be compressed. */
#pragma once

#include "clients/shared/grid.h"

/* The size of one scanline, with the byte that names its filter. */
size_t png_line_bytes(const struct grid *grid);

/* The size of the working memory that png_filter_rows() needs. */
size_t png_scratch_bytes(const struct grid *grid);

/* Writes the scanlines of `count` rows, starting with row `first`. */
void png_filter_rows(const struct grid *grid, int first, int count, uint8_t *scratch,
                     uint8_t *lines);
