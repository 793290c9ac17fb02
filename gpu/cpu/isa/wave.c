/* The wave equation on the CPU. Each source visits only the cells that it reaches. */
#include "gpu/kernels/wave.h"
#include "gpu/cpu/isa/isa.h"

enum { GRAIN_CELLS = 64 * 1024 };

static void step_rows(const struct kernel_call *call, int top, int rows)
{
    const struct wave_step_pass pass = *(const struct wave_step_pass *)call->pass;
    int width = call->width;
    for (int y = top + 1; y <= top + rows; y++) {
        int row = y * pass.stride;
#pragma omp simd
        for (int x = 1; x <= width; x++)
            pass.next[row + x] = wave_propagate(&pass, row + x);

        for (int i = 0; i < pass.source_count; i++) {
            const struct wave_source *source = &pass.sources[i];
            if (!wave_source_reaches_row(source, y))
                continue;
            int right = MIN((int)(source->x + source->radius), width);
            for (int x = MAX((int)(source->x - source->radius), 1); x <= right; x++)
                pass.next[row + x] += wave_source_push(source, x, y);
        }

#pragma omp simd
        for (int x = 1; x <= width; x++)
            pass.next[row + x] = wave_damp(pass.next[row + x], pass.retained[row + x]);
    }
}

void TUNED_KERNEL(wave_step)(const struct kernel_call *call)
{
    parallel_for(call, call->height, GRAIN_CELLS / call->width, step_rows);
}
