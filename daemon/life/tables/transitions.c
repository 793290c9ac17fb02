/* A tree's node stands for the transitions that match the cells so far. Only the tail of each is
 * kept, so transitions that end alike become one, and all the orders of a permuted transition take
 * no more than the 256 subsets of its neighbours. */
#include "daemon/life/tables/transitions.h"

#include <stdlib.h>
#include <string.h>

enum { SORT_STEPS = 32 }; /* for each item */

struct tail {
    uint32_t first_edge;
    uint32_t listed_in; /* the value of `lists_made` when it was last put in a list */
    uint8_t edge_count, output;
    bool matches_all;
};

/* If the next cell is in the set, this tail is left. */
struct edge {
    uint32_t set, tail;
};

static struct tail *tail_at(const struct transitions *transitions, uint32_t number)
{
    return (struct tail *)(void *)transitions->tails.data + number;
}

static const struct state_set *set_at(const struct transitions *transitions, uint32_t number)
{
    return (const struct state_set *)(void *)transitions->sets.words.data + number;
}

static int compare_words(const void *a, const void *b)
{
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

int transitions_add_set(struct transitions *transitions, const struct state_set *set)
{
    int known = transitions->sets.count;
    int number = interner_add(&transitions->sets, set->bits, COUNT_OF(set->bits));
    return number == known && append_word(&transitions->set_levels, 0) < 0 ? -ENOMEM : number;
}

int transitions_init(struct transitions *transitions)
{
    transitions->sets.allowance = transitions->allowance;
    transitions->tail_keys.allowance = transitions->lists.allowance = transitions->allowance;
    struct state_set all = { 0 };
    for (int state = 0; state < transitions->states; state++) {
        struct state_set one = { 0 };
        state_set_add(&one, state);
        state_set_add(&all, state);
        if ((transitions->only[state] = transitions_add_set(transitions, &one)) < 0)
            return transitions->only[state];
    }
    transitions->every_state = transitions_add_set(transitions, &all);
    return MIN(transitions->every_state, 0);
}

void transitions_finish(struct transitions *transitions)
{
    interner_finish(&transitions->sets);
    interner_finish(&transitions->tail_keys);
    interner_finish(&transitions->lists);
    bytes_finish(&transitions->set_levels);
    bytes_finish(&transitions->tails);
    bytes_finish(&transitions->edges);
    bytes_finish(&transitions->whole);
    bytes_finish(&transitions->list);
}

/* Notes that a level tells the states in a set from the others. */
static void split_states(struct transitions *transitions, int level, uint32_t set)
{
    uint32_t *levels = &words_of(&transitions->set_levels)[set];
    if (*levels >> level & 1)
        return;
    *levels |= 1U << level;
    allowance_spend(transitions->allowance, LIFE_STATES_MAX, 0);
    uint8_t lowest[LIFE_STATES_MAX][2], *same_as = transitions->same_as[level];
    for (int state = transitions->states - 1; state >= 0; state--)
        lowest[same_as[state]][state_set_has(set_at(transitions, set), state)] = (uint8_t)state;
    for (int state = 0; state < transitions->states; state++)
        same_as[state] = lowest[same_as[state]][state_set_has(set_at(transitions, set), state)];
}

/* Returns the tail's number. Its key is `count` sets, which are sorted if their order is free, and
 * then the output. Recurses once for each set. */
// NOLINTNEXTLINE(misc-no-recursion)
static int add_tail(struct transitions *transitions, const uint32_t *key, int count)
{
    int known = transitions->tail_keys.count, level = transitions->depth - count;
    int number = interner_add(&transitions->tail_keys, key, (size_t)count + 1);
    if (number < known)
        return number;
    if (!bytes_extend(&transitions->tails, sizeof(struct tail)))
        return -ENOMEM;

    struct tail tail = { .output = (uint8_t)key[count], .matches_all = true };
    struct edge edges[LIFE_TREE_DEPTH_MAX];
    for (int i = 0; i < count; i++) {
        tail.matches_all &= key[i] == (uint32_t)transitions->every_state;
        if (i > 0 && (!transitions->permutes || level == 0 || key[i] == key[i - 1]))
            continue;
        uint32_t rest[LIFE_TREE_DEPTH_MAX];
        for (int k = 0; k < count; k++)
            rest[k] = key[k + (k >= i)];
        int next = add_tail(transitions, rest, count - 1);
        if (next < 0)
            return next;
        edges[tail.edge_count++] = (struct edge){ key[i], (uint32_t)next };
        split_states(transitions, level, key[i]);
    }
    size_t bytes = tail.edge_count * sizeof *edges;
    tail.first_edge = (uint32_t)(transitions->edges.size / sizeof *edges);
    *tail_at(transitions, (uint32_t)number) = tail;
    if (allowance_spend(transitions->allowance, 0, (sizeof tail + bytes) / sizeof(uint32_t)) < 0)
        return -E2BIG;
    return bytes_append(&transitions->edges, edges, bytes) < 0 ? -ENOMEM : number;
}

int transitions_add(struct transitions *transitions, const uint32_t *sets, int output)
{
    uint32_t key[LIFE_TREE_DEPTH_MAX + 1];
    size_t depth = (size_t)transitions->depth;
    memcpy(key, sets, depth * sizeof *key);
    key[depth] = (uint32_t)output;
    if (transitions->permutes) {
        allowance_spend(transitions->allowance, SORT_STEPS * depth, 0);
        qsort(key + 1, depth - 1, sizeof *key, compare_words);
    }
    int known = transitions->tail_keys.count, tail = add_tail(transitions, key, (int)depth);
    return tail < known ? MIN(tail, 0) : append_word(&transitions->whole, (uint32_t)tail);
}

/* Gives lists that mean the same one form, as far as is cheap. Tails with one output may come in
 * any order, and those just before the final one, which matches anything, need not come at all. */
static size_t normalise_list(struct transitions *transitions, uint32_t *list, size_t length)
{
    for (size_t start = 0, end = 0; start < length; start = end) {
        uint8_t output = tail_at(transitions, list[start])->output;
        while (end < length && tail_at(transitions, list[end])->output == output)
            end++;
        if (end == length) {
            list[start] = list[end - 1];
            return start + 1;
        }
        allowance_spend(transitions->allowance, SORT_STEPS * (end - start - 1), 0);
        qsort(list + start, end - start, sizeof *list, compare_words);
    }
    return length;
}

/* Lists what is left of the tails that a state matches, up to the first that cannot fail. */
static size_t match_state(struct transitions *transitions, const uint32_t *tails, size_t count,
                          int state)
{
    const struct edge *edges = (const struct edge *)(void *)transitions->edges.data;
    uint32_t *list = words_of(&transitions->list), stamp = ++transitions->lists_made;
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        const struct tail *tail = tail_at(transitions, tails[i]);
        allowance_spend(transitions->allowance, 2 * (size_t)tail->edge_count, 0);
        for (uint32_t k = tail->first_edge; k < tail->first_edge + tail->edge_count; k++) {
            struct tail *next = tail_at(transitions, edges[k].tail);
            if (!state_set_has(set_at(transitions, edges[k].set), state) ||
                next->listed_in == stamp)
                continue;
            next->listed_in = stamp;
            list[length++] = edges[k].tail;
            if (next->matches_all)
                return length;
        }
    }
    return length;
}

/* A summary is the number of a list. The centre is read first, and its own state is one of the
 * outputs, so every list after that ends in a tail that matches anything. */
static int read_cell(void *context, int level, int summary, int state)
{
    struct transitions *transitions = context;
    size_t count;
    const uint32_t *tails = interner_key(&transitions->lists, summary, &count);
    uint32_t *list = words_of(&transitions->list);
    size_t length = match_state(transitions, tails, count, state);
    if (level == transitions->depth - 1)
        return tail_at(transitions, list[0])->output;
    return interner_add(&transitions->lists, list, normalise_list(transitions, list, length));
}

int transitions_compile(struct transitions *transitions, struct rule_table *table)
{
    uint32_t sets[LIFE_TREE_DEPTH_MAX];
    for (size_t level = 1; level < COUNT_OF(sets); level++)
        sets[level] = (uint32_t)transitions->every_state;
    for (int state = 0; state < transitions->states; state++) {
        sets[0] = (uint32_t)transitions->only[state];
        int r = transitions_add(transitions, sets, state);
        if (r < 0)
            return r;
    }
    if (!bytes_extend(&transitions->list, (size_t)transitions->tail_keys.count * sizeof *sets))
        return -ENOMEM;
    struct tree_source source = {
        .read = read_cell,
        .context = transitions,
        .first_summary = interner_add(&transitions->lists, words_of(&transitions->whole),
                                      word_count(&transitions->whole)),
        .same_as = transitions->same_as,
    };
    return tree_build(table, &source, transitions->allowance);
}
