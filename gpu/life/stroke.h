/* For drawing strokes on cells that are not on a board. */
#pragma once

#include "gpu/kernels/stroke.h"
#include "gpu/life/life.h"

/* The kernel's form of a stroke, as yet with no board and no view. */
struct stroke_pass life_stroke_pass(const struct life_stroke *stroke);
