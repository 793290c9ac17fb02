#include "daemon/life/hashlife/marker.h"

enum { NODES_PER_CALL = 2048, WORDS_PER_CALL = 32768 };

void marker_start(struct marker *marker, int root_count, bool follows_results)
{
    marker->roots_left = root_count;
    marker->follows_results = follows_results;
    marker->cleared_words = marker->ranked_words = marker->marked = 0;
    marker->depth = 0;
}

static void visit(struct marker *marker, struct store *store, node_id id)
{
    if (id == UNKNOWN_NODE || bit_at(store->marks, id))
        return;
    set_bit_at(store->marks, id, true);
    if (!bit_at(store->leaf_bits, id)) {
        __builtin_prefetch(store_node(store, id));
        marker->stack[marker->depth++] = id;
    }
}

/* All that a node points to is one level down, so the stack holds at most six of each level. */
static void mark_some(struct marker *marker, struct store *store)
{
    for (int i = 0; i < NODES_PER_CALL && (marker->depth || marker->roots_left); i++) {
        if (marker->depth == 0) {
            visit(marker, store, store->roots[--marker->roots_left]);
            continue;
        }
        const struct node *node = store_node(store, marker->stack[--marker->depth]);
        for (int quadrant = NW; quadrant <= SE; quadrant++)
            visit(marker, store, node->quadrants[quadrant]);
        if (marker->follows_results) {
            visit(marker, store, node->result);
            visit(marker, store, node->short_result);
        }
    }
}

bool marker_advance(struct marker *marker, struct store *store)
{
    uint32_t words = DIVIDE_UP(store->count, 64);
    if (marker->cleared_words < words) {
        uint32_t count = MIN(words - marker->cleared_words, WORDS_PER_CALL);
        memset(&store->marks[marker->cleared_words], 0, count * sizeof *store->marks);
        marker->cleared_words += count;
        set_bit_at(store->marks, EMPTY_NODE, true);
    } else if (marker->depth || marker->roots_left) {
        mark_some(marker, store);
    } else {
        for (uint32_t end = MIN(marker->ranked_words + WORDS_PER_CALL, words);
             marker->ranked_words < end; marker->ranked_words++) {
            store->ranks[marker->ranked_words] = marker->marked;
            marker->marked += (uint32_t)__builtin_popcountll(store->marks[marker->ranked_words]);
        }
    }
    return marker->ranked_words == words;
}

node_id next_marked(const struct store *store, node_id id)
{
    for (; id < store->count; id = (id | 63) + 1) {
        uint64_t later = store->marks[id / 64] >> id % 64;
        if (later)
            return id + (node_id)__builtin_ctzll(later);
    }
    return store->count;
}
