/* The ripple: height = cos(d/10 - t/7) / (d/10 + 1), averaged over the sources. */
#pragma once

#include "gpu/kernels/fine_colour.h"
#include "gpu/kernels/lighting.h"

struct ripple_pass {
    const uint32_t *colormap; /* of fine colours */
    float per_pixel;          /* d/10 for a distance of one pixel */
    float falloff;            /* a factor on d/10 in the divisor */
    float phase_turns;        /* t/7, in whole turns */
    float colormap_gain;      /* colormap entries for each unit of summed height */
    int source_count;
    float source_x[RIPPLE_SOURCES_MAX], source_y[RIPPLE_SOURCES_MAX];

    struct lighting lighting;
    float steepness;             /* the slope of each source's first ring, as it is lit */
    float focus_max;             /* 1, or less so that crests are not bleached by their caustics */
    struct surface_rows touched; /* the waves of visitors' touches, unless it has no values */
};

/* The share of the height of touched waves that is added to the formula's. */
#define RIPPLE_TOUCH_HEIGHT 0.4F

PORTABLE float ripple_height(const struct ripple_pass *pass, int source, int x, int y)
{
    float dx = (float)x - pass->source_x[source], dy = (float)y - pass->source_y[source];
    float reach = sqrtf(dx * dx + dy * dy) * pass->per_pixel;
    return cos_turns(reach * (float)(0.5 / M_PI) - pass->phase_turns) / (pass->falloff * reach + 1);
}

/* A sum over the sources, and over the touched waves. */
struct ripple_point {
    struct surface_point surface;
    float focus; /* how strongly the surface gathers light, as a lens; 1 is a perfect focus */
};

/* For the light, the rings fade more slowly than their height does, as they do in the colours. */
PORTABLE struct ripple_point ripple_add_source(const struct ripple_pass *pass,
                                               struct ripple_point sum, int source, int x, int y)
{
    float dx = ((float)x - pass->source_x[source]) * pass->per_pixel;
    float dy = ((float)y - pass->source_y[source]) * pass->per_pixel;
    float reach = sqrtf(dx * dx + dy * dy), turns = reach * (float)(0.5 / M_PI) - pass->phase_turns;
    float cosine = cos_turns(turns);

    /* One division serves for three. The last rounds off the point in the middle. */
    float fall = pass->falloff * reach + 1, lit_fall = 0.03F * reach + 1, radius = reach + 0.5F;
    float inverse = 1 / (fall * lit_fall * radius);
    float steepness = pass->steepness * inverse * fall;
    float slope = -sin_turns(turns) * steepness;
    sum.surface.height += cosine * inverse * lit_fall * radius;
    sum.surface.slope_x += slope * dx;
    sum.surface.slope_y += slope * dy;
    sum.surface.bend += steepness * radius * (pass->per_pixel / pass->lighting.per_pixel);
    sum.focus += 1.6F * cosine * steepness * radius;
    return sum;
}

PORTABLE struct ripple_point ripple_touched(const struct ripple_pass *pass,
                                            struct surface_point surface)
{
    struct ripple_point point = { surface, 1.5F * surface.height };
    point.surface.height *= RIPPLE_TOUCH_HEIGHT * (float)pass->source_count;
    return point;
}

/* The nearest colormap entry. */
PORTABLE uint32_t ripple_flat(const struct ripple_pass *pass, float summed_height)
{
    return colormap_at(pass->colormap,
                       (int)(summed_height * pass->colormap_gain + (float)COLORMAP_SIZE / 2));
}

/* The ripple is shallow, so the caustic under a point depends on that point's curvature alone. */
PORTABLE struct light ripple_below(const struct ripple_pass *pass, struct light flat, float focus)
{
    float unfocused = 1 - MIN(focus, pass->focus_max);
    return light_scaled(flat, 0.45F + 0.55F / sqrtf(unfocused * unfocused + 0.1F));
}

PORTABLE uint32_t ripple_pixel(const struct ripple_pass *pass, int x, int y)
{
    struct ripple_point point = { { 0, 0, 0, 0 }, 0 };
    if (pass->touched.values)
        point = ripple_touched(pass, surface_at(&pass->touched, x, y));
    if (pass->lighting.strength == 0) {
        for (int source = 0; source < pass->source_count; source++)
            point.surface.height += ripple_height(pass, source, x, y);
        return fine_colour_pixel(ripple_flat(pass, point.surface.height), x, y);
    }
    for (int source = 0; source < pass->source_count; source++)
        point = ripple_add_source(pass, point, source, x, y);
    struct light flat = light_of_colour(ripple_flat(pass, point.surface.height));
    return lit_colour(&pass->lighting, point.surface, flat, ripple_below(pass, flat, point.focus),
                      x, y);
}
