#include "daemon/life/hashlife/collector.h"

#include <errno.h>

enum {
    NODES_PER_CALL = 4096,
    CAPACITY_MAX = 1 << 30,
    QUADRUPLES_BELOW = 1 << 22, /* a small store grows quickly, which spares it some rehashing */
};

static void start_phase(struct collector *collector, int phase)
{
    collector->phase = phase;
    collector->next = EMPTY_NODE + 1;
}

/* Takes the largest step that is allowed, of those that are worth a rehash and reach `least`. */
static bool enlarge(struct collector *collector, struct store *store, size_t least,
                    bool is_essential)
{
    size_t now = store->capacity;
    least = MAX(least, now + now / 8);
    size_t capacity = MIN(MAX(now * (now < QUADRUPLES_BELOW ? 4 : 2), least), CAPACITY_MAX);
    for (; capacity >= least; capacity = MAX(now + (capacity - now) / 2, least)) {
        if (collector->allowance->allows(collector->allowance, store_bytes(capacity),
                                         is_essential) &&
            store_resize(store, capacity)) {
            start_phase(collector, COLLECTOR_REHASHES);
            return true;
        }
        if (capacity == least)
            break;
    }
    return false;
}

void collector_start(struct collector *collector, struct store *store, uint32_t needed)
{
    collector->needed = needed;
    if (enlarge(collector, store, (size_t)store->count + needed, false))
        return;
    start_phase(collector, COLLECTOR_MARKS);
    marker_start(&collector->marker, store->root_count, true);
}

/* A collection that freed little would soon be followed by another. If that threatens, the store
 * grows after all; failing that, it gives up the results that no root needs. */
static int finish_marking(struct collector *collector, struct store *store)
{
    struct marker *marker = &collector->marker;
    size_t used = (size_t)marker->marked + collector->needed;
    size_t most = store->capacity - store->capacity / (marker->follows_results ? 2 : 8);
    if (used <= most) {
        start_phase(collector, COLLECTOR_MOVES);
    } else if (enlarge(collector, store, (size_t)store->count + collector->needed, true)) {
        return 0;
    } else if (marker->follows_results) {
        marker_start(marker, store->root_count, false);
    } else {
        collector->phase = COLLECTOR_IDLE;
        return -ENOMEM;
    }
    return 0;
}

static node_id renumber(const struct store *store, node_id id)
{
    return id != UNKNOWN_NODE && bit_at(store->marks, id) ? marked_rank(store, id) : UNKNOWN_NODE;
}

static void move(struct store *store, node_id from)
{
    union entry entry = store->entries[from];
    bool is_leaf = bit_at(store->leaf_bits, from);
    if (!is_leaf) {
        for (int quadrant = NW; quadrant <= SE; quadrant++)
            entry.node.quadrants[quadrant] = marked_rank(store, entry.node.quadrants[quadrant]);
        entry.node.result = renumber(store, entry.node.result);
        entry.node.short_result = renumber(store, entry.node.short_result);
    }
    node_id to = marked_rank(store, from);
    store->entries[to] = entry;
    set_bit_at(store->leaf_bits, to, is_leaf);
}

static void finish_moving(struct collector *collector, struct store *store)
{
    for (int i = 0; i < store->root_count; i++)
        store->roots[i] = marked_rank(store, store->roots[i]);
    store_truncate(store, collector->marker.marked);
    collector->collections++;
    start_phase(collector, COLLECTOR_REHASHES);
}

int collector_advance(struct collector *collector, struct store *store)
{
    if (collector->phase == COLLECTOR_MARKS)
        return marker_advance(&collector->marker, store) ? finish_marking(collector, store) : 0;

    if (collector->phase == COLLECTOR_MOVES) {
        for (int i = 0; i < NODES_PER_CALL; i++) {
            node_id id = next_marked(store, collector->next);
            if (id == store->count) {
                finish_moving(collector, store);
                break;
            }
            move(store, id);
            collector->next = id + 1;
        }
    } else if (collector->phase == COLLECTOR_REHASHES) {
        /* The first nodes fault the table's pages in, and so come a few at a time. */
        node_id end =
            MIN(collector->next + MIN(collector->next / 16 + 1, NODES_PER_CALL), store->count);
        store_rehash(store, collector->next, end);
        collector->next = end;
        if (end == store->count)
            collector->phase = COLLECTOR_IDLE;
    }
    return 0;
}
