/* The ripple on the CPU, a run of pixels and a source at a time. */
#include "gpu/kernels/ripple.h"
#include "gpu/cpu/isa/isa.h"

enum { RUN = 512 };

struct run {
    float height[RUN], slope_x[RUN], slope_y[RUN], bend[RUN], focus[RUN];
};

PORTABLE struct ripple_point load(const struct run *run, int i)
{
    return (struct ripple_point){ { run->height[i], run->slope_x[i], run->slope_y[i], run->bend[i] },
                                  run->focus[i] };
}

PORTABLE void store(struct run *run, int i, struct ripple_point point)
{
    run->height[i] = point.surface.height;
    run->slope_x[i] = point.surface.slope_x;
    run->slope_y[i] = point.surface.slope_y;
    run->bend[i] = point.surface.bend;
    run->focus[i] = point.focus;
}

static void draw_run(const struct ripple_pass *restrict pass, int left, int y, int length,
                     uint32_t *restrict pixels)
{
    struct run run;
    bool is_lit = pass->lighting.strength > 0;
    if (pass->touched.values) {
        for (int i = 0; i < length; i++)
            store(&run, i, ripple_touched(pass, left + i, y));
    } else {
        memset(&run, 0, is_lit ? sizeof run : sizeof run.height);
    }

    for (int source = 0; source < pass->source_count; source++) {
        for (int i = 0; is_lit && i < length; i++)
            store(&run, i, ripple_add_source(pass, load(&run, i), source, left + i, y));
        for (int i = 0; !is_lit && i < length; i++)
            run.height[i] += ripple_height(pass, source, left + i, y);
    }

#pragma omp simd
    for (int i = 0; i < length; i++)
        pixels[i] = ripple_flat(pass, run.height[i]);
    for (int i = 0; is_lit && i < length; i++)
        pixels[i] = ripple_lit(pass, load(&run, i), pixels[i], left + i, y);
}

static void paint_rows(const struct kernel_call *call, int top, int rows)
{
    const struct ripple_pass pass = *(const struct ripple_pass *)call->pass;
    for (int y = top; y < top + rows; y++)
        for (int left = 0; left < call->width; left += RUN)
            draw_run(&pass, left, y, MIN(RUN, call->width - left), frame_row(call, y) + left);
}

void TUNED_KERNEL(ripple)(const struct kernel_call *call)
{
    parallel_for(call, call->height, PAINT_GRAIN_PIXELS / call->width, paint_rows);
}
