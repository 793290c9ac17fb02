/* Paints a window onto a universe, for gpu/life/window_view.h to show. */
#pragma once

#include "daemon/life/hashlife/universe.h"
#include "gpu/life/window_view.h"

/* Writes the brightness of each texel, row by row. The time depends on the window, and not on how
 * many cells it covers. The universe must not be busy. */
void universe_paint(struct universe *universe, const struct life_window *window,
                    uint8_t *brightness);
