#include "daemon/water/drops.h"

/* For a drop of size 1. */
#define FIRST_WAVELENGTH 0.024
#define LAST_WAVELENGTH 0.056
#define RING_SECONDS 1.15
#define RADIUS 0.0085

struct wave_source point_source(const struct wave_layout *layout, struct place place, double radius,
                                double height)
{
    /* A total push of Q gives waves of Q / (4 pi C^2) at one wavelength, where C is the Courant
     * number. The source's profile covers an area of pi r^2 / 3. */
    double cells = MAX(radius * layout->per_height, 2);
    return (struct wave_source){
        .x = (float)wave_layout_cell(layout, place.x),
        .y = (float)wave_layout_cell(layout, place.y),
        .radius = (float)cells,
        .push = (float)(12 * WAVE_COURANT * WAVE_COURANT * height / (cells * cells)),
    };
}

void drops_add(struct drops *drops, struct drop drop)
{
    if (drops->count < DROPS_MAX)
        drops->drops[drops->count++] = drop;
}

/* The volume that a drop displaces, in arbitrary units. It starts and ends at 0, and the source is
 * its second difference, so the drop leaves the level as it found it. */
static double displaced(const struct drop *drop, double age)
{
    double share = age / (RING_SECONDS * drop->size);
    if (share <= 0 || share >= 1)
        return 0;
    double first = WAVE_SPEED / FIRST_WAVELENGTH, last = WAVE_SPEED / LAST_WAVELENGTH;
    double hertz = (first + (last - first) * share) / drop->size;
    double turns = RING_SECONDS * share * (first + (last - first) * share / 2);
    double envelope = eased(share / 0.3) * eased((1 - share) / 0.55);
    return envelope * sin(2 * M_PI * turns) / (4 * M_PI * M_PI * hertz * hertz);
}

void drops_step(struct drops *drops, const struct wave_layout *layout, struct wave_sources *sources)
{
    double step = 1 / wave_layout_steps_a_second(layout);
    int kept = 0;
    for (int i = 0; i < drops->count; i++) {
        struct drop drop = drops->drops[i];
        double acceleration = (displaced(&drop, drop.age + step) - 2 * displaced(&drop, drop.age) +
                               displaced(&drop, drop.age - step)) /
                              (step * step);
        sources->sources[sources->count++] =
            point_source(layout, drop.place, RADIUS * drop.size, drop.strength * acceleration);
        drop.age += step;
        if (drop.age < RING_SECONDS * drop.size + step)
            drops->drops[kept++] = drop;
    }
    drops->count = kept;
}
