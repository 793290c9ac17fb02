/* The colours of a scene that draws figures on a background, as Life and pi do. The start of the
 * palette is the background, and its upper part colours the figures. */
#pragma once

#include "daemon/render/palette.h"

struct figure_colours {
    const struct palette *palette;
    uint32_t background;
    bool reversed; /* the background is more like the palette's end, so figures need its start */
};

/* `background` is 0 for the palette's own start. The palette must outlive the result. */
struct figure_colours figure_colours_of(const struct palette *palette, uint32_t background);

/* The pixel at `place`, from 0 for the faintest to 1 for the boldest. */
uint32_t figure_colour(const struct figure_colours *colours, double place);

/* As figure_colour(), but the low places lead down to the background. */
uint32_t figure_colour_over_background(const struct figure_colours *colours, double place);

/* The background under a haze, which reaches the middle of the palette at a `density` of 1. A thin
 * haze brightens the background and keeps its hue, so that navy under a red haze is not purple. */
uint32_t figure_haze_colour(const struct figure_colours *colours, double density);
