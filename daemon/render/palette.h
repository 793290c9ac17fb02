/* Palettes: built in, from a list of colours, or from another program's file. */
#pragma once

#include "common/params/types.h"
#include "daemon/render/colour.h"
#include "gpu/backend.h"

enum {
    PALETTE_STOPS_MAX = 1025, /* Kalles Fraktaler's 1024 colours, and the first again */
    PALETTE_LENGTH = 60000,   /* the position of a stop at the far end */
};

struct palette {
    const char *name; /* "" unless it is built in */
    bool cyclic;      /* its ends meet: its first and last stops have the same colour */
    /* The stops are evenly spaced and joined by a spline in sRGB, as are those of the built-in
     * palettes and of .map files. Otherwise they have positions, and are blended in Oklab. */
    bool is_spline;
    double offset, cycle; /* see PALETTE_PLACEMENT_PARAMS; 0 and 1 in a palette as it is parsed */
    size_t count;
    uint32_t stops[PALETTE_STOPS_MAX];     /* 0xRRGGBB */
    uint16_t positions[PALETTE_STOPS_MAX]; /* never falling */
};

/* struct palette: a name, a list of colours, or a file's content */
extern const struct param_type palette_type;

/* The rows of the keys `offset` and `cycle`, which must come after that of `palette`. They move and
 * stretch the palette, so the functions below obey them with no help from the scene. Past its end,
 * a cyclic palette starts again and any other runs backwards. */
#define PALETTE_PLACEMENT_PARAMS(owner)                                        \
    { PARAM_AS("offset", owner, palette.offset, real), "0",                    \
      "the share of the palette by which the colours are moved along", 0, 1 }, \
    {                                                                          \
        PARAM_AS("cycle", owner, palette.cycle, real), "1",                    \
            "a factor on the length of one run through the palette", 0.1, 10   \
    }

/* Returns a new JSON string that parses back to this palette, apart from its offset and cycle: its
 * name, a list of colours, or a .map file's text. Returns NULL if memory runs out. */
json_t *palette_describe(const struct palette *palette);

/* Replaces a built-in palette by the one that had its name in version 0.2.0, so that a picture
 * from that version can be drawn again exactly. The name stays. Any other palette is left as it
 * is: a .map file is still blended as it was then. */
void palette_as_released(struct palette *palette);

static inline bool palette_is_built_in(const struct palette *palette)
{
    return *palette->name != '\0';
}

/* The colour at `place`, from 0 to 1, before it is rounded to a pixel. */
struct levels palette_levels(const struct palette *palette, double place);

/* The pixel at `place`, from 0 to 1. */
uint32_t palette_colour(const struct palette *palette, double place);

/* Fills a colormap with the palette, from place 0 to place 1. */
void palette_load(struct queue *queue, const struct palette *palette, struct colormap *colormap);

/* Whether two palettes have the same colours, whatever their names. */
bool palette_equal(const struct palette *a, const struct palette *b);
