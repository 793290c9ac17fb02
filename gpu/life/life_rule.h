/* A rule of Life, as the back ends run it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LIFE_STATES_MAX = 256 };

/* A block of 3 x 3 cells is a number of nine bits, in the order of Golly's MAP rules: the top-left
 * cell is the highest bit, and the bottom-right cell the lowest. */
enum { LIFE_BLOCKS = 512, LIFE_BLOCK_CENTRE = 1 << 4 };

/* A hexagonal rule ignores the north-east and south-west cells, and a von Neumann rule all four
 * corners. */
enum life_neighbourhood { LIFE_MOORE, LIFE_HEXAGONAL, LIFE_VON_NEUMANN };

enum life_notation { LIFE_NOTATION_COUNTS, LIFE_NOTATION_MAP, LIFE_NOTATION_WOLFRAM };

enum { LIFE_TREE_DEPTH_MAX = 9 };

/* Any rule on 3 x 3 blocks, as a decision tree whose equal branches are shared. A node has an entry
 * for each state. The state of one cell picks an entry at each level, which is where the next node
 * starts, or at the last level the centre's next state. */
struct life_tree {
    const uint32_t *nodes;
    size_t size; /* in entries */
    uint32_t root;
    int depth;
    uint8_t places[LIFE_TREE_DEPTH_MAX]; /* of each level's cell, from 0 to 8 in reading order */
    uint32_t after_empty;                /* the next state in a block of nothing but state 0 */
    bool counts_only_live;               /* only state 1 counts towards the population */
};

enum { LIFE_RANGE_MAX = 500 };

enum life_shape { LIFE_SQUARE, LIFE_DIAMOND, LIFE_CIRCLE };

struct life_counts {
    int least, most;
};

/* Larger than Life, which counts the live cells within a range. */
struct life_larger {
    int range; /* 0 for any other rule */
    enum life_shape shape;
    bool counts_middle;
    struct life_counts birth, survival;
};

/* How far the neighbourhood reaches to each side, in the row that is `row` below its middle. A
 * circle holds the cells that are nearer than the range and a half. */
static inline int life_larger_reach(const struct life_larger *rule, int row)
{
    int range = rule->range, reach = range;
    if (rule->shape == LIFE_DIAMOND)
        return range - (row < 0 ? -row : row);
    while (rule->shape == LIFE_CIRCLE && reach * reach + row * row > range * (range + 1))
        reach--;
    return reach;
}

/* State 0 is dead and 1 alive. Any others are those of a Generations rule: a cell that does not
 * survive passes through each in turn. */
struct life_rule {
    uint16_t birth, survival; /* bit n is set if n live neighbours give a birth or survival */
    uint16_t dying_states;

    /* For a rule that depends on where the neighbours are, `map` replaces `birth` and `survival`.
     * It has a bit for each block, which is set if the block's centre is alive next. */
    bool mapped;
    uint32_t map[LIFE_BLOCKS / 32];

    /* Either of these replaces all the above but `dying_states`, which under a tree is merely the
     * number of states less two. The tree must outlive any board that has the rule. */
    const struct life_tree *tree;
    struct life_larger larger;

    /* These say how the rule is drawn and written. They play no part in running it. */
    enum life_neighbourhood neighbourhood;
    enum life_notation notation;
};

#define LIFE_CONWAY ((struct life_rule){ .birth = 1 << 3, .survival = 1 << 2 | 1 << 3 })

/* Whether life_rule_next() describes the rule. */
static inline bool life_rule_is_map(const struct life_rule *rule)
{
    return !rule->tree && !rule->larger.range;
}

/* Whether the centre of a block is alive in the next generation, unless it is dying. */
static inline bool life_rule_next(const struct life_rule *rule, unsigned block)
{
    if (rule->mapped)
        return rule->map[block / 32] >> block % 32 & 1;
    unsigned counts = block & LIFE_BLOCK_CENTRE ? rule->survival : rule->birth;
    return counts >> __builtin_popcount(block & ~(unsigned)LIFE_BLOCK_CENTRE) & 1;
}

/* Whether cells are born with no neighbours, so that empty space does not stay empty. */
static inline bool life_rule_has_b0(const struct life_rule *rule)
{
    if (rule->tree)
        return rule->tree->after_empty != 0;
    return rule->larger.range ? rule->larger.birth.least == 0 : life_rule_next(rule, 0);
}

/* Whether a board can go from one rule to the other with the memory that it has. */
static inline bool life_rules_share_memory(const struct life_rule *a, const struct life_rule *b)
{
    return a->dying_states == b->dying_states && a->tree == b->tree &&
           a->larger.range == b->larger.range && a->larger.shape == b->larger.shape;
}

/* Whether two rules run and are drawn alike, however they were written. */
static inline bool life_rule_equal(const struct life_rule *a, const struct life_rule *b)
{
    for (unsigned block = 0; block < LIFE_BLOCKS; block++)
        if (life_rule_next(a, block) != life_rule_next(b, block))
            return false;
    const struct life_larger *one = &a->larger, *other = &b->larger;
    return life_rules_share_memory(a, b) && a->neighbourhood == b->neighbourhood &&
           one->counts_middle == other->counts_middle && one->birth.least == other->birth.least &&
           one->birth.most == other->birth.most && one->survival.least == other->survival.least &&
           one->survival.most == other->survival.most;
}
