#include "tests/kernels/harness.h"
#include "tests/kernels/reference.h"

/* The cell along one axis that a pixel shows, or -1. Cells of five pixels or more have a gap. */
static int cell_under(int pixel, int pixels, int cells, int cell_pixels)
{
    int shown = MIN(cells, DIVIDE_UP(pixels, cell_pixels));
    int offset = pixel - (pixels - shown * cell_pixels) / 2;
    int gap = cell_pixels < 5 ? 0 : DIVIDE_UP(cell_pixels, 8);
    if (offset < 0 || offset / cell_pixels >= shown || offset % cell_pixels >= cell_pixels - gap)
        return -1;
    return (cells - shown) / 2 + offset / cell_pixels;
}

static void compare(const struct plain_board *board, const struct picture *picture, int cell)
{
    const uint32_t *pixel = picture->pixels;
    for (int y = 0; y < picture->height; y++) {
        int row = cell_under(y, picture->height, board->height, cell);
        for (int x = 0; x < picture->width; x++, pixel++) {
            int column = cell_under(x, picture->width, board->width, cell);
            bool lit = row >= 0 && column >= 0 && board->cells[row * board->width + column];
            EXPECT(*pixel == (lit ? RAMP_SIZE - 1 : 0), "%dx%d on %dx%d, cell %d: %u at %d,%d",
                   board->width, board->height, picture->width, picture->height, cell, *pixel, x,
                   y);
        }
    }
}

static void try_view(struct lane *lane, struct plain_board board, int width, int height, int cell)
{
    struct life *life = must(life_create(lane, board.width, board.height));
    uint8_t *bits = must(malloc(life_row_bytes(board.width) * (size_t)board.height));
    board.cells = must(malloc((size_t)board.width * (size_t)board.height));
    life_sow(life, &(struct life_soup){ 3, 0.5, { 0, 0, board.width, board.height } });
    life_read_rows(life, 0, board.height, bits);
    reference_unpack(&board, bits);

    struct easel easel = easel_create(lane, width, height);
    struct life_view *view = must(life_view_create(life, width, height, cell));
    life_view_draw(view, 0, 0, easel.ramp, &easel.frame);
    lane_wait(lane);
    compare(&board, &easel.frame.picture, cell);

    life_view_destroy(view);
    easel_destroy(&easel);
    life_destroy(life);
    free(board.cells);
    free(bits);
}

static void placement(struct lane *lane)
{
    try_view(lane, (struct plain_board){ .width = 1, .height = 1 }, 1, 1, 1);
    try_view(lane, (struct plain_board){ .width = 3, .height = 3 }, 33, 7, 1024);
    try_view(lane, (struct plain_board){ .width = 240, .height = 135 }, 1920, 1080, 8);
    for (int i = 0; i < 40; i++) {
        int sizes[5];
        for (size_t k = 0; k < COUNT_OF(sizes); k++)
            sizes[k] = 1 + (int)random_below(k < 2 ? 90 : k < 4 ? 200 : 12);
        try_view(lane, (struct plain_board){ .width = sizes[0], .height = sizes[1] }, sizes[2],
                 sizes[3], sizes[4]);
    }
}

/* Draws `frames` frames at 60 a second with a trail of one second, and returns the one pixel. */
static uint32_t glow_after(struct lane *lane, struct life_view *view, const struct easel *easel,
                           int frames)
{
    for (int i = 0; i < frames; i++)
        life_view_draw(view, 1 / 60.0, 1, easel->ramp, &easel->frame);
    lane_wait(lane);
    return easel->frame.picture.pixels[0];
}

static void one_cells_life(struct lane *lane)
{
    struct life *life = must(life_create(lane, 1, 1));
    struct life_view *view = must(life_view_create(life, 1, 1, 1));
    struct easel easel = easel_create(lane, 1, 1);

    life_write_rows(life, 0, 1, (const uint8_t[4]){ 1 });
    uint32_t newborn = glow_after(lane, view, &easel, 1), old = glow_after(lane, view, &easel, 400);
    life_write_rows(life, 0, 1, (const uint8_t[4]){ 0 });
    uint32_t ember = glow_after(lane, view, &easel, 20), faint = glow_after(lane, view, &easel, 40);
    uint32_t gone = glow_after(lane, view, &easel, 300);

    EXPECT(newborn == RAMP_SIZE - 1 && old == RAMP_SIZE * 55 / 100, "born at %u, settled at %u",
           newborn, old);
    EXPECT(ember < old / 2 && ember > 2 * faint && faint > 0 && faint < RAMP_SIZE / 25 && gone == 0,
           "faded by way of %u and %u to %u", ember, faint, gone);
    easel_destroy(&easel);
    life_view_destroy(view);
    life_destroy(life);
}

const struct check glow_checks[] = {
    { "cells fall on the right pixels", placement },
    { "a cell is born bright, cools and fades", one_cells_life },
    { 0 },
};
