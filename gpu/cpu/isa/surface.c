/* The water's surface on the CPU. */
#include "gpu/kernels/surface.h"
#include "gpu/cpu/isa/isa.h"

enum { GRAIN_CELLS = 32 * 1024, RUN = 256 };

/* A row and a wave at a time, since the compiler vectorises only the innermost loop. */
static void height_rows(const struct kernel_call *call, int top, int rows)
{
    const struct surface_heights_pass pass = *(const struct surface_heights_pass *)call->pass;
    int width = call->width;
    for (int y = top; y < top + rows; y++) {
        float *heights = &pass.heights[y * pass.stride];
#pragma omp simd
        for (int x = 0; x < width; x++)
            heights[x] = surface_simulated(&pass, x, y);
        for (int i = 0; pass.has_swell && i < SWELL_WAVES; i++) {
            const struct swell_wave wave = pass.swell[i];
#pragma omp simd
            for (int x = 0; x < width; x++)
                heights[x] += swell_height(&wave, x, y);
        }
    }
}

void TUNED_KERNEL(surface_heights)(const struct kernel_call *call)
{
    parallel_for(call, call->height, GRAIN_CELLS / call->width, height_rows);
}

typedef float members __attribute__((vector_size(sizeof(struct surface_point)), may_alias));

/* A vector holds the four members of one point, so no load needs to gather. All rows share the taps
 * of a column. */
static void stretch_rows(const struct kernel_call *call, int top, int rows)
{
    const struct surface_stretch_pass pass = *(const struct surface_stretch_pass *)call->pass;
    int width = call->width;
    for (int left = 0; left < width; left += RUN) {
        int length = MIN(RUN, width - left);
        struct spline_taps taps[RUN];
        for (int i = 0; i < length; i++)
            taps[i] = spline_taps_at(pass.rows.x, left + i);

        for (int y = top; y < top + rows; y++) {
            const members *points = (const members *)&pass.points[y * pass.stride];
            union {
                members vectors[RUN];
                struct surface_point points[RUN];
            } run;
            for (int i = 0; i < length; i++) {
                const members *from = &points[taps[i].first];
                run.vectors[i] =
                    taps[i].before * from[0] + taps[i].middle * from[1] + taps[i].after * from[2];
            }
            float *to = &pass.rows.values[y * SURFACE_MEMBERS * width + left];
#pragma omp simd
            for (int i = 0; i < length; i++) {
                to[i] = run.points[i].height;
                to[i + width] = run.points[i].slope_x;
                to[i + 2 * width] = run.points[i].slope_y;
                to[i + 3 * width] = run.points[i].bend;
            }
        }
    }
}

void TUNED_KERNEL(surface_stretch)(const struct kernel_call *call)
{
    parallel_for(call, call->height, 4 * GRAIN_CELLS / call->width, stretch_rows);
}
