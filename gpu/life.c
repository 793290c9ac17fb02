/* A Life board that stays in the back end's memory, a bit a cell, and advances in slices. */
#include "gpu/life.h"

#include <stdlib.h>

#include "gpu/pace.h"

enum { SLICE_ROWS_MIN = 64 };

size_t life_row_bytes(int width)
{
    return DIVIDE_UP((size_t)width, 32) * sizeof(uint32_t);
}

size_t life_memory_bytes(int width, int height)
{
    return 2 * life_row_bytes(width) * (size_t)height;
}

int life_band_rows(const struct life *life)
{
    size_t rows = life->lane->backend->band_bytes / life_row_bytes(life->grid.width);
    return (int)CLAMP(rows, 1, (size_t)life->grid.height);
}

struct life *life_create(struct lane *lane, int width, int height)
{
    struct life *life = malloc(sizeof *life);
    if (!life)
        return NULL;
    size_t bytes = life_row_bytes(width) * (size_t)height;
    *life = (struct life){
        .lane = lane,
        .grid = { .width = width, .height = height, .words = DIVIDE_UP(width, 32) },
        .cells = lane->ops->allocate(lane, bytes, true),
        .next = lane->ops->allocate(lane, bytes, false),
    };
    if (!life->cells || !life->next) {
        life_destroy(life);
        return NULL;
    }
    life->slice_rows = 8.0 * life_band_rows(life);
    life_set_rule(life, LIFE_CONWAY, true);
    return life;
}

void life_destroy(struct life *life)
{
    if (!life)
        return;
    life->lane->ops->release(life->lane, life->cells);
    life->lane->ops->release(life->lane, life->next);
    free(life);
}

void life_set_rule(struct life *life, struct life_rule rule, bool torus)
{
    struct life_grid *grid = &life->grid;
    grid->torus = torus;
    grid->conway = rule.birth == LIFE_CONWAY.birth && rule.survival == LIFE_CONWAY.survival;
    for (int total = 0; total < LIFE_TOTALS; total++) {
        grid->if_dead[total] = rule.birth >> total & 1 ? ~0U : 0;
        grid->if_alive[total] = rule.survival << 1 >> total & 1 ? ~0U : 0;
    }
    life->pending_rows = 0;
}

static uint32_t *row_at(const struct life *life, int y)
{
    return life->cells + (size_t)y * (size_t)life->grid.words;
}

void life_sow(struct life *life, const struct life_soup *soup)
{
    const struct rectangle *region = &soup->region;
    struct sow_pass pass = {
        .cells = life->cells,
        .words = life->grid.words,
        .region = *region,
        .first_word = region->x / 32,
        .word_count = DIVIDE_UP(region->x + region->width, 32) - region->x / 32,
        .key = soup_mix(soup->seed),
        .density = (uint32_t)lround(soup->density * (1 << SOUP_DENSITY_BITS)),
    };
    life->lane->ops->life_sow(life->lane, &pass);
    life->pending_rows = 0;
}

void life_write_rows(struct life *life, int top, int rows, const uint8_t *bits)
{
    life->lane->ops->upload(life->lane, row_at(life, top), bits,
                            (size_t)rows * life_row_bytes(life->grid.width));
    life->pending_rows = 0;
}

void life_read_rows(struct life *life, int top, int rows, uint8_t *bits)
{
    life->lane->ops->download(life->lane, bits, row_at(life, top),
                              (size_t)rows * life_row_bytes(life->grid.width));
}

uint64_t life_population(struct life *life, int top, int rows)
{
    return life->lane->ops->count_bits(life->lane, row_at(life, top),
                                       (size_t)rows * (size_t)life->grid.words);
}

uint64_t life_generation(const struct life *life)
{
    return life->generation;
}

/* Steps up to `most` rows, and turns the board over if they were the last. Returns how many. */
static int step_rows(struct life *life, double most)
{
    int left = life->grid.height - life->pending_rows;
    struct life_pass pass = {
        .grid = life->grid,
        .from = life->cells,
        .to = life->next,
        .top = life->pending_rows,
        .rows = (int)MIN((double)left, most),
        .depth = life->pending_depth,
    };
    life->lane->ops->life_step(life->lane, &pass);

    life->pending_rows += pass.rows;
    if (pass.rows == left) {
        life->next = life->cells;
        life->cells = pass.to;
        life->generation += (uint64_t)pass.depth;
        life->pending_rows = 0;
    }
    return pass.rows;
}

void life_advance(struct life *life, uint64_t goal)
{
    int64_t start_ns = monotonic_ns();
    int deep = life->lane->backend->life_depth;
    double done = 0;
    while (life->generation < goal && done < life->slice_rows) {
        uint64_t left = goal - life->generation;
        if (life->pending_rows == 0 || left < (uint64_t)life->pending_depth) {
            life->pending_rows = 0;
            life->pending_depth = left >= (uint64_t)deep ? deep : 1;
        }
        int depth = life->pending_depth;
        done += depth * step_rows(life, ceil(life->slice_rows / depth));
    }
    /* Only a full slice is worth timing, which spares a stream a second wait in each frame. */
    if (done >= life->slice_rows) {
        lane_wait(life->lane);
        life->slice_rows = pace_adjust(done, start_ns, SLICE_ROWS_MIN);
    }
}
