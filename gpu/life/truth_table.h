/* Sets of 3 x 3 blocks, and the search for one gate that tells two such sets apart. */
#pragma once

#include "gpu/life/network.h"

enum { TRUTH_WORDS = LIFE_BLOCKS / 64 };

/* A bit for each block: those in a set, or those for which a signal is 1. */
struct truth_table {
    uint64_t words[TRUTH_WORDS];
};

/* What a signal must tell apart. It may be 1 for either set, and anything for the other blocks. */
struct goal {
    struct truth_table on, off;
};

static inline bool truth_at(const struct truth_table *truth, unsigned block)
{
    return truth->words[block / 64] >> block % 64 & 1;
}

int truth_count(const struct truth_table *truth);

/* `truths` has a table for each signal, here and below. */
struct truth_table truth_of_gate(const struct truth_table *truths, struct logic_gate gate);

/* The part of a goal for which a signal has this value. */
struct goal goal_where(const struct goal *goal, const struct truth_table *signal, bool value);

/* Gives a gate the table that is 1 for `goal->on` and 0 for `goal->off`. Its entries that the goal
 * leaves open stay as they are. Returns false if the gate's inputs cannot tell the sets apart. */
bool gate_fit(struct logic_gate *gate, const struct truth_table *truths, const struct goal *goal);

/* Fits a gate to the fewest inputs, preferring the candidates that are listed first. Adds the
 * steps that this took to `work`. Returns false if no three candidates will do. */
bool gate_find(struct logic_gate *gate, const struct truth_table *truths, const uint8_t *candidates,
               int count, const struct goal *goal, int64_t *work);
