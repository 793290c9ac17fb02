/* Stamps on the CPU, a row at a time. */
#include "gpu/kernels/stamp.h"
#include "gpu/cpu/isa/isa.h"

static void stamp_rows(const struct kernel_call *call, int top, int rows)
{
    const struct stamp_pass pass = *(const struct stamp_pass *)call->pass;
    int width = pass.place.width;
    for (int y = top; y < top + rows; y++) {
        uint32_t *row = &pass.frame[(pass.place.y + y) * pass.frame_width + pass.place.x];
        if (pass.pixels) {
            const uint32_t *over = &pass.pixels[(size_t)y * (size_t)width];
#pragma omp simd
            for (int x = 0; x < width; x++)
                row[x] = stamp_blend(row[x], over[x], pass.weight);
        } else {
#pragma omp simd
            for (int x = 0; x < width; x++)
                row[x] = stamp_blend(row[x], OPAQUE_BLACK, pass.weight);
        }
    }
}

void TUNED_KERNEL(stamp)(const struct kernel_call *call)
{
    int width = ((const struct stamp_pass *)call->pass)->place.width;
    parallel_for(call, call->height, PAINT_GRAIN_PIXELS / width, stamp_rows);
}
