/* A Life board's memory, a bit a cell, and the ways to fill, copy and count its cells. */
#include "gpu/life/board.h"

#include <stdlib.h>

#include "gpu/kernels/soup.h"

enum {
    FIRST_SLICE_BANDS = 16,
    MARGIN_WORDS = 32, /* kernels may read a word past each end; 32 preserve the alignment */
};

size_t life_row_bytes(int width)
{
    size_t words = DIVIDE_UP((size_t)width, 32);
    return (width < LIFE_ALIGN_FROM ? words : ROUND_UP(words, LIFE_ALIGN_WORDS)) * sizeof(uint32_t);
}

int life_plane_count(struct life_rule rule)
{
    return 1 + (rule.dying_states ? 32 - __builtin_clz(rule.dying_states) : 0);
}

static size_t workspace_bytes(struct life_rule rule, struct size board)
{
    const struct life_engine *engine = life_engine_for(rule);
    return engine->workspace_bytes ? engine->workspace_bytes(rule, board) : 0;
}

size_t life_memory_bytes(int width, int height, struct life_rule rule)
{
    return 2 * (size_t)life_plane_count(rule) * life_row_bytes(width) * (size_t)height +
           workspace_bytes(rule, (struct size){ width, height });
}

int life_band_rows(const struct life *life)
{
    size_t row_bytes = life_row_bytes(life->grid.width) * (size_t)life_plane_count(life->rule);
    return (int)CLAMP(life->queue->backend->band_bytes / row_bytes, 1, (size_t)life->grid.height);
}

/* Leaves the size alone, which another thread may be reading. */
static void set_grid_rule(struct life_grid *grid, const struct life_rule *rule, bool torus)
{
    grid->torus = torus;
    grid->conway =
        !rule->mapped && rule->birth == LIFE_CONWAY.birth && rule->survival == LIFE_CONWAY.survival;
    for (int total = 0; total < LIFE_TOTALS; total++) {
        uint32_t born = rule->birth >> total & 1, survives = rule->survival << 1 >> total & 1;
        grid->slope[total] = survives - born;
        grid->if_dead[total] = -born;
    }
}

struct life_grid life_grid_for(struct size size, const struct life_rule *rule, bool torus)
{
    int row_bytes = (int)life_row_bytes(size.width);
    struct life_grid grid = { size.width, size.height, row_bytes / (int)sizeof(uint32_t),
                              .row_bytes = row_bytes };
    set_grid_rule(&grid, rule, torus);
    return grid;
}

/* Reads nothing of the board but its size. */
static uint32_t *allocate_planes(struct queue *queue, const struct life *life, int planes)
{
    size_t words =
        (size_t)planes * life_words_in(life, life->grid.height) + 2 * (size_t)MARGIN_WORDS;
    uint32_t *memory = queue->ops->allocate(queue, words * sizeof *memory, true);
    return memory ? memory + MARGIN_WORDS : NULL;
}

static void release_planes(struct queue *queue, uint32_t *planes)
{
    if (planes)
        queue->ops->release(queue, planes - MARGIN_WORDS);
}

static void release_both(const struct life *life, uint32_t *one, uint32_t *other)
{
    release_planes(life->queue, one);
    release_planes(life->queue, other);
}

struct life *life_create(struct queue *queue, int width, int height)
{
    struct life *life = calloc(1, sizeof *life);
    if (!life)
        return NULL;
    size_t words = life_row_bytes(width) / sizeof(uint32_t);
    life->queue = queue;
    life->grid = life_grid_for((struct size){ width, height }, &LIFE_CONWAY, true);
    life->now.plane_words = life->next.plane_words = words * (size_t)height;
    life->now.alive = allocate_planes(queue, life, 1);
    life->next.alive = allocate_planes(queue, life, 1);
    if (!life->now.alive || !life->next.alive) {
        life_destroy(life);
        return NULL;
    }
    life->slice_rows = (double)FIRST_SLICE_BANDS * life_band_rows(life);
    life_set_rule(life, LIFE_CONWAY, true);
    return life;
}

void life_destroy(struct life *life)
{
    if (!life)
        return;
    release_both(life, life->now.alive, life->next.alive);
    release_both(life, life->now.ages, life->next.ages);
    buffer_finish(&life->workspace);
    free(life);
}

static bool replace_ages(struct life *life, int digits)
{
    uint32_t *now = digits ? allocate_planes(life->queue, life, digits) : NULL;
    uint32_t *next = digits ? allocate_planes(life->queue, life, digits) : NULL;
    if (digits && (!now || !next)) {
        release_both(life, now, next);
        return false;
    }
    release_both(life, life->now.ages, life->next.ages);
    life->now.ages = now;
    life->next.ages = next;
    life->now.digits = life->next.digits = digits;
    return true;
}

static bool replace_memory(struct life *life, struct life_rule rule)
{
    struct buffer workspace = { 0 };
    size_t bytes = workspace_bytes(rule, life_size(life));
    if ((bytes && !buffer_init(life->queue, &workspace, bytes, true)) ||
        (rule.dying_states != life->rule.dying_states &&
         !replace_ages(life, life_plane_count(rule) - 1))) {
        buffer_finish(&workspace);
        return false;
    }
    buffer_finish(&life->workspace);
    life->workspace = workspace;
    life->rule = rule;
    if (bytes) {
        life_engine_for(rule)->prepare(life);
        life->slice_rows = 1; /* such an engine may be slow, so its slices start small */
    }
    return true;
}

bool life_set_rule(struct life *life, struct life_rule rule, bool torus)
{
    if (!life_rules_share_memory(&rule, &life->rule) && !replace_memory(life, rule))
        return false;
    life->rule = rule;
    life->engine = life_engine_for(rule);
    life->program = NULL;
    struct life_seam seam = { torus ? LIFE_JOIN_STRAIGHT : LIFE_JOIN_NONE, 0 };
    life_set_edges(life, &(struct life_edges){ seam, seam });
    set_grid_rule(&life->grid, &rule, torus);
    return true;
}

void life_swap_cells(struct life *a, struct life *b)
{
    const struct life old_a = *a;
    a->now.alive = b->now.alive;
    a->generation = b->generation;
    b->now.alive = old_a.now.alive;
    b->generation = old_a.generation;
    life_restart_step(a);
    life_restart_step(b);
}

void life_fill_random(struct queue *queue, struct life *life, const struct life_soup *soup)
{
    const struct rectangle *region = &soup->region;
    struct fill_random_pass pass = {
        .board = life->now,
        .words = life->grid.words,
        .region = *region,
        .round = soup->round,
        .key = soup_mix(soup->seed),
        .density = (uint32_t)lround(soup->density * (1 << SOUP_DENSITY_BITS)),
    };
    int words = DIVIDE_UP(region->x + region->width, 32) - region->x / 32;
    KERNEL_RUN(fill_random, queue, &pass, words, region->height);
    life_restart_step(life);
}

static uint32_t *row_at(const struct life *life, int plane, int y)
{
    size_t index = life_words_in(life, y);
    return plane == 0 ? &life->now.alive[index] : age_digit(&life->now, plane - 1, index);
}

void life_write_rows(struct queue *queue, struct life *life, int plane, int top, int rows,
                     const uint8_t *bits)
{
    queue->ops->upload(queue, row_at(life, plane, top), bits,
                       life_words_in(life, rows) * sizeof(uint32_t));
    life_restart_step(life);
}

void life_read_rows(struct queue *queue, struct life *life, int plane, int top, int rows,
                    uint8_t *bits)
{
    queue->ops->download(queue, bits, row_at(life, plane, top),
                         life_words_in(life, rows) * sizeof(uint32_t));
}

uint64_t life_population(struct queue *queue, struct life *life, int top, int rows)
{
    struct life_count_pass pass = { life->now, life_words_in(life, top),
                                    life_words_in(life, rows) };
    if (life->rule.tree && life->rule.tree->counts_only_live)
        pass.board.digits = 0;
    KERNEL_RUN_CUSTOM(life_count, queue, &pass);
    return (uint64_t)queue->ops->take_sum(queue);
}

uint64_t life_generation(const struct life *life)
{
    return life->generation;
}

void life_set_generation(struct life *life, uint64_t generation)
{
    life->generation = generation;
}

struct size life_size(const struct life *life)
{
    return (struct size){ life->grid.width, life->grid.height };
}

struct life_rule life_rule_of(const struct life *life)
{
    return life->rule;
}
