/* Escape-time orbits on the GPU, one to a thread, in the precision of the including file. */
#pragma once

#include "gpu/cuda/kernel.cuh"
#include "gpu/kernels/escape/deep.h"

/* z^2 + c takes three multiply-adds and a doubling. The imaginary part is worked out halved, which
 * rounds alike, and an integer unit then doubles it by adding one to its exponent. That is wrong in
 * two harmless cases. A zero becomes a tiny number, which is lost beside any c that fast_forward()
 * lets through. An infinity is corrupted, but by then the real part has overflowed too. */
DEVICE number quick_step(escape_map map, number z, number c)
{
#ifndef SINGLE
    if (map.exponent == 2) {
        if (map.fold)
            z = number_at(fabs(z.re), fabs(z.im));
        double re = fma(z.re, z.re, fma(-z.im, z.im, c.re));
        double half = fma(map.conjugate ? -z.re : z.re, z.im, c.im / 2);
        return number_at(re,
                         __hiloint2double(__double2hiint(half) + (1 << 20), __double2loint(half)));
    }
#endif
    return escape_step(map, z, c);
}

/* Doubles are compared as bits, which is stricter than comparing numbers and spares the
 * floating-point units. */
DEVICE bool same(number a, number b)
{
#ifdef SINGLE
    return a.re == b.re && a.im == b.im;
#else
    return __double_as_longlong(a.re) == __double_as_longlong(b.re) &&
           __double_as_longlong(a.im) == __double_as_longlong(b.im);
#endif
}

/* Takes whole blocks with one test each, and stops before the block in which the orbit escapes.
 * An orbit that comes back exactly to where it was a block ago, or to a point saved earlier, is in
 * a cycle and will never escape. */
template <bool QUICK, int BLOCK>
DEVICE void run_blocks(const escape_pass &pass, escape_map map, orbit_state *state, uint32_t most)
{
    uint32_t blocks = min((pass.until - state->n) / BLOCK, most), done = 0;
    number saved = state->z;
    for (; done < blocks; done++) {
        number ahead = state->z;
        jacobian moved = state->jacobian;
#pragma unroll
        for (int i = 0; i < BLOCK; i++) {
            moved = jacobian_step(&pass, map, ahead, moved);
            ahead = QUICK ? quick_step(map, ahead, state->c) : escape_step(map, ahead, state->c);
        }
        if (!escape_within(&pass, ahead))
            break;
        if (same(ahead, state->z) || same(ahead, saved)) {
            state->n = pass.fractal.iterations;
            return;
        }
        state->z = ahead;
        state->jacobian = moved;
        if ((done & (done + 1)) == 0)
            saved = ahead;
    }
    state->n += done * BLOCK;
}

/* Most orbits of a wide view are gone within a few steps, so blocks start short. */
DEVICE void fast_forward(const escape_pass &pass, escape_map map, orbit_state *state)
{
    enum { SHORT = 8, SHORT_BLOCKS = 4, LONG = 32 };
    uint32_t start = state->n;
    if (start >= pass.until || !escape_within(&pass, state->z) ||
        !escape_may_defer(&pass, state->c))
        return;
    if (fabs(state->c.im) > BY_PRECISION(0, 1e-200)) {
        run_blocks<true, SHORT>(pass, map, state, SHORT_BLOCKS);
        if (state->n != start + SHORT * SHORT_BLOCKS || state->n >= pass.until)
            return;
        run_blocks<true, LONG>(pass, map, state, UINT32_MAX);
    }
    if (state->n < pass.until)
        run_blocks<false, SHORT>(pass, map, state, UINT32_MAX);
}

/* A warp's survivors stay together in the list, since neighbours tend to last about as long. */
DEVICE void append_survivor(const escape_pass &pass, escape_map map, bool survives,
                            const orbit &orbit, device_sum *sum)
{
    unsigned survivors = __ballot_sync(WHOLE_WARP, survives), place = threadIdx.x % WARP;
    if (!survivors)
        return;
    unsigned first = 0;
    if (place == 0)
        first = (unsigned)atomicAdd(&sum->low, (unsigned long long)__popc(survivors));
    first = __shfl_sync(WHOLE_WARP, first, 0);
    if (survives)
        orbit_store(map, pass.survivors, first + (unsigned)__popc(survivors & ((1U << place) - 1)),
                    &orbit);
}

/* A warp takes a patch of pixels, not a line, since their orbits then end closer together. */
DEVICE uint32_t orbit_index(const escape_pass &pass)
{
    enum { ROWS = 4 };
    uint32_t index = thread_index(), width = (uint32_t)pass.fractal.width;
    if (pass.orbits || pass.fractal.samples > 1)
        return index;
    uint32_t within = index % (ROWS * width), band = index - within;
    return band + ROWS * width > pass.count ? index : band + within % ROWS * width + within / ROWS;
}

/* An EXPONENT of 0 stands for whatever map the pass has. */
template <int EXPONENT, bool FOLD, bool CONJUGATE, int COLUMNS>
static __global__ void iterate(const escape_pass pass, device_sum *sum)
{
    escape_map map = EXPONENT ? tuned_map(EXPONENT, FOLD, CONJUGATE, COLUMNS) : pass.map;
    orbit survivor = {};
    bool survives = false;
    if (thread_index() < pass.count) {
        orbit_state state = escape_resume(&pass, map, orbit_index(pass));
        if (EXPONENT)
            fast_forward(pass, map, &state);
        survives = escape_complete_pass(&pass, map, state, &survivor);
    }
    append_survivor(pass, map, survives, survivor, sum);
}

template <int EXPONENT, bool FOLD, bool CONJUGATE, int COLUMNS>
static __global__ void iterate_deep(const escape_pass pass, device_sum *sum)
{
    escape_map map = EXPONENT ? tuned_map(EXPONENT, FOLD, CONJUGATE, COLUMNS) : pass.map;
    orbit survivor = {};
    bool survives =
        thread_index() < pass.count && deep_complete_pass(&pass, map, orbit_index(pass), &survivor);
    append_survivor(pass, map, survives, survivor, sum);
}

static void launch_deep_orbits(struct queue *queue, const escape_pass *pass)
{
    auto kernel = iterate_deep<0, false, false, 0>;
#define USE_IF_TUNED(exponent, fold, conjugate, columns)       \
    if (map_is(pass->map, exponent, fold, conjugate, columns)) \
        kernel = iterate_deep<exponent, fold, conjugate, columns>;
    DEEP_TUNED_MAPS(USE_IF_TUNED)
#undef USE_IF_TUNED
    launch(queue, kernel, pass->count, *pass, cuda_queue(queue)->sum);
}

static void launch_orbits(struct queue *queue, const escape_pass *pass)
{
    if (precision_is_deep(pass->fractal.precision)) {
        launch_deep_orbits(queue, pass);
        return;
    }
    auto kernel = iterate<0, false, false, 0>;
#define USE_IF_TUNED(exponent, fold, conjugate, columns)       \
    if (map_is(pass->map, exponent, fold, conjugate, columns)) \
        kernel = iterate<exponent, fold, conjugate, columns>;
    ESCAPE_TUNED_MAPS(USE_IF_TUNED)
#undef USE_IF_TUNED
    launch(queue, kernel, pass->count, *pass, cuda_queue(queue)->sum);
}

/* launch_orbits() as escape_single.cu compiles it. */
void launch_single_orbits(struct queue *queue, const escape_pass *pass);
