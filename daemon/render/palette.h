/* Palettes: built in, or from a Fractint .map file. The built-in ones run from dark to light, so
 * that any of them suits any picture. */
#pragma once

#include "common/params/types.h"
#include "daemon/render/colour.h"
#include "gpu/backend.h"

enum { PALETTE_STOPS_MAX = 256 };

struct palette {
    const char *name; /* "" if it came from a file */
    bool cyclic;      /* its ends meet: places 0 and 1 have the same colour */
    size_t count;
    uint32_t stops[PALETTE_STOPS_MAX]; /* 0xRRGGBB, evenly spaced */
};

extern const struct param_type palette_type; /* struct palette: a name, or a file's content */

/* Returns a new JSON string that parses back to this palette: its name, or a .map file's text. */
json_t *palette_describe(const struct palette *palette);

/* Replaces a built-in palette by the one that had its name in version 0.2.0, so that a picture
 * from that version can be drawn again exactly. Leaves any other palette as it is. */
void palette_as_released(struct palette *palette);

/* The colour at `place`, from 0 to 1, before it is rounded to a pixel. */
struct levels palette_levels(const struct palette *palette, double place);

/* The pixel at `place`, from 0 to 1. */
uint32_t palette_colour(const struct palette *palette, double place);

/* Fills a colormap with the palette, from its first stop to its last. */
void palette_load(struct queue *queue, const struct palette *palette, struct colormap *colormap);

/* Whether two palettes have the same colours, whatever their names. */
bool palette_equal(const struct palette *a, const struct palette *b);
