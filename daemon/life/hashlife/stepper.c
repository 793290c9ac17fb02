#include "daemon/life/hashlife/stepper.h"

#include "common/clock.h"

enum { CLOCK_NODES = 256, BASE_LEVEL = LEAF_LEVEL + 1 };

#define UNROLLED _Pragma("GCC unroll 9")

static node_id compute(struct stepper *stepper, node_id id, int level);

static inline bool is_short(const struct stepper *stepper, int level)
{
    return stepper->exponent < level - 2;
}

static inline node_id remember(struct stepper *stepper, node_id id, int level, node_id result)
{
    struct node *node = store_node(stepper->store, id);
    if (is_short(stepper, level)) {
        node->short_result = result;
        node->short_exponent = (uint16_t)stepper->exponent;
    } else {
        node->result = result;
    }
    return result;
}

static inline node_id recall(const struct stepper *stepper, node_id id, int level)
{
    const struct node *node = store_node(stepper->store, id);
    if (!is_short(stepper, level))
        return node->result;
    return node->short_exponent == stepper->exponent || id == EMPTY_NODE ? node->short_result
                                                                         : UNKNOWN_NODE;
}

static inline void step_leaves(const struct stepper *stepper, node_id id, union leaf *middle)
{
    const struct store *store = stepper->store;
    const node_id *quadrants = store_node(store, id)->quadrants;
    const union leaf *const leaves[4] = {
        store_leaf(store, quadrants[NW]),
        store_leaf(store, quadrants[NE]),
        store_leaf(store, quadrants[SW]),
        store_leaf(store, quadrants[SE]),
    };
    stepper->rule->step(stepper->rule, leaves, 1 << MIN(stepper->exponent, BASE_LEVEL - 2), middle);
}

/* The look-ups are started together, so that their waits for memory overlap. */
static inline void join_all(struct store *store, const struct quad *quads, int count, int level,
                            node_id *ids)
{
    struct probe probes[5];
    UNROLLED
    for (int i = 0; i < count; i++) {
        probes[i] = quad_probe(store, quads[i]);
        __builtin_prefetch(&store->slots[probes[i].slot]);
    }
    UNROLLED
    for (int i = 0; i < count; i++)
        ids[i] = store_join_at(store, quads[i], probes[i], level);
}

static void keep(struct store *store, const node_id *ids, int count)
{
    memcpy(&store->roots[store->root_count], ids, (size_t)count * sizeof *ids);
    store->root_count += count;
}

/* Steps some nodes of one level. Returns how many it has done, which is fewer if it is cut short.
 */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the limit on levels
static inline int step_all(struct stepper *stepper, const node_id *ids, int count, int level,
                           node_id *results)
{
    UNROLLED
    for (int i = 0; i < count; i++) {
        results[i] = recall(stepper, ids[i], level);
        if (results[i] == UNKNOWN_NODE)
            results[i] = compute(stepper, ids[i], level);
        if (results[i] == UNKNOWN_NODE) {
            keep(stepper->store, ids, count);
            keep(stepper->store, results, i);
            return i;
        }
    }
    return count;
}

/* The nine squares of half a node's side that start at multiples of a quarter, in reading order. */
static inline void find_parts(struct store *store, node_id id, int level, node_id parts[9])
{
    const node_id *corners = store_node(store, id)->quadrants;
    struct quad nw = store_quad(store, corners[NW]), ne = store_quad(store, corners[NE]);
    struct quad sw = store_quad(store, corners[SW]), se = store_quad(store, corners[SE]);
    const struct quad between[5] = {
        { nw.north >> 32 | ne.north << 32, nw.south >> 32 | ne.south << 32 },
        { nw.south, sw.north },
        { nw.south >> 32 | ne.south << 32, sw.north >> 32 | se.north << 32 },
        { ne.south, se.north },
        { sw.north >> 32 | se.north << 32, sw.south >> 32 | se.south << 32 },
    };
    node_id ids[5];
    join_all(store, between, 5, level - 1, ids);
    const node_id all[9] = { corners[NW], ids[0],      corners[NE], ids[1],     ids[2],
                             ids[3],      corners[SW], ids[4],      corners[SE] };
    memcpy(parts, all, sizeof all);
}

static inline bool must_stop(struct stepper *stepper)
{
    stepper->is_full = stepper->store->count >= stepper->count_max;
    if (stepper->is_full || --stepper->until_clock > 0)
        return stepper->is_full;
    stepper->until_clock = CLOCK_NODES;
    return monotonic_ns() >= stepper->deadline_ns;
}

/* A step that was cut short in part `part` of `parts` has got this far. */
static node_id stop(struct stepper *stepper, int part, int parts)
{
    stepper->progress = (part + stepper->progress) / parts;
    return UNKNOWN_NODE;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the limit on levels
static node_id compute_from_parts(struct stepper *stepper, node_id id, int level)
{
    static const int corners[4] = { 0, 1, 3, 4 };
    struct store *store = stepper->store;
    if (must_stop(stepper))
        return UNKNOWN_NODE;

    node_id parts[9], halfway[9], ends[4];
    find_parts(store, id, level, parts);
    int done = step_all(stepper, parts, 9, level - 1, halfway);
    if (done < 9)
        return stop(stepper, done, is_short(stepper, level) ? 9 : 13);

    if (is_short(stepper, level)) {
        for (int i = 0; i < 4; i++) {
            const node_id *at = &halfway[corners[i]];
            ends[i] = store_middle(store, at[0], at[1], at[3], at[4], level - 2);
        }
    } else {
        struct quad quads[4];
        node_id quadrants[4];
        UNROLLED
        for (int i = 0; i < 4; i++) {
            const node_id *at = &halfway[corners[i]];
            quads[i] = quad_of(at[0], at[1], at[3], at[4]);
        }
        join_all(store, quads, 4, level - 1, quadrants);
        done = step_all(stepper, quadrants, 4, level - 1, ends);
        if (done < 4) {
            keep(store, parts, 9);
            keep(store, halfway, 9);
            return stop(stepper, 9 + done, 13);
        }
    }
    struct quad end = quad_of(ends[NW], ends[NE], ends[SW], ends[SE]);
    return remember(stepper, id, level, store_join(store, end, level - 1));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the limit on levels
static node_id compute(struct stepper *stepper, node_id id, int level)
{
    if (level > BASE_LEVEL)
        return compute_from_parts(stepper, id, level);
    union leaf middle;
    step_leaves(stepper, id, &middle);
    return remember(stepper, id, level, store_add_leaf(stepper->store, &middle));
}

node_id stepper_run(struct stepper *stepper, node_id id, int level)
{
    /* A node adds at most 23 others between two checks, and 5 more at each level on its way up. */
    stepper->count_max = stepper->store->capacity - stepper_room(level) / 2;
    /* Finding the place where the last call stopped takes a node of each level. */
    stepper->until_clock = level + CLOCK_NODES;
    stepper->progress = 0;
    node_id result;
    return step_all(stepper, &id, 1, level, &result) == 1 ? result : UNKNOWN_NODE;
}
