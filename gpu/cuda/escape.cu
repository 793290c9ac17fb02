/* Escape-time orbits in double precision and in deep views, and what comes before and after. */
#include "gpu/cuda/escape.cuh"
#include "gpu/maths/deep.h"

static __global__ void iterate_deep(const escape_pass pass, tally *tally)
{
    orbit survivor = {};
    bool survives = thread_index() < pass.count && deep_settle(&pass, orbit_index(pass), &survivor);
    keep(pass, survives, survivor, tally);
}

void cuda_escape(struct lane *lane, const escape_pass *pass)
{
    if (pass->fractal.precision == PRECISION_DEEP)
        launch(lane, iterate_deep, pass->count, *pass, cuda_lane(lane)->tally);
    else if (pass->fractal.precision == PRECISION_SINGLE)
        cuda_escape_single(lane, pass);
    else
        launch_orbits(lane, pass);
}

uint32_t cuda_escape_survivors(struct lane *lane)
{
    return (uint32_t)cuda_take_tally(lane);
}

static __global__ void build_leaps(const leap_pass pass)
{
    if (thread_index() < pass.count)
        leap_build(&pass, pass.first + thread_index());
}

void cuda_leaps(struct lane *lane, const leap_pass *pass)
{
    launch(lane, build_leaps, pass->count, *pass);
}

static __global__ void resolve(const resolve_pass pass)
{
    if (thread_index() < pass.count)
        resolve_pixel(&pass, thread_index());
}

void cuda_resolve(struct lane *lane, const resolve_pass *pass)
{
    launch(lane, resolve, pass->count, *pass);
}
