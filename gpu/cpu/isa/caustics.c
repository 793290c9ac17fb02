/* The rays of the caustics on the CPU, where atomic additions would be slow. The rays are cut into
 * bands so tall that only neighbours can light the same texel, and the even bands are done before
 * the odd ones. */
#include "gpu/kernels/caustics.h"
#include "gpu/cpu/isa/isa.h"

enum { RUN = 256, SPREAD = 8 };

static int band_rows(const struct caustic_rays_pass *pass)
{
    return (int)((2 * pass->reach + 2) / pass->spacing) + 1;
}

static void add_pair(uint32_t *sums, uint64_t pair)
{
    uint64_t both;
    memcpy(&both, sums, sizeof both);
    both += pair;
    memcpy(sums, &both, sizeof both);
}

static void trace_run(const struct caustic_rays_pass *pass, int left, int y, int length)
{
    int places[RUN];
    uint32_t tops[RUN][2], bottoms[RUN][2];
#pragma omp simd
    for (int i = 0; i < length; i++) {
        struct caustic_splat splat = caustic_splat_of(pass, left + i, y);
        places[i] = splat.at;
        tops[i][0] = splat.top_left;
        tops[i][1] = splat.top_right;
        bottoms[i][0] = splat.bottom_left;
        bottoms[i][1] = splat.bottom_right;
    }
    /* Neighbouring rays light the same texels, so each would wait for the last one's store. */
    for (int first = 0; first < SPREAD; first++) {
        for (int i = first; i < length; i += SPREAD) {
            uint64_t top, bottom;
            memcpy(&top, tops[i], sizeof top);
            memcpy(&bottom, bottoms[i], sizeof bottom);
            add_pair(&pass->sums[places[i]], top);
            add_pair(&pass->sums[places[i] + pass->stride], bottom);
        }
    }
}

static void trace_band(const struct kernel_call *call, int band)
{
    const struct caustic_rays_pass pass = *(const struct caustic_rays_pass *)call->pass;
    int rows = band_rows(&pass);
    for (int y = band * rows; y < MIN((band + 1) * rows, call->height); y++)
        for (int left = 0; left < call->width; left += RUN)
            trace_run(&pass, left, y, MIN(RUN, call->width - left));
}

static void trace_even_band(const struct kernel_call *call, int pair, UNUSED int count)
{
    trace_band(call, 2 * pair);
}

static void trace_odd_band(const struct kernel_call *call, int pair, UNUSED int count)
{
    trace_band(call, 2 * pair + 1);
}

void TUNED_KERNEL(caustic_rays)(const struct kernel_call *call)
{
    int bands = DIVIDE_UP(call->height, band_rows(call->pass));
    parallel_for(call, (bands + 1) / 2, 1, trace_even_band);
    parallel_for(call, bands / 2, 1, trace_odd_band);
}
