/* Larger than Life on the CPU, which makes the sums a row at a time. */
#include "gpu/kernels/life_larger.h"
#include "gpu/cpu/isa/isa.h"

enum { TASK_WORDS = 2048 };

/* The cells of a word that are to the left of one of them. The usual last step is a multiplication,
 * but GCC would see the whole as a scalar instruction, and not vectorise it. */
static inline uint32_t count_before(uint32_t cells, int x)
{
    uint32_t bits = cells & ((1U << x) - 1);
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    bits = (bits + (bits >> 4)) & 0x0f0f0f0f;
    bits += bits >> 8;
    return (bits + (bits >> 16)) & 63;
}

/* A line that comes in at one side carries on from whatever sum is next to it in memory. Only
 * differences along a line are used, so that does no harm. */
static void sum_table(const struct larger_batch *batch, int table)
{
    int words = batch->row_words, slope = larger_slope(batch, table);
    const struct larger_word *counted = larger_counted(batch, table / batch->tables, 0);
    uint32_t *sums = larger_table(batch, table) + 32 * (ptrdiff_t)words;
    ptrdiff_t back = 32 * (ptrdiff_t)words + slope;
    for (int word = 0; word < words; word++, counted++, sums += 32) {
        VECTORISE
        for (int x = 0; x < 32; x++)
            sums[x] = counted->before + count_before(counted->cells, x);
    }
    for (int left = (batch->rows - 1) * words; left > 0; left--, counted++, sums += 32) {
        struct larger_word word = *counted;
        VECTORISE
        for (int x = 0; x < 32; x++)
            sums[x] = sums[x - back] + word.before + count_before(word.cells, x);
    }
}

static void sum_tables(const struct kernel_call *call, int first, int count)
{
    const struct larger_batch batch = ((const struct larger_sums_pass *)call->pass)->batch;
    for (int table = first; table < first + count; table++)
        if (batch.marks[table / batch.tables] == batch.mark)
            sum_table(&batch, table);
}

void TUNED_KERNEL(larger_sums)(const struct kernel_call *call)
{
    const struct larger_batch *batch = &((const struct larger_sums_pass *)call->pass)->batch;
    parallel_for(call, call->height, TASK_WORDS / (batch->row_words * batch->rows), sum_tables);
}

static void step_lines(const struct kernel_call *call, int first, int count)
{
    const struct larger_step_pass pass = *(const struct larger_step_pass *)call->pass;
    for (int line = first; line < first + count; line++)
        for (int column = 0; column < pass.batch.tile_words; column++)
            larger_step_cell(&pass, column, line);
}

void TUNED_KERNEL(larger_step)(const struct kernel_call *call)
{
    const struct larger_step_pass *pass = call->pass;
    parallel_for(call, call->height, 2 * TASK_WORDS / (call->width * pass->term_count), step_lines);
}
