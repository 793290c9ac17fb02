/* A rule of Life, as the back ends run it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { LIFE_STATES_MAX = 256 };

/* A block of 3 x 3 cells is a number of nine bits, in the order of Golly's MAP rules: the top-left
 * cell is the highest bit, and the bottom-right cell the lowest. */
enum { LIFE_BLOCKS = 512, LIFE_BLOCK_CENTRE = 1 << 4 };

/* A hexagonal rule ignores the north-east and south-west cells, and a von Neumann rule all four
 * corners. */
enum life_neighbourhood { LIFE_MOORE, LIFE_HEXAGONAL, LIFE_VON_NEUMANN };

enum life_notation { LIFE_NOTATION_COUNTS, LIFE_NOTATION_MAP, LIFE_NOTATION_WOLFRAM };

/* State 0 is dead and 1 alive. Any others are those of a Generations rule: a cell that does not
 * survive passes through each in turn. */
struct life_rule {
    uint16_t birth, survival; /* bit n is set if n live neighbours give a birth or survival */
    uint16_t dying_states;

    /* For a rule that depends on where the neighbours are, `map` replaces `birth` and `survival`.
     * It has a bit for each block, which is set if the block's centre is alive next. */
    bool mapped;
    uint32_t map[LIFE_BLOCKS / 32];

    /* These say how the rule is drawn and written. They play no part in running it. */
    enum life_neighbourhood neighbourhood;
    enum life_notation notation;
};

#define LIFE_CONWAY ((struct life_rule){ .birth = 1 << 3, .survival = 1 << 2 | 1 << 3 })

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
    return life_rule_next(rule, 0);
}

/* Whether two rules run and are drawn alike, however they were written. */
static inline bool life_rule_equal(const struct life_rule *a, const struct life_rule *b)
{
    for (unsigned block = 0; block < LIFE_BLOCKS; block++)
        if (life_rule_next(a, block) != life_rule_next(b, block))
            return false;
    return a->dying_states == b->dying_states && a->neighbourhood == b->neighbourhood;
}
