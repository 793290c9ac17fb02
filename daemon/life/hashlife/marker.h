/* Finds the nodes that can be reached from a store's roots, and numbers them, in slices. The store
 * holds the marks, so it serves one marker at a time. */
#pragma once

#include "daemon/life/hashlife/store.h"

struct marker {
    int roots_left;
    bool follows_results;
    uint32_t cleared_words, ranked_words;
    uint32_t marked; /* how many there are, with the empty node, once the marking is done */
    int depth;
    node_id stack[6 * (LEVEL_MAX + 1)];
};

/* Marks from the first `root_count` roots. */
void marker_start(struct marker *marker, int root_count, bool follows_results);

/* Does well under a millisecond of work. Returns whether the marking is done. */
bool marker_advance(struct marker *marker, struct store *store);

/* How many marked nodes come before this one. The empty node has rank 0. */
static inline uint32_t marked_rank(const struct store *store, node_id id)
{
    uint64_t earlier = store->marks[id / 64] & ((UINT64_C(1) << id % 64) - 1);
    return store->ranks[id / 64] + (uint32_t)__builtin_popcountll(earlier);
}

/* The first marked node from `id` on, or the store's count if there is none. */
node_id next_marked(const struct store *store, node_id id);
