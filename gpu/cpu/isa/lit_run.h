/* Lighting a run of pixels on the CPU, for the ripple and the water. The run goes through one short
 * loop after another: in a single long one, each instruction would wait for the one before. */
#pragma once

#include "gpu/cpu/isa/isa.h"
#include "gpu/kernels/lighting.h"

enum { RUN = 256 };

struct lights {
    float red[RUN], green[RUN], blue[RUN];
};

PORTABLE struct light lights_at(const struct lights *lights, int i)
{
    return (struct light){ lights->red[i], lights->green[i], lights->blue[i] };
}

PORTABLE void lights_store(struct lights *lights, int i, struct light light)
{
    lights->red[i] = light.red;
    lights->green[i] = light.green;
    lights->blue[i] = light.blue;
}

/* The arguments of lit_colour(), for each pixel. */
struct __attribute__((aligned(64))) lit_run {
    float height[RUN], slope_x[RUN], slope_y[RUN], bend[RUN];
    struct lights flat, below;
    int left, y, length;
};

PORTABLE struct surface_point lit_run_point(const struct lit_run *run, int i)
{
    return (struct surface_point){ run->height[i], run->slope_x[i], run->slope_y[i], run->bend[i] };
}

PORTABLE void lit_run_store(struct lit_run *run, int i, struct surface_point point)
{
    run->height[i] = point.height;
    run->slope_x[i] = point.slope_x;
    run->slope_y[i] = point.slope_y;
    run->bend[i] = point.bend;
}

void ISA_NAME(lit_run_sample)(struct lit_run *run, const struct surface_rows *surface);
void ISA_NAME(lit_run_set_flat)(struct lit_run *run, const uint32_t *colours);

/* `flat` is not read if the lighting has its full strength. */
void ISA_NAME(lit_run_paint)(const struct lit_run *run, const struct lighting *lighting,
                             uint32_t *pixels);
