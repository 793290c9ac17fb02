#include "daemon/life/edge_watch.h"

uint64_t edge_watch_check(struct queue *queue, struct edge_watch *watch, const struct life *life)
{
    uint64_t generation = life_generation(life);
    if (watch->reached || !(watch->across || watch->down))
        return UINT64_MAX;
    if (generation < watch->safe_until)
        return watch->safe_until;

    int margin = life_measure_margin(queue, life, watch->memory, watch->across, watch->down);
    int reach = MAX(life_rule_of(life).larger.range, 1);
    watch->reached = margin < MAX(EDGE_NEAR_CELLS, reach);
    watch->reached_at = generation;
    /* The stepping kernels are quickest with a round number of generations. */
    int safe = margin / reach;
    watch->safe_until = generation + (uint64_t)(safe < 16 ? safe : safe / 16 * 16);
    return watch->reached ? UINT64_MAX : watch->safe_until;
}
