/* A rule as a network of three-input logic gates, each of which the GPU does in one instruction.
 * A signal is a word with a bit for each of 32 cells. Signals are numbered: first the inputs, then
 * the output of each gate. */
#pragma once

#include "gpu/kernels/life.h"
#include "gpu/life/life_rule.h"

/* The inputs from each of three rows, top row first: the cells, those to their left and right, and
 * the two binary digits of the sum of those three. The digits of the cells' ages follow. */
enum { ROW_LEFT, ROW_CELLS, ROW_RIGHT, ROW_ONES, ROW_TWOS, ROW_SIGNALS };

enum {
    SIGNAL_CELLS = ROW_SIGNALS + ROW_CELLS,
    SIGNAL_AGES = 3 * ROW_SIGNALS,
    NETWORK_INPUTS = SIGNAL_AGES + LIFE_AGE_DIGITS_MAX,
    NETWORK_GATES_MAX = 160, /* 127 are enough for any map, and the rest for any ages */
    NETWORK_SIGNALS_MAX = NETWORK_INPUTS + NETWORK_GATES_MAX,
};

/* The table of a function is that function of these three, as in PTX's instruction lop3. */
enum { GATE_A = 0xf0, GATE_B = 0xcc, GATE_C = 0xaa };

enum {
    GATE_PARITY = GATE_A ^ GATE_B ^ GATE_C,
    GATE_MAJORITY = (GATE_A & GATE_B) | (GATE_C & (GATE_A ^ GATE_B)),
};

struct logic_gate {
    uint8_t inputs[3];
    uint8_t table; /* bit 4a + 2b + c is the output */
};

struct network {
    uint8_t gate_count, digits;
    uint8_t outputs[1 + LIFE_AGE_DIGITS_MAX];   /* the next generation's planes */
    struct logic_gate gates[NETWORK_GATES_MAX]; /* each reads only earlier signals */
};

/* The work for the search for a small network, in about milliseconds on one core. */
enum network_effort { NETWORK_QUICK = 10, NETWORK_THOROUGH = 200 };

/* The same rule and effort always give the same network. */
struct network network_for_rule(const struct life_rule *rule, enum network_effort effort);

/* Appends a gate, for which there must be room, and returns its signal. */
int network_add(struct network *network, int table, int a, int b, int c);

/* Puts the gates in order, and drops those that the first output does not depend on. */
void network_prune(struct network *network);

/* Turns the network of a two-state rule into that of its Generations form. */
void network_add_ages(struct network *network, unsigned dying_states);

/* Whether any gate reads this input, from ROW_LEFT to ROW_TWOS, of any row. */
bool network_reads(const struct network *network, int row_signal);

/* A gate's output for words of any type: the algebraic normal form of its table, which takes fewer
 * two-input operations than a choice among the table's bits. `terms` is from gate_terms(). */
#define GATE_OUTPUT(terms, a, b, c)                                                \
    ((terms)[0] ^ ((terms)[1] & (c)) ^ ((b) & ((terms)[2] ^ ((terms)[3] & (c)))) ^ \
     ((a) & ((terms)[4] ^ ((terms)[5] & (c)) ^ ((b) & ((terms)[6] ^ ((terms)[7] & (c)))))))

/* Each term is 0 or -1. */
static inline void gate_terms(unsigned table, int32_t terms[8])
{
    table ^= table << 1 & GATE_C;
    table ^= table << 2 & GATE_B;
    table ^= table << 4 & GATE_A;
    for (int i = 0; i < 8; i++)
        terms[i] = -(int32_t)(table >> i & 1);
}
