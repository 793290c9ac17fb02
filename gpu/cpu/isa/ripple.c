/* The ripple on the CPU, a run of pixels and a source at a time. */
#include "gpu/kernels/ripple.h"
#include "gpu/cpu/isa/lit_run.h"

static void sum_heights(const struct ripple_pass *restrict pass, struct lit_run *restrict run)
{
    for (int source = 0; source < pass->source_count; source++)
        for (int i = 0; i < run->length; i++)
            run->height[i] += ripple_height(pass, source, run->left + i, run->y);
}

static void sum_surface(const struct ripple_pass *restrict pass, struct lit_run *restrict run,
                        float *restrict focus)
{
    for (int source = 0; source < pass->source_count; source++) {
        for (int i = 0; i < run->length; i++) {
            struct ripple_point point = { lit_run_point(run, i), focus[i] };
            point = ripple_add_source(pass, point, source, run->left + i, run->y);
            lit_run_store(run, i, point.surface);
            focus[i] = point.focus;
        }
    }
}

static void draw_run(const struct ripple_pass *restrict pass, struct lit_run *restrict run,
                     uint32_t *restrict pixels)
{
    int length = run->length;
    bool is_lit = pass->lighting.strength > 0;
    float focus[RUN];
    if (pass->touched.values) {
        ISA_NAME(lit_run_sample)(run, &pass->touched);
        for (int i = 0; i < length; i++) {
            struct ripple_point point = ripple_touched(pass, lit_run_point(run, i));
            run->height[i] = point.surface.height;
            focus[i] = point.focus;
        }
    } else {
        for (int i = 0; i < length; i++)
            run->height[i] = 0;
        for (int i = 0; is_lit && i < length; i++)
            run->slope_x[i] = run->slope_y[i] = run->bend[i] = focus[i] = 0;
    }

    if (is_lit)
        sum_surface(pass, run, focus);
    else
        sum_heights(pass, run);
#pragma omp simd
    for (int i = 0; i < length; i++)
        pixels[i] = ripple_flat(pass, run->height[i]);
    if (!is_lit) {
        for (int i = 0; i < length; i++)
            pixels[i] = fine_colour_pixel(pixels[i], run->left + i, run->y);
        return;
    }

    ISA_NAME(lit_run_set_flat)(run, pixels);
    for (int i = 0; i < length; i++)
        lights_store(&run->below, i, ripple_below(pass, lights_at(&run->flat, i), focus[i]));
    ISA_NAME(lit_run_paint)(run, &pass->lighting, pixels);
}

static void paint_rows(const struct kernel_call *call, int top, int rows)
{
    const struct ripple_pass pass = *(const struct ripple_pass *)call->pass;
    struct lit_run run;
    for (run.y = top; run.y < top + rows; run.y++) {
        for (run.left = 0; run.left < call->width; run.left += RUN) {
            run.length = MIN(RUN, call->width - run.left);
            draw_run(&pass, &run, frame_row(call, run.y) + run.left);
        }
    }
}

void TUNED_KERNEL(ripple)(const struct kernel_call *call)
{
    parallel_for(call, call->height, PAINT_GRAIN_PIXELS / call->width, paint_rows);
}
