/* Turns a fractal into the constants that its passes need, in both precisions. */
#pragma once

#include "gpu/kernels/escape.h"
#include "gpu/ops.h"

struct escape_map escape_map_of(const struct fractal *fractal);

/* The identity if the fractal has no transform. */
struct matrix fractal_transform(const struct fractal *fractal);

/* For a picture of this height, whose pixels are 2^pitch_log2 apart. */
struct shading shading_for(const struct fractal_look *look, const struct colormap *colormap,
                           int height, double pitch_log2);

/* Returns a fractal's first pass. The caller has yet to fill in its memory and its extent. */
struct escape_pass escape_pass_for(const struct fractal *fractal, const struct colormap *colormap);
