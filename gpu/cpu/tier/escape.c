/* Escape-time orbits on the CPU. A group of orbits takes ESCAPE_BLOCK steps at a time in vector
 * registers, with no test. One that turns out to have escaped is replayed from the start of the
 * block by the plain loop, and a waiting orbit takes its lane. */
#include "gpu/cpu/tier.h"

/* Enough independent vectors to hide the latency of a multiply-add. */
#if defined(__AVX512F__)
enum { LANES = 32 };
#else
enum { LANES = 16 };
#endif

struct batch {
    const struct escape_pass *pass;
    uint32_t next, end; /* the orbits that are still waiting */
    struct orbit *survivors;
    uint32_t survivor_count;
};

struct group {
    double re[LANES], im[LANES], c_re[LANES], c_im[LANES];
    uint32_t pixel[LANES];
    uint64_t started[LANES]; /* the block in which the lane's orbit came; IDLE if it has none */
    int busy;
};

#define IDLE UINT64_MAX

/* Takes an orbit to the end of the pass by the plain loop, and files it. */
PORTABLE void settle(struct batch *batch, struct escape_map map, struct orbit orbit, struct point c,
                     uint32_t n)
{
    n = escape_plainly(batch->pass, map, &orbit.z, c, n);
    if (escape_survives(batch->pass, orbit.z, n))
        batch->survivors[batch->survivor_count++] = orbit;
    else
        escape_finish(batch->pass, map, orbit, c, n);
}

/* Gives a lane the next orbit that can use it, or leaves it circling harmlessly at zero. */
PORTABLE void refill(struct batch *batch, struct escape_map map, struct group *group, int lane,
                     uint64_t block)
{
    const struct escape_pass *pass = batch->pass;
    struct orbit orbit = { 0 };
    struct point c = { 0 };
    bool found = false;
    while (!found && batch->next < batch->end) {
        uint32_t n = escape_resume(pass, batch->next++, &orbit, &c);
        found = n + ESCAPE_BLOCK <= pass->until && escape_within(pass, orbit.z) &&
                escape_may_defer(pass, c);
        if (!found)
            settle(batch, map, orbit, c, n);
    }
    group->re[lane] = found ? orbit.z.re : 0;
    group->im[lane] = found ? orbit.z.im : 0;
    group->c_re[lane] = found ? c.re : 0;
    group->c_im[lane] = found ? c.im : 0;
    group->pixel[lane] = orbit.pixel;
    group->started[lane] = found ? block : IDLE;
    group->busy += found;
}

/* Runs a block on every lane, into `re` and `im`. Returns whether all are still within. */
PORTABLE bool run_block(const struct escape_pass *pass, struct escape_map map,
                        const struct group *group, double *restrict re, double *restrict im)
{
    for (int lane = 0; lane < LANES; lane++) {
        re[lane] = group->re[lane];
        im[lane] = group->im[lane];
    }
    for (int step = 0; step < ESCAPE_BLOCK; step++) {
#pragma GCC unroll 1 /* or it is unrolled before the vectoriser sees it */
        for (int lane = 0; lane < LANES; lane++) {
            struct point z = escape_step(map, point_at(re[lane], im[lane]),
                                         point_at(group->c_re[lane], group->c_im[lane]));
            re[lane] = z.re;
            im[lane] = z.im;
        }
    }
    int64_t within = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++)
        within += escape_within(pass, point_at(re[lane], im[lane]));
    return within == LANES;
}

PORTABLE void run_tuned(struct batch *batch, struct escape_map map)
{
    const struct escape_pass *pass = batch->pass;
    uint64_t blocks = (pass->until - pass->from) / ESCAPE_BLOCK; /* that an orbit may take */
    uint64_t first_due = blocks; /* the block after which the oldest orbit must leave */
    struct group group = { .busy = 0 };
    for (int lane = 0; lane < LANES; lane++)
        refill(batch, map, &group, lane, 0);

    for (uint64_t done = 1; group.busy > 0; done++) {
        double re[LANES], im[LANES];
        if (run_block(pass, map, &group, re, im) && done < first_due) {
            for (int lane = 0; lane < LANES; lane++) {
                group.re[lane] = re[lane];
                group.im[lane] = im[lane];
            }
            continue;
        }

        first_due = UINT64_MAX;
        for (int lane = 0; lane < LANES; lane++) {
            if (group.started[lane] == IDLE)
                continue;
            bool within = escape_within(pass, point_at(re[lane], im[lane]));
            uint64_t kept = done - group.started[lane] - !within;
            if (within) {
                group.re[lane] = re[lane];
                group.im[lane] = im[lane];
            }
            if (!within || kept == blocks) {
                struct orbit orbit = { { group.re[lane], group.im[lane] }, group.pixel[lane] };
                settle(batch, map, orbit, point_at(group.c_re[lane], group.c_im[lane]),
                       pass->from + (uint32_t)kept * ESCAPE_BLOCK);
                group.busy--;
                refill(batch, map, &group, lane, done);
            }
            if (group.started[lane] != IDLE)
                first_due = MIN(first_due, group.started[lane] + blocks);
        }
    }
}

uint32_t TIERED(escape)(const struct escape_pass *pass, uint32_t first, uint32_t count,
                        struct orbit *survivors)
{
    struct batch batch = { pass, first, first + count, survivors, 0 };
#define RUN_IF_TUNED(exponent, fold, conjugate)       \
    if (map_is(pass->map, exponent, fold, conjugate)) \
        run_tuned(&batch, tuned_map(exponent, fold, conjugate));
    ESCAPE_TUNED_MAPS(RUN_IF_TUNED)
#undef RUN_IF_TUNED

    while (batch.next < batch.end) {
        struct orbit orbit;
        struct point c;
        uint32_t n = escape_resume(pass, batch.next++, &orbit, &c);
        settle(&batch, pass->map, orbit, c, n);
    }
    return batch.survivor_count;
}
