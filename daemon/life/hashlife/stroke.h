/* Drawing in an unbounded universe. */
#pragma once

#include "daemon/life/hashlife/universe.h"
#include "gpu/life/life.h"

/* As life_draw_stroke(). Returns 0 or -ENOMEM. */
int universe_draw_stroke(struct universe *universe, const struct life_stroke *stroke);
