#include "gpu/life/truth_table.h"

enum { FIT_STEPS = 100 }; /* a trial of a gate takes as long as so many of the filter's */

int truth_count(const struct truth_table *truth)
{
    int count = 0;
    for (int i = 0; i < TRUTH_WORDS; i++)
        count += __builtin_popcountll(truth->words[i]);
    return count;
}

struct truth_table truth_of_gate(const struct truth_table *truths, struct logic_gate gate)
{
    const uint64_t *a = truths[gate.inputs[0]].words, *b = truths[gate.inputs[1]].words,
                   *c = truths[gate.inputs[2]].words;
    int32_t terms[8];
    gate_terms(gate.table, terms);
    struct truth_table truth;
    for (int i = 0; i < TRUTH_WORDS; i++)
        truth.words[i] = (uint64_t)GATE_OUTPUT(terms, (int64_t)a[i], (int64_t)b[i], (int64_t)c[i]);
    return truth;
}

struct goal goal_where(const struct goal *goal, const struct truth_table *signal, bool value)
{
    struct goal part = *goal;
    for (int i = 0; i < TRUTH_WORDS; i++) {
        uint64_t kept = value ? signal->words[i] : ~signal->words[i];
        part.on.words[i] &= kept;
        part.off.words[i] &= kept;
    }
    return part;
}

/* The first block of a set for which a gate's inputs select this entry of its table, or -1. */
static int block_at_entry(const struct logic_gate *gate, const struct truth_table *truths,
                          const struct truth_table *set, int entry)
{
    for (int i = 0; i < TRUTH_WORDS; i++) {
        uint64_t blocks = set->words[i];
        for (int input = 0; input < 3; input++)
            blocks &= truths[gate->inputs[input]].words[i] ^ (entry << input & 4 ? 0 : UINT64_MAX);
        if (blocks)
            return 64 * i + __builtin_ctzll(blocks);
    }
    return -1;
}

/* On failure, `alike` has a block from each set that the inputs do not tell apart. */
static bool fit(struct logic_gate *gate, const struct truth_table *truths, const struct goal *goal,
                int alike[2])
{
    for (int entry = 0; entry < 8; entry++) {
        alike[0] = block_at_entry(gate, truths, &goal->off, entry);
        alike[1] = block_at_entry(gate, truths, &goal->on, entry);
        if (alike[0] >= 0 && alike[1] >= 0)
            return false;
        if (alike[0] >= 0)
            gate->table &= (uint8_t) ~(1 << entry);
        if (alike[1] >= 0)
            gate->table |= (uint8_t)(1 << entry);
    }
    return true;
}

bool gate_fit(struct logic_gate *gate, const struct truth_table *truths, const struct goal *goal)
{
    int alike[2];
    return fit(gate, truths, goal, alike);
}

/* Remembers the pairs of blocks on which the last 64 trials failed. Inputs that all confuse one of
 * those pairs need no trial, which rules out nearly all in one operation each. */
struct finder {
    const struct truth_table *truths;
    const struct goal *goal;
    const uint8_t *candidates;
    int count, trials;
    uint64_t confused[NETWORK_SIGNALS_MAX]; /* for each candidate, a bit for each pair */
};

/* Tries candidates `b` and `c` with each from `first` up to but not including `end`. */
static bool try_inputs(struct finder *finder, struct logic_gate *gate, int first, int end, int b,
                       int c)
{
    const uint8_t *candidates = finder->candidates;
    uint64_t *confused = finder->confused;
    for (int a = first; a < end; a++) {
        if (confused[a] & confused[b] & confused[c])
            continue;
        *gate = (struct logic_gate){ { candidates[a], candidates[b], candidates[c] }, gate->table };
        int alike[2];
        if (fit(gate, finder->truths, finder->goal, alike))
            return true;
        finder->trials++;
        for (int i = 0; i < finder->count; i++) {
            const struct truth_table *truth = &finder->truths[candidates[i]];
            confused[i] = confused[i] << 1 | (truth_at(truth, (unsigned)alike[0]) ==
                                              truth_at(truth, (unsigned)alike[1]));
        }
    }
    return false;
}

bool gate_find(struct logic_gate *gate, const struct truth_table *truths, const uint8_t *candidates,
               int count, const struct goal *goal, int64_t *work)
{
    struct finder finder = { truths, goal, candidates, .count = count };
    bool found = false;
    for (int c = 0; c < count && !found; c++)
        found = try_inputs(&finder, gate, c, c + 1, c, c);
    for (int c = 0; c < count && !found; c++)
        found = try_inputs(&finder, gate, 0, c, c, c);
    for (int c = 0; c < count && !found; c++) {
        for (int b = 0; b < c && !found; b++)
            found = try_inputs(&finder, gate, 0, b, b, c);
        *work += c * c / 2;
    }
    *work += (finder.trials + 1) * (FIT_STEPS + 2 * count);
    return found;
}
