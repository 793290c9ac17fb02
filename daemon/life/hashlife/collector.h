/* Makes room in a store that is full, in slices. It enlarges the store if that is allowed, and
 * otherwise collects garbage: it keeps the roots and as many results as it can, and moves them to
 * the front. While it is busy, nothing else may use the store. */
#pragma once

#include "daemon/life/hashlife/marker.h"

/* Starts as zeros, but for the allowance. */
struct collector {
    struct store_allowance *allowance;
    enum { COLLECTOR_IDLE, COLLECTOR_MARKS, COLLECTOR_MOVES, COLLECTOR_REHASHES } phase;
    uint32_t needed; /* free nodes */
    node_id next;    /* to move or to rehash */
    struct marker marker;
    uint64_t collections;
};

/* Starts making room for at least so many nodes. */
void collector_start(struct collector *collector, struct store *store, uint32_t needed);

/* Does well under a millisecond of work. Returns 0, or -ENOMEM if the roots alone fill the store,
 * which is then as it was. */
int collector_advance(struct collector *collector, struct store *store);

static inline bool collector_is_busy(const struct collector *collector)
{
    return collector->phase != COLLECTOR_IDLE;
}
