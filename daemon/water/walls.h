/* What stands in the water: a tank's walls and shallows, and the owner's picture. This is needed
 * only while a scene is being created. */
#pragma once

#include "daemon/render/image.h"
#include "daemon/render/palette.h"
#include "daemon/water/tanks.h"

/* struct image. If the PNG has no transparency, its background is made transparent. */
extern const struct param_type walls_type;

/* Starts as zeros, and must be finished whether or not walls_init() succeeds. */
struct walls {
    struct wave_layout layout;
    const struct tank *tank;
    const struct image *picture;
    /* For each cell of the grid, or both NULL if nothing stands in the water. */
    float *speeds;  /* see struct medium */
    float *blurred; /* the share of the cells around it that are walls */
};

/* The picture may be empty. */
static inline bool walls_exist(const struct tank *tank, const struct image *picture)
{
    return tank->walls || tank->shallows || picture->width > 0;
}

/* Returns false if memory runs out. */
bool walls_init(struct walls *walls, const struct wave_layout *layout, const struct tank *tank,
                const struct image *picture);
void walls_finish(struct walls *walls);

double walls_blurred_at(const struct walls *walls, struct place place);

/* Paints what is drawn over the water, as pixels with an opacity. `speeds` must not be NULL. */
void walls_paint(const struct walls *walls, const struct palette *palette,
                 const struct picture *overlay);
