/* Builds the smallest tree for a rule that reads a neighbourhood one cell at a time. The rule keeps
 * a summary of the cells so far, and the work grows with the number of distinct summaries, not of
 * neighbourhoods. */
#pragma once

#include "daemon/life/tables/interner.h"
#include "daemon/life/tables/rule_table.h"

struct tree_source {
    /* Returns the summary once the cell at `level` has been found in `state`. At the last level it
     * returns the centre's next state instead. Returns -E2BIG or -ENOMEM on failure. */
    int (*read)(void *context, int level, int summary, int state);
    void *context;
    int first_summary;
    /* May be NULL. For each level and state, the lowest state that has the same effect there. */
    uint8_t (*same_as)[LIFE_STATES_MAX];
};

/* Sets the nodes and the root of a table that has its states, depth and places. Returns 0, -E2BIG
 * or -ENOMEM. */
int tree_build(struct rule_table *table, const struct tree_source *source,
               struct allowance *allowance);
