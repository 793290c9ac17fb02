/* Escape-time orbits on the CPU, in the precision of the file that includes this.
 *
 * A group of orbits takes ESCAPE_BLOCK steps at a time in vector registers, with no test. An orbit
 * that turns out to have escaped is replayed from the start of the block by the plain loop. An
 * orbit that is back at its last saved point is in a cycle, and will never escape. In either case,
 * a waiting orbit takes over the lane. */
#pragma once

#include "gpu/cpu/isa/escape.h"
#include "gpu/kernels/escape/value.h"

/* Enough independent vectors to hide the latency of a multiply-add. */
#if defined(__AVX512F__)
enum { LANES = 256 / sizeof(real) };
#else
enum { LANES = 128 / sizeof(real) };
#endif

/* With no fused multiply-add, each fma() is a library call, so vectors would gain nothing. */
#if defined(__x86_64__) && !defined(__FMA__)
enum { USES_LANES = false };
#else
enum { USES_LANES = true };
#endif

enum { SAVE_EVERY_BLOCKS = 64 };

struct batch {
    const struct escape_pass *pass;
    uint32_t next, end; /* the orbits that are still waiting */
    struct orbit *survivors;
    uint32_t survivor_count;
};

/* What changes in a step. */
struct lanes {
    real re[LANES], im[LANES];
    real x_re[LANES], x_im[LANES], y_re[LANES], y_im[LANES]; /* the Jacobian, if the map has one */
};

PORTABLE struct number lane_z(const struct lanes *lanes, int lane)
{
    return number_at(lanes->re[lane], lanes->im[lane]);
}

PORTABLE struct jacobian lane_jacobian(struct escape_map map, const struct lanes *lanes, int lane)
{
    struct jacobian jacobian = jacobian_of(0);
    if (map.columns > 0)
        jacobian.x = number_at(lanes->x_re[lane], lanes->x_im[lane]);
    if (map.columns > 1)
        jacobian.y = number_at(lanes->y_re[lane], lanes->y_im[lane]);
    return jacobian;
}

PORTABLE void lane_store(struct escape_map map, struct lanes *lanes, int lane, struct number z,
                         struct jacobian jacobian)
{
    lanes->re[lane] = z.re;
    lanes->im[lane] = z.im;
    if (map.columns > 0) {
        lanes->x_re[lane] = jacobian.x.re;
        lanes->x_im[lane] = jacobian.x.im;
    }
    if (map.columns > 1) {
        lanes->y_re[lane] = jacobian.y.re;
        lanes->y_im[lane] = jacobian.y.im;
    }
}

PORTABLE void lane_copy(struct escape_map map, struct lanes *to, const struct lanes *from, int lane)
{
    lane_store(map, to, lane, lane_z(from, lane), lane_jacobian(map, from, lane));
}

struct group {
    struct lanes now;
    real c_re[LANES], c_im[LANES], saved_re[LANES], saved_im[LANES];
    uint32_t sample[LANES];
    uint64_t started[LANES]; /* the block in which the lane's orbit came; IDLE if it has none */
    int busy;
};

#define IDLE UINT64_MAX

PORTABLE void complete_pass(struct batch *batch, struct escape_map map, struct orbit_state state)
{
    struct orbit *survivor = &batch->survivors[batch->survivor_count];
    batch->survivor_count += escape_complete_pass(batch->pass, map, state, survivor);
}

/* Gives a lane the next orbit that can use it. If there is none, the lane iterates zero. */
PORTABLE void refill(struct batch *batch, struct escape_map map, struct group *group, int lane,
                     uint64_t block)
{
    const struct escape_pass *pass = batch->pass;
    struct orbit_state state = { 0 };
    bool found = false;
    while (!found && batch->next < batch->end) {
        state = escape_resume(pass, map, batch->next++);
        found = state.n + ESCAPE_BLOCK <= pass->until && escape_within(pass, state.z) &&
                escape_may_defer(pass, state.c);
        if (!found)
            complete_pass(batch, map, state);
    }
    lane_store(map, &group->now, lane, found ? state.z : number_at(0, 0), state.jacobian);
    group->c_re[lane] = found ? state.c.re : 0;
    group->c_im[lane] = found ? state.c.im : 0;
    group->saved_re[lane] = NAN;
    group->sample[lane] = state.sample;
    group->started[lane] = found ? block : IDLE;
    group->busy += found;
}

PORTABLE bool is_at_saved(const struct group *group, int lane, real re, real im)
{
    return (re == group->saved_re[lane]) & (im == group->saved_im[lane]);
}

/* Runs a block on every lane, into `ahead`. Returns whether every orbit is still running. */
PORTABLE bool run_block(const struct escape_pass *pass, struct escape_map map,
                        const struct group *group, struct lanes *restrict ahead)
{
    for (int lane = 0; lane < LANES; lane++)
        lane_copy(map, ahead, &group->now, lane);
    for (int step = 0; step < ESCAPE_BLOCK; step++) {
#pragma GCC unroll 1 /* or it is unrolled before the vectoriser sees it */
        for (int lane = 0; lane < LANES; lane++) {
            struct number z = lane_z(ahead, lane),
                          c = number_at(group->c_re[lane], group->c_im[lane]);
            lane_store(map, ahead, lane, escape_step(map, z, c),
                       jacobian_step(pass, map, z, lane_jacobian(map, ahead, lane)));
        }
    }
    int64_t going = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++)
        going += escape_within(pass, lane_z(ahead, lane)) &
                 !is_at_saved(group, lane, ahead->re[lane], ahead->im[lane]);
    return going == LANES;
}

/* After block number `done`, which took the orbits to `ahead`: keeps a lane's or replaces it. */
PORTABLE void review_lane(struct batch *batch, struct escape_map map, struct group *group, int lane,
                          const struct lanes *ahead, uint64_t done)
{
    const struct escape_pass *pass = batch->pass;
    struct number z = lane_z(ahead, lane);
    bool within = escape_within(pass, z), cycles = is_at_saved(group, lane, z.re, z.im);
    uint32_t n = pass->from + (uint32_t)(done - group->started[lane] - !within) * ESCAPE_BLOCK;
    if (within)
        lane_copy(map, &group->now, ahead, lane);
    if (within && !cycles && n + ESCAPE_BLOCK <= pass->until)
        return;
    complete_pass(batch, map,
                  (struct orbit_state){ lane_z(&group->now, lane),
                                        { group->c_re[lane], group->c_im[lane] },
                                        group->sample[lane],
                                        cycles ? pass->fractal.iterations : n,
                                        lane_jacobian(map, &group->now, lane) });
    group->busy--;
    refill(batch, map, group, lane, done);
}

PORTABLE void save_points(struct group *group)
{
    for (int lane = 0; lane < LANES; lane++) {
        group->saved_re[lane] = group->started[lane] == IDLE ? NAN : group->now.re[lane];
        group->saved_im[lane] = group->now.im[lane];
    }
}

PORTABLE void run_tuned(struct batch *batch, struct escape_map map)
{
    const struct escape_pass *pass = batch->pass;
    uint64_t blocks = (pass->until - pass->from) / ESCAPE_BLOCK; /* the most for one orbit */
    uint64_t first_due = blocks; /* the block after which the oldest orbit must leave */
    struct group group = { .busy = 0 };
    for (int lane = 0; lane < LANES; lane++)
        refill(batch, map, &group, lane, 0);

    for (uint64_t done = 1; group.busy > 0; done++) {
        struct lanes ahead;
        if (run_block(pass, map, &group, &ahead) && done < first_due) {
            for (int lane = 0; lane < LANES; lane++)
                lane_copy(map, &group.now, &ahead, lane);
        } else {
            first_due = UINT64_MAX;
            for (int lane = 0; lane < LANES; lane++) {
                if (group.started[lane] != IDLE)
                    review_lane(batch, map, &group, lane, &ahead, done);
                if (group.started[lane] != IDLE)
                    first_due = MIN(first_due, group.started[lane] + blocks);
            }
        }
        if (done % SAVE_EVERY_BLOCKS == 0)
            save_points(&group);
    }
}

PORTABLE uint32_t run_orbits(const struct escape_pass *shared, uint32_t first, uint32_t count,
                             struct orbit *survivors)
{
    const struct escape_pass copy = *shared, *pass = &copy;
    struct batch batch = { pass, first, first + count, survivors, 0 };
#define RUN_IF_TUNED(exponent, fold, conjugate, columns)                     \
    if (USES_LANES && map_is(pass->map, exponent, fold, conjugate, columns)) \
        run_tuned(&batch, tuned_map(exponent, fold, conjugate, columns));
    ESCAPE_TUNED_MAPS(RUN_IF_TUNED)
#undef RUN_IF_TUNED

    while (batch.next < batch.end)
        complete_pass(&batch, pass->map, escape_resume(pass, pass->map, batch.next++));
    return batch.survivor_count;
}
