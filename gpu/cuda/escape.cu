/* Escape-time orbits on the GPU, one to a thread. */
#include "gpu/cuda/kernel.cuh"

/* Takes whole blocks with one test each, and stops before the block in which the orbit escapes. */
DEVICE uint32_t skim(const escape_pass &pass, escape_map map, point *z, point c, uint32_t n)
{
    if (!escape_within(&pass, *z) || !escape_may_defer(&pass, c))
        return n;
    for (; n + ESCAPE_BLOCK <= pass.until; n += ESCAPE_BLOCK) {
        point ahead = *z;
#pragma unroll
        for (int i = 0; i < ESCAPE_BLOCK; i++)
            ahead = escape_step(map, ahead, c);
        if (!escape_within(&pass, ahead))
            break;
        *z = ahead;
    }
    return n;
}

/* A warp's survivors stay together in the list, since neighbours tend to last about as long. */
DEVICE void keep(const escape_pass &pass, bool survives, orbit orbit, tally *tally)
{
    unsigned survivors = __ballot_sync(WHOLE_WARP, survives), place = threadIdx.x % WARP;
    unsigned first = 0;
    if (place == 0 && survivors)
        first = (unsigned)atomicAdd(&tally->low, (unsigned long long)__popc(survivors));
    first = __shfl_sync(WHOLE_WARP, first, 0);
    if (survives)
        pass.survivors[first + (unsigned)__popc(survivors & ((1U << place) - 1))] = orbit;
}

/* An EXPONENT of 0 stands for whatever map the pass has. */
template <int EXPONENT, bool FOLD, bool CONJUGATE>
static __global__ void iterate(const escape_pass pass, tally *tally)
{
    escape_map map = EXPONENT ? tuned_map(EXPONENT, FOLD, CONJUGATE) : pass.map;
    orbit orbit = {};
    bool survives = false;
    if (thread_index() < pass.count) {
        point c;
        uint32_t n = escape_resume(&pass, thread_index(), &orbit, &c);
        if (EXPONENT)
            n = skim(pass, map, &orbit.z, c, n);
        n = escape_plainly(&pass, map, &orbit.z, c, n);
        survives = escape_survives(&pass, orbit.z, n);
        if (!survives)
            escape_finish(&pass, map, orbit, c, n);
    }
    keep(pass, survives, orbit, tally);
}

uint32_t cuda_escape(struct lane *lane, const escape_pass *pass)
{
    auto kernel = iterate<0, false, false>;
#define USE_IF_TUNED(exponent, fold, conjugate)       \
    if (map_is(pass->map, exponent, fold, conjugate)) \
        kernel = iterate<exponent, fold, conjugate>;
    ESCAPE_TUNED_MAPS(USE_IF_TUNED)
#undef USE_IF_TUNED

    launch(lane, kernel, pass->count, *pass, cuda_lane(lane)->tally);
    return (uint32_t)cuda_take_tally(lane);
}
