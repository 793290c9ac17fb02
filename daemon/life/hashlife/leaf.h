/* The leaves of HashLife's quadtree, and the one place where a rule is applied to cells. */
#pragma once

#include "gpu/life/life_rule.h"

enum { LEAF_LEVEL = 4, LEAF_SIDE = 1 << LEAF_LEVEL };

/* Bit x of a row is the cell in column x. */
union leaf {
    uint16_t rows[LEAF_SIDE];
    uint64_t words[4];
};

static inline unsigned leaf_population(const union leaf *leaf)
{
    int count = 0;
    for (int i = 0; i < 4; i++)
        count += __builtin_popcountll(leaf->words[i]);
    return (unsigned)count;
}

/* One node of a binary decision diagram. It computes `cell ? if_alive : if_dead`, where `cell` is a
 * bit of a 3 x 3 block, and the others number the values that have been computed before. */
struct decision {
    uint8_t cell, if_dead, if_alive;
};

/* The first two values are constants. No function of nine bits needs more than 141 decisions. */
enum { VALUE_DEAD, VALUE_ALIVE, VALUE_FIRST_DECISION, DECISIONS_MAX = 141 };

/* A rule, compiled for one instruction set. */
struct leaf_rule {
    /* Takes four leaves that form a square, in reading order, and gives the middle of that square
     * 1 to 8 generations later. */
    void (*step)(const struct leaf_rule *rule, const union leaf *const quadrants[4],
                 int generations, union leaf *middle);
    int decision_count;
    struct decision decisions[DECISIONS_MAX];
    uint8_t outcome; /* the value that is the cell's next state */
};

enum leaf_isa { LEAF_ISA_BASELINE, LEAF_ISA_AVX2, LEAF_ISA_AVX512 };

/* The best that this processor has. It has all the earlier ones too. */
enum leaf_isa leaf_best_isa(void);

void leaf_rule_compile(struct leaf_rule *compiled, const struct life_rule *rule, enum leaf_isa isa);
