/* The engine for Larger than Life: how a board is cut into tiles, and which sums make a count. */
#include "gpu/kernels/life_larger.h"
#include "gpu/life/board.h"

enum {
    TILE_SIDE_MIN = 128,
    TILE_SIDE_MAX = 2 * LIFE_RANGE_MAX, /* but a board is shared evenly, which may double it */
    BATCH_SUMS = 1 << 21,               /* unless one tile has more */
    TERMS_MAX = 4 * LIFE_RANGE_MAX + 2, /* two for each row of a circle */
};

/* The parts of the workspace, as offsets in bytes. The terms come first. */
struct layout {
    struct larger_batch batch; /* as large as it can be, with no addresses */
    size_t marks, counted, sums, end;
};

/* A tile is at least as large as its two margins, so they add no more than a constant factor to the
 * work. A circle's counts cost far more than its sums, so its tiles are low, to keep slices short.
 */
static struct layout lay_out(const struct life_larger *rule, struct size board)
{
    int side = CLAMP(6 * rule->range, TILE_SIDE_MIN, TILE_SIDE_MAX),
        words = DIVIDE_UP(board.width, 32);
    int height = rule->shape == LIFE_CIRCLE ? TILE_SIDE_MIN / 2 : side;
    int across = MAX(words / DIVIDE_UP(side, 32), 1), down = MAX(board.height / height, 1);
    struct larger_batch batch = {
        .range = rule->range,
        .tile_words = DIVIDE_UP(words, across),
        .tile_rows = DIVIDE_UP(board.height, down),
        .tiles_across = across,
        .tables = rule->shape == LIFE_DIAMOND ? 2 : 1,
    };
    /* One more column is for the count at the end of a row. */
    batch.row_words = batch.tile_words + DIVIDE_UP(2 * rule->range + 1, 32);
    batch.rows = batch.tile_rows + 2 * rule->range;
    size_t tile_sums = (size_t)(batch.tables * (batch.rows + 1) * 32) * (size_t)batch.row_words;
    batch.tiles = (int)CLAMP(BATCH_SUMS / tile_sums, 1, (size_t)across * (size_t)down);

    size_t tiles = (size_t)batch.tiles, line = 128;
    struct layout layout = { batch, .marks = TERMS_MAX * sizeof(struct larger_term) };
    layout.counted = ROUND_UP(layout.marks + tiles * sizeof *batch.marks, line);
    layout.sums =
        layout.counted +
        ROUND_UP(tiles * (size_t)(batch.rows * batch.row_words) * sizeof *batch.counted, line);
    layout.end = layout.sums + tiles * tile_sums * sizeof *batch.sums;
    return layout;
}

size_t life_larger_bytes(struct life_rule rule, struct size board)
{
    return lay_out(&rule.larger, board).end;
}

/* The sum of a table's counts in `rows` rows from `top` on, which starts in column `x`. Both count
 * from the corner of the square that holds the neighbourhood. */
static struct larger_term line_term(const struct larger_batch *batch, int table, int x, int top,
                                    int rows)
{
    int columns = 32 * batch->row_words, slope = larger_slope(batch, table);
    int above = (table * (batch->rows + 1) + top) * columns + x - slope;
    return (struct larger_term){ (uint32_t)(above + rows * (columns + slope)), (uint32_t)above };
}

static struct larger_term negated(struct larger_term term)
{
    return (struct larger_term){ term.minus, term.plus };
}

/* Returns how many terms there are. */
static int list_terms(const struct life_larger *rule, const struct larger_batch *batch,
                      struct larger_term terms[TERMS_MAX])
{
    enum { LEFTWARDS, RIGHTWARDS };
    int range = rule->range, count = 0;
    if (rule->shape == LIFE_DIAMOND) {
        terms[count++] = line_term(batch, RIGHTWARDS, range + 1, 0, range + 1);
        terms[count++] = negated(line_term(batch, LEFTWARDS, range, 0, range + 1));
        terms[count++] = line_term(batch, LEFTWARDS, 2 * range, range + 1, range);
        terms[count++] = negated(line_term(batch, RIGHTWARDS, 1, range + 1, range));
        return count;
    }
    for (int top = -range, end; top <= range; top = end) {
        int reach = life_larger_reach(rule, top);
        for (end = top + 1; end <= range && life_larger_reach(rule, end) == reach;)
            end++;
        terms[count++] = line_term(batch, 0, range + reach + 1, range + top, end - top);
        terms[count++] = negated(line_term(batch, 0, range - reach, range + top, end - top));
    }
    return count;
}

void life_larger_prepare(struct life *life)
{
    struct larger_term terms[TERMS_MAX];
    struct layout layout = lay_out(&life->rule.larger, life_size(life));
    life->term_count = list_terms(&life->rule.larger, &layout.batch, terms);
    buffer_write(life->queue, &life->workspace, 0, terms, (size_t)life->term_count * sizeof *terms);
}

static struct larger_step_pass describe_step(const struct life *life)
{
    const struct life_larger *rule = &life->rule.larger;
    struct layout layout = lay_out(rule, life_size(life));
    char *memory = buffer_address(&life->workspace);
    struct larger_step_pass step = {
        .batch = layout.batch,
        .terms = (void *)memory,
        .term_count = life->term_count,
        .birth = (uint32_t)rule->birth.least,
        .birth_spread = (uint32_t)(rule->birth.most - rule->birth.least),
        .survival = (uint32_t)(rule->survival.least + !rule->counts_middle),
        .survival_spread = (uint32_t)(rule->survival.most - rule->survival.least),
    };
    struct larger_batch *batch = &step.batch;
    batch->planes =
        (struct life_decay_pass){ life->now, life->next, .last_age = life->rule.dying_states };
    batch->width = life->grid.width;
    batch->height = life->grid.height;
    batch->words = life->grid.words;
    batch->torus = life->grid.torus;
    batch->marks = (void *)(memory + layout.marks);
    batch->counted = (void *)(memory + layout.counted);
    batch->sums = (void *)(memory + layout.sums);
    return step;
}

/* A row of tiles is stepped whole, by the pass that holds its last row. */
void life_larger_step(struct queue *queue, const struct life *life,
                      const struct life_step_pass *pass)
{
    struct larger_step_pass step = describe_step(life);
    struct larger_batch *batch = &step.batch;
    int bottom = pass->top + pass->rows, most = batch->tiles;
    int end = batch->tiles_across * (bottom == batch->height ? DIVIDE_UP(bottom, batch->tile_rows)
                                                             : bottom / batch->tile_rows);
    for (int first = pass->top / batch->tile_rows * batch->tiles_across; first < end;
         first += most) {
        batch->first_tile = first;
        batch->tiles = MIN(most, end - first);
        batch->mark = (uint32_t)(life->generation << 20) + (uint32_t)first + 1;
        struct larger_rows_pass rows = { *batch };
        struct larger_sums_pass sums = { *batch };
        KERNEL_RUN(larger_rows, queue, &rows, batch->rows, batch->tiles);
        KERNEL_RUN(larger_sums, queue, &sums, 32 * batch->row_words, batch->tiles * batch->tables);
        KERNEL_RUN(larger_step, queue, &step, batch->tile_words, batch->tiles * batch->tile_rows);
    }
}
