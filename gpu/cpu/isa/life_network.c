/* Interprets a rule's network, a gate at a time over a run of words that stays in the cache. */
#include "gpu/cpu/isa/life_network.h"

#include "gpu/cpu/life_program.h"
#include "gpu/kernels/life_map.h"

enum { RUN_WORDS = 64 };

/* The words of one signal. Those past the end of a row are computed too, and ignored. */
struct signal {
    int32_t words[RUN_WORDS];
} __attribute__((aligned(64)));

/* A run of words in each row of a pass. */
struct column {
    const struct life_step_pass *pass;
    int first, count;
};

static void read_row(const struct column *column, int y, struct signal signals[ROW_SIGNALS])
{
    const struct life_grid *grid = &column->pass->grid;
    const uint32_t *board = column->pass->from;
    int count = column->count;
    uint32_t words[1 + RUN_WORDS + 1] = { 0 };
    if (grid->torus || (y >= 0 && y < grid->height))
        memcpy(&words[1], &board[(ptrdiff_t)wrap(y, grid->height) * grid->words + column->first],
               (size_t)count * sizeof *words);
    uint64_t last = life_word_and_sides(grid, board, column->first + count - 1, y);
    words[0] = (uint32_t)life_word_and_sides(grid, board, column->first, y) << 31;
    words[count] = (uint32_t)(last >> 1);
    words[count + 1] = (uint32_t)(last >> 33);
#pragma omp simd
    for (int i = 0; i < RUN_WORDS; i++) {
        uint32_t cells = words[i + 1], left = cells << 1 | words[i] >> 31,
                 right = cells >> 1 | words[i + 2] << 31;
        struct bit_sum sum = add_bits(left, cells, right);
        signals[ROW_LEFT].words[i] = (int32_t)left;
        signals[ROW_CELLS].words[i] = (int32_t)cells;
        signals[ROW_RIGHT].words[i] = (int32_t)right;
        signals[ROW_ONES].words[i] = (int32_t)sum.ones;
        signals[ROW_TWOS].words[i] = (int32_t)sum.twos;
    }
}

static void run_gate(const struct logic_gate *gate, const struct signal *signals,
                     struct signal *out)
{
    const int32_t *a = signals[gate->inputs[0]].words, *b = signals[gate->inputs[1]].words,
                  *c = signals[gate->inputs[2]].words;
    int32_t terms[8];
    gate_terms(gate->table, terms);
#pragma omp simd
    for (int i = 0; i < RUN_WORDS; i++)
        out->words[i] = GATE_OUTPUT(terms, a[i], b[i], c[i]);
}

static void step_row(const struct column *column, const struct network *network, int y,
                     struct signal *signals)
{
    const struct life_step_pass *pass = column->pass;
    size_t start = (size_t)y * (size_t)pass->grid.words + (size_t)column->first;
    size_t bytes = (size_t)column->count * sizeof(uint32_t);
    for (int digit = 0; digit < network->digits; digit++)
        memcpy(&signals[SIGNAL_AGES + digit], life_plane_from(pass, 1 + digit) + start, bytes);
    for (int gate = 0; gate < network->gate_count; gate++)
        run_gate(&network->gates[gate], signals, &signals[NETWORK_INPUTS + gate]);

    int last = column->count - 1;
    for (int plane = 0; plane <= network->digits; plane++) {
        uint32_t *to = life_plane_to(pass, plane) + start;
        memcpy(to, &signals[network->outputs[plane]], bytes);
        to[last] &= column_mask(column->first + last, 0, pass->grid.width);
    }
}

void ISA_NAME(network_rows)(const struct kernel_call *call, int first, int count)
{
    const struct life_step_pass *pass = call->pass;
    const struct network *network =
        &CONTAINER_OF(pass->program, const struct cpu_program, base)->network;
    struct signal signals[NETWORK_SIGNALS_MAX];
    memset(signals, 0, NETWORK_INPUTS * sizeof *signals);

    int top = pass->top + first, words = DIVIDE_UP(pass->grid.width, 32);
    for (int word = 0; word < words; word += RUN_WORDS) {
        const struct column column = { pass, word, MIN(RUN_WORDS, words - word) };
        for (int y = top - 2; y < top + count; y++) {
            memmove(signals, &signals[ROW_SIGNALS], sizeof *signals * 2 * ROW_SIGNALS);
            read_row(&column, y + 1, &signals[SIGNAL_AGES - ROW_SIGNALS]);
            if (y >= top)
                step_row(&column, network, y, signals);
        }
    }
}
