/* The built-in palettes. Each runs from dark to light, so that any of them suits any picture. */
#pragma once

#include "daemon/params/types.h"

enum { PALETTE_STOPS = 7 };

struct palette {
    const char *name;
    uint32_t stops[PALETTE_STOPS]; /* 0xRRGGBB, evenly spaced */
};

extern const struct param_type palette_type; /* const struct palette * */

/* The colour at `place`, from 0 to 1. */
uint32_t palette_colour(const struct palette *palette, double place);

/* Lays the whole palette evenly along a ramp. */
void palette_load(const struct palette *palette, struct ramp *ramp);
