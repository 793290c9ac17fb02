/* Gosper's recursion: the future of a square follows from those of its overlapping parts, and every
 * answer is kept in its node.
 *
 * A step that runs out of time or of room simply returns. Taking it again soon arrives at the same
 * place, because all that was finished is remembered. */
#pragma once

#include "daemon/life/hashlife/store.h"

struct stepper {
    struct store *store;
    const struct leaf_rule *rule;
    int exponent; /* the step is 2^exponent generations */
    int64_t deadline_ns;

    /* For the stepper alone. */
    uint32_t count_max; /* of the store's nodes */
    int until_clock;    /* nodes to compute before it next reads the clock */

    /* These are set if the step is cut short. */
    bool is_full;
    double progress; /* a rough share of the step */
};

/* The free nodes that a step needs in order to get anywhere. */
static inline uint32_t stepper_room(int level)
{
    return 32 * (uint32_t)level;
}

/* Returns the middle of a node after the step, for an exponent of at most level - 2. If the step is
 * cut short, this returns UNKNOWN_NODE, and has added what must be kept to the store's roots. */
node_id stepper_run(struct stepper *stepper, node_id id, int level);
