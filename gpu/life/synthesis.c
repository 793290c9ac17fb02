/* The search for a small network for a rule.
 *
 * An attempt splits the blocks on one signal after another (Shannon's expansion), until each part
 * needs only one more gate. It then rewires gates at random, in ways that keep the output as it is,
 * and drops any gate that this leaves unused. The smallest network of many attempts is the result.
 */
#include "gpu/kernels/soup.h"
#include "gpu/life/truth_table.h"

enum {
    STEPS_A_MS = 1000000,
    GATE_STEPS = 60, /* to work out one gate's truth table */
    MAP_GATES_MAX = 127,
    ROW_SUM_GATES = 2, /* what a word pays for reading the sums of rows */
    PATIENCE = 8,      /* an attempt ends after so many rewirings for each gate without a gain */
};

/* Which inputs an attempt may read. */
enum inputs { CELLS = 1, SUMS = 2, CELLS_AND_SUMS = CELLS | SUMS };

struct search {
    struct goal goal;
    enum inputs inputs;
    struct network network;
    struct truth_table truths[NETWORK_SIGNALS_MAX];
    uint64_t draws;
    int64_t work;
};

static int draw_below(struct search *search, int limit)
{
    return (int)(soup_mix(++search->draws) % (uint64_t)limit);
}

static void set_block(struct truth_table *truth, unsigned block, bool value)
{
    truth->words[block / 64] |= (uint64_t)value << block % 64;
}

static void tabulate(struct search *search, const struct life_rule *rule)
{
    for (unsigned block = 0; block < LIFE_BLOCKS; block++) {
        set_block(life_rule_next(rule, block) ? &search->goal.on : &search->goal.off, block, true);
        for (size_t row = 0; row < 3; row++) {
            unsigned cells = block >> (6 - 3 * row) & 7, sum = (unsigned)__builtin_popcount(cells);
            struct truth_table *truths = &search->truths[row * ROW_SIGNALS];
            set_block(&truths[ROW_LEFT], block, cells & 4);
            set_block(&truths[ROW_CELLS], block, cells & 2);
            set_block(&truths[ROW_RIGHT], block, cells & 1);
            set_block(&truths[ROW_ONES], block, sum & 1);
            set_block(&truths[ROW_TWOS], block, sum & 2);
        }
    }
}

static int signal_count(const struct search *search)
{
    return NETWORK_INPUTS + search->network.gate_count;
}

static bool may_read(const struct search *search, int signal)
{
    if (signal >= SIGNAL_AGES)
        return signal >= NETWORK_INPUTS;
    return signal == SIGNAL_CELLS ||
           search->inputs & (signal % ROW_SIGNALS < ROW_ONES ? CELLS : SUMS);
}

/* Lists the signals that may be read and are not `barred`, in random order. Returns their count. */
static int list_candidates(struct search *search, const bool *barred, uint8_t *candidates)
{
    int count = 0;
    for (int signal = 0; signal < signal_count(search); signal++) {
        if (!may_read(search, signal) || (barred && barred[signal]))
            continue;
        int place = draw_below(search, count + 1);
        candidates[count] = (uint8_t)signal;
        SWAP(candidates[count], candidates[place]);
        count++;
    }
    return count;
}

/* Works out the truth tables from a signal on. */
static void simulate(struct search *search, int first)
{
    for (int signal = first; signal < signal_count(search); signal++) {
        search->truths[signal] =
            truth_of_gate(search->truths, search->network.gates[signal - NETWORK_INPUTS]);
        search->work += GATE_STEPS;
    }
}

/* Returns the gate's signal, or -1 if the network has grown too large. */
static int add(struct search *search, struct logic_gate gate)
{
    if (search->network.gate_count == MAP_GATES_MAX)
        return -1;
    int signal =
        network_add(&search->network, gate.table, gate.inputs[0], gate.inputs[1], gate.inputs[2]);
    simulate(search, signal);
    return signal;
}

/* The entropy of a goal, in bits, which is a guess at what it will cost. */
static double entropy(const struct goal *goal)
{
    double on = truth_count(&goal->on), off = truth_count(&goal->off);
    return on && off ? on * log2(1 + off / on) + off * log2(1 + on / off) : 0;
}

/* The signal to split a goal on. With CELLS alone it is a cell, which bounds the network's size. */
static int choose_split(struct search *search, const struct goal *goal, const uint8_t *candidates,
                        int count)
{
    int best = -1;
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        int signal = candidates[i];
        if (search->inputs == CELLS && signal >= NETWORK_INPUTS)
            continue;
        double cost = 0;
        for (int value = 0; value < 2; value++) {
            struct goal part = goal_where(goal, &search->truths[signal], value);
            cost += truth_count(&part.on) + truth_count(&part.off) ? entropy(&part) : INFINITY;
        }
        cost *= 1 + draw_below(search, 100) / 400.0;
        if (cost < least) {
            least = cost;
            best = signal;
        }
        search->work += 6 * (int64_t)GATE_STEPS;
    }
    return best;
}

/* Adds gates until a signal tells a goal's sets apart. Returns that signal, or -1. Each call
 * has fewer blocks to tell apart than its caller. */
static int build(struct search *search, const struct goal *goal) // NOLINT(misc-no-recursion)
{
    uint8_t candidates[NETWORK_SIGNALS_MAX];
    int count = list_candidates(search, NULL, candidates);
    struct logic_gate gate = { 0 };
    if (gate_find(&gate, search->truths, candidates, count, goal, &search->work))
        return gate.inputs[0] == gate.inputs[2] ? gate.inputs[0] : add(search, gate);

    int split = choose_split(search, goal, candidates, count), first = draw_below(search, 2);
    gate.inputs[0] = (uint8_t)split;
    for (int turn = 0; turn < 2; turn++) {
        struct goal part = goal_where(goal, &search->truths[split], turn != first);
        int signal = build(search, &part);
        if (signal < 0)
            return -1;
        gate.inputs[1 + turn] = (uint8_t)signal;
    }
    gate_fit(&gate, search->truths, goal);
    return add(search, gate);
}

/* Where the output would change if a signal were inverted, that signal must stay as it is. */
static struct goal goal_of_signal(struct search *search, int signal)
{
    struct truth_table was = search->truths[signal], changed;
    for (int i = 0; i < TRUTH_WORDS; i++)
        search->truths[signal].words[i] = ~was.words[i];
    simulate(search, signal + 1);
    struct goal goal;
    for (int i = 0; i < TRUTH_WORDS; i++) {
        changed.words[i] =
            search->truths[search->network.outputs[0]].words[i] ^ search->goal.on.words[i];
        goal.on.words[i] = changed.words[i] & was.words[i];
        goal.off.words[i] = changed.words[i] & ~was.words[i];
    }
    return goal;
}

static void tidy(struct search *search)
{
    network_prune(&search->network);
    simulate(search, NETWORK_INPUTS);
}

/* Lists the signals that do not depend on a gate, with the gate's own inputs last. */
static int list_inputs_for(struct search *search, int signal, uint8_t *candidates)
{
    const struct logic_gate *gates = search->network.gates;
    bool barred[NETWORK_SIGNALS_MAX] = { 0 };
    for (int later = signal; later < signal_count(search); later++) {
        const uint8_t *inputs = gates[later - NETWORK_INPUTS].inputs;
        barred[later] =
            later == signal || barred[inputs[0]] || barred[inputs[1]] || barred[inputs[2]];
    }
    const uint8_t *own = gates[signal - NETWORK_INPUTS].inputs;
    for (int i = 0; i < 3; i++)
        barred[own[i]] = true;
    int count = list_candidates(search, barred, candidates);
    for (int i = 0, start = draw_below(search, 3); i < 3; i++)
        candidates[count++] = own[(start + i) % 3];
    return count;
}

/* Gives a gate other inputs, if any will do. Its present ones always will. */
static void rewire(struct search *search, int signal)
{
    uint8_t candidates[NETWORK_SIGNALS_MAX];
    int count = list_inputs_for(search, signal, candidates);
    struct goal goal = goal_of_signal(search, signal);
    struct logic_gate *gate = &search->network.gates[signal - NETWORK_INPUTS];
    gate->table = (uint8_t)draw_below(search, 256);
    gate_find(gate, search->truths, candidates, count, &goal, &search->work);
    tidy(search);
}

/* Returns whether it made a network. */
static bool attempt(struct search *search, int64_t work_limit)
{
    struct network *network = &search->network;
    *network = (struct network){ 0 };
    /* The sums of the rows' ones and of their twos, which most rules have a use for. */
    for (uint8_t digit = ROW_ONES; digit <= ROW_TWOS && search->inputs & SUMS; digit++) {
        uint8_t second = digit + ROW_SIGNALS, third = second + ROW_SIGNALS;
        add(search, (struct logic_gate){ { digit, second, third }, GATE_PARITY });
        add(search, (struct logic_gate){ { digit, second, third }, GATE_MAJORITY });
    }
    int root = build(search, &search->goal);
    if (root < 0)
        return false;
    /* That signal may be an input, or the output inverted. */
    struct logic_gate output = { .inputs = { (uint8_t)root, (uint8_t)root, (uint8_t)root } };
    if (root >= NETWORK_INPUTS)
        output = network->gates[root - NETWORK_INPUTS];
    gate_fit(&output, search->truths, &search->goal);
    network->outputs[0] = (uint8_t)network_add(network, output.table, output.inputs[0],
                                               output.inputs[1], output.inputs[2]);
    tidy(search);

    for (int idle = 0; idle < PATIENCE * network->gate_count && search->work < work_limit; idle++) {
        int gates = network->gate_count;
        rewire(search, NETWORK_INPUTS + draw_below(search, gates));
        if (network->gate_count < gates)
            idle = 0;
    }
    return true;
}

static int cost_of(const struct network *network)
{
    bool sums = network_reads(network, ROW_ONES) || network_reads(network, ROW_TWOS);
    return network->gate_count + (sums ? ROW_SUM_GATES : 0);
}

struct network network_for_rule(const struct life_rule *rule, enum network_effort effort)
{
    struct search search = { 0 };
    tabulate(&search, rule);
    int64_t work_limit = (int64_t)effort * STEPS_A_MS;
    struct network best = { 0 };
    for (int turn = 0; search.work < work_limit || !best.gate_count; turn++) {
        search.inputs = !rule->mapped ? SUMS : turn % 3 == 1 ? CELLS : CELLS_AND_SUMS;
        if (attempt(&search, MIN(work_limit, search.work + work_limit / 3)) &&
            (!best.gate_count || cost_of(&search.network) < cost_of(&best)))
            best = search.network;
    }
    network_add_ages(&best, rule->dying_states);
    return best;
}
