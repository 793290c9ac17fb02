/* The transitions of a rule table, in order, and the tree that they come to. */
#pragma once

#include "daemon/life/tables/tree_builder.h"

struct state_set {
    uint32_t bits[LIFE_STATES_MAX / 32];
};

static inline bool state_set_has(const struct state_set *set, int state)
{
    return set->bits[state / 32] >> state % 32 & 1;
}

static inline void state_set_add(struct state_set *set, int state)
{
    set->bits[state / 32] |= 1U << state % 32;
}

struct transitions {
    int states, depth;
    bool permutes; /* the neighbours may come in any order */
    struct allowance *allowance;

    struct interner sets;
    struct bytes set_levels;                /* a bit for each level at which a set is tested */
    int every_state, only[LIFE_STATES_MAX]; /* the numbers of those sets */
    uint8_t same_as[LIFE_TREE_DEPTH_MAX][LIFE_STATES_MAX]; /* as in struct tree_source */

    /* A tail is what is left of a transition once some of its cells have matched. */
    struct interner tail_keys;
    struct bytes tails, edges;
    struct bytes whole; /* the tails that are whole transitions */

    struct interner lists; /* of the tails that may still match, in order */
    struct bytes list;     /* the one that is being made */
    uint32_t lists_made;
};

/* All these return -E2BIG or -ENOMEM on failure. */

/* The caller sets the first four members, and zeroes the rest. */
int transitions_init(struct transitions *transitions);
void transitions_finish(struct transitions *transitions);

/* Returns the set's number. */
int transitions_add_set(struct transitions *transitions, const struct state_set *set);

/* `sets` has a set's number for each level, the centre's first. */
int transitions_add(struct transitions *transitions, const uint32_t *sets, int output);

/* The first transition that matches applies. If none does, the cell stays as it is. */
int transitions_compile(struct transitions *transitions, struct rule_table *table);
