/* Paints frames on a screen's memory, turned and scaled, in one pass. That memory is often slow to
 * read and to write out of order, so each pixel is written once, row by row. */
#pragma once

#include "clients/shared/look.h"
#include "shimmer.h"

struct painter;

/* NULL if memory runs out. */
struct painter *painter_create(const struct look *look, struct size frame, struct size screen);
void painter_destroy(struct painter *painter);

/* The frame has the size that the painter was made for. */
void painter_paint(struct painter *painter, const struct shimmer_frame *frame, void *screen,
                   size_t stride_bytes);
