/* Deep views on the CPU, in the precision of the file that includes this.
 *
 * Steps with an exponent branch too much for vectors, and are taken an orbit at a time. An orbit
 * that has become large enough for plain numbers takes a lane, and the lanes do blocks of plain
 * steps together. An orbit that cannot go on stands still until the end of the block, and then
 * leaves. */
#pragma once

#include "gpu/cpu/isa/escape_lanes.h"
#include "gpu/kernels/escape/deep.h"

enum { DEEP_LANES = MIN(LANES, 32) };

struct deep_group {
    struct lanes now; /* has the distances */
    real dc_re[DEEP_LANES], dc_im[DEEP_LANES], norms[DEEP_LANES];
    uint32_t place[DEEP_LANES], last[DEEP_LANES], n[DEEP_LANES];
    int steps[DEEP_LANES], budget[DEEP_LANES];
    float gain_log2[DEEP_LANES];
    struct deep_state states[DEEP_LANES]; /* as they were when they took their lanes */
    int busy;                             /* the lanes in use, which come first */
};

PORTABLE void deep_enter_lane(const struct escape_pass *pass, struct escape_map map,
                              struct deep_group *group, int lane)
{
    const struct deep_state *deep = &group->states[lane];
    struct number dc = plain_dc(deep);
    lane_store(map, &group->now, lane, scaled_value(deep->d), plain_jacobian(deep));
    group->dc_re[lane] = dc.re;
    group->dc_im[lane] = dc.im;
    group->place[lane] = deep->place;
    group->last[lane] = section_at(pass, deep->place).last;
    group->n[lane] = deep->n;
    group->budget[lane] = deep->budget;
    group->gain_log2[lane] = deep->gain_log2;
}

PORTABLE void deep_leave_lane(struct escape_map map, struct deep_group *group, int lane)
{
    struct deep_state *deep = &group->states[lane];
    deep->d = scaled_of(lane_z(&group->now, lane), 0);
    deep_set_jacobian(map, deep, lane_jacobian(map, &group->now, lane));
    deep->place = group->place[lane];
    deep->n = group->n[lane];
    deep->budget = group->budget[lane];
    deep->gain_log2 = group->gain_log2[lane];
}

/* Takes an orbit through its steps with an exponent. Returns whether it then wants a lane. */
PORTABLE bool deep_run_alone(struct batch *batch, struct escape_map map, struct deep_state *deep,
                             enum deep_status status)
{
    if (status == DEEP_RUNNING)
        status = deep_run_scaled(batch->pass, map, deep);
    if (status != DEEP_RUNNING)
        batch->survivor_count +=
            deep_leave(batch->pass, map, deep, status, &batch->survivors[batch->survivor_count]);
    return status == DEEP_RUNNING;
}

/* Lanes are taken in whole vectors. The spare ones repeat what they last held. */
PORTABLE void deep_run_block(const struct escape_pass *restrict pass, struct escape_map map,
                             struct deep_group *restrict group)
{
    const struct number *points = pass->tables.points;
    int lanes = ROUND_UP(group->busy, DEEP_LANES / 2);
    for (int lane = 0; lane < lanes; lane++) {
        group->norms[lane] = 1;
        group->steps[lane] = 0;
    }
    for (int step = 0; step < PLAIN_BLOCK; step++) {
        real references[DEEP_LANES][2];
        for (int lane = 0; lane < lanes; lane++)
            memcpy(references[lane], &points[group->place[lane]], sizeof *references);
        for (int lane = 0; lane < lanes; lane++) {
            struct plain_state now = { lane_z(&group->now, lane), group->place[lane],
                                       group->last[lane], group->norms[lane],
                                       lane_jacobian(map, &group->now, lane) };
            struct number reference = { references[lane][0], references[lane][1] };
            bool goes =
                (group->steps[lane] == step) & plain_may_step(pass, map, step, now.d, reference);
            struct plain_state next = plain_step(pass, map, now, reference,
                                                 number_at(group->dc_re[lane], group->dc_im[lane]));
            lane_store(map, &group->now, lane, select_number(goes, next.d, now.d),
                       (struct jacobian){ select_number(goes, next.jacobian.x, now.jacobian.x),
                                          select_number(goes, next.jacobian.y, now.jacobian.y) });
            group->place[lane] = select_index(goes, next.place, now.place);
            group->last[lane] = select_index(goes, next.last, now.last);
            group->norms[lane] = select_real(goes, next.norms, now.norms);
            group->steps[lane] += goes;
        }
    }
    for (int lane = 0; lane < lanes; lane++) {
        count_plain_block(pass, map, group->steps[lane], group->norms[lane], &group->n[lane],
                          &group->gain_log2[lane]);
        group->budget[lane] -= group->steps[lane];
    }
}

PORTABLE void deep_review_lanes(struct batch *batch, struct escape_map map,
                                struct deep_group *group)
{
    for (int lane = group->busy - 1; lane >= 0; lane--) {
        enum deep_status status = deep_status_of(batch->pass, group->n[lane], group->budget[lane]);
        if (status == DEEP_RUNNING && group->steps[lane] == PLAIN_BLOCK)
            continue;
        deep_leave_lane(map, group, lane);
        if (!deep_run_alone(batch, map, &group->states[lane], status)) {
            if (lane == --group->busy)
                continue;
            deep_leave_lane(map, group, group->busy);
            group->states[lane] = group->states[group->busy];
        }
        deep_enter_lane(batch->pass, map, group, lane);
    }
}

PORTABLE void run_deep(struct batch *batch, struct escape_map map)
{
    struct deep_group group = { .busy = 0 };
    while (batch->next < batch->end || group.busy > 0) {
        while (batch->next < batch->end && group.busy < DEEP_LANES) {
            struct deep_state *deep = &group.states[group.busy];
            *deep = deep_resume(batch->pass, map, batch->next++);
            if (deep->is_plain || deep_run_alone(batch, map, deep, DEEP_RUNNING))
                deep_enter_lane(batch->pass, map, &group, group.busy++);
        }
        deep_run_block(batch->pass, map, &group);
        deep_review_lanes(batch, map, &group);
    }
}

PORTABLE uint32_t run_deep_orbits(const struct escape_pass *shared, uint32_t first, uint32_t count,
                                  struct orbit *survivors)
{
    const struct escape_pass pass = *shared;
    struct batch batch = { &pass, first, first + count, survivors, 0 };
#define RUN_IF_TUNED(exponent, fold, conjugate, columns)                    \
    if (USES_LANES && map_is(pass.map, exponent, fold, conjugate, columns)) \
        run_deep(&batch, tuned_map(exponent, fold, conjugate, columns));
    DEEP_TUNED_MAPS(RUN_IF_TUNED)
#undef RUN_IF_TUNED

    while (batch.next < batch.end)
        batch.survivor_count +=
            deep_complete_pass(&pass, pass.map, batch.next++, &survivors[batch.survivor_count]);
    return batch.survivor_count;
}
