/* Views of a Life board: where cells fall, and how their trails fade. */
#include <math.h>

#include "tests/kernels/harness.h"
#include "tests/kernels/reference.h"

/* The cells along one axis that a pixel shows. Cells of five pixels or more have a gap. */
struct span {
    int first, count;
};

static struct span cells_under(int pixel, int pixels, int cells, double centre,
                               const struct life_framing *framing)
{
    int pitch = MAX((int)framing->cell_pixels, 1), merged = MAX((int)(1 / framing->cell_pixels), 1);
    int texels = MIN(cells / merged, DIVIDE_UP(pixels, pitch));
    int offset = pixel - (pixels - texels * pitch) / 2, gap = pitch < 5 ? 0 : DIVIDE_UP(pitch, 8);
    if (offset < 0 || offset / pitch >= texels || offset % pitch >= pitch - gap)
        return (struct span){ 0, 0 };
    int first = (int)floor(centre - texels * merged / 2.0);
    first = framing->torus ? first + cells : CLAMP(first, 0, cells - texels * merged);
    return (struct span){ first + offset / pitch * merged, merged };
}

static double density_in(const struct plain_board *board, struct span columns, struct span rows)
{
    int alive = 0;
    for (int y = rows.first; y < rows.first + rows.count; y++)
        for (int x = columns.first; x < columns.first + columns.count; x++)
            alive += board->cells[y % board->height * board->width + x % board->width];
    return alive ? (double)alive / (rows.count * columns.count) : 0;
}

static void compare(const struct plain_board *board, const struct life_framing *framing,
                    const uint32_t *pixel)
{
    for (int y = 0; y < framing->height; y++) {
        struct span rows =
            cells_under(y, framing->height, board->height, framing->centre_y, framing);
        for (int x = 0; x < framing->width; x++, pixel++) {
            struct span columns =
                cells_under(x, framing->width, board->width, framing->centre_x, framing);
            EXPECT(fabs(*pixel - density_in(board, columns, rows) * (COLORMAP_SIZE - 1)) <= 1,
                   "%dx%d on %dx%d, cell %g: %u at %d,%d", board->width, board->height,
                   framing->width, framing->height, framing->cell_pixels, *pixel, x, y);
        }
    }
}

/* Returns a board of random cells, and fills in `board` with a copy that the caller frees. */
static struct life *random_board(struct queue *queue, struct plain_board *board)
{
    int width = board->width, height = board->height;
    board->cells = must(malloc((size_t)width * (size_t)height));
    struct life *life = must(life_create(queue, width, height));
    uint8_t *bits = must(malloc(life_row_bytes(width) * (size_t)height));
    life_fill_random(queue, life, &(struct life_soup){ 3, 0.5, { 0, 0, width, height }, false });
    life_read_rows(queue, life, 0, 0, height, bits);
    reference_unpack(board, 0, bits);
    free(bits);
    return life;
}

static void try_view(struct queue *queue, int width, int height, struct life_framing framing)
{
    struct plain_board board = { .width = width, .height = height };
    struct life *life = random_board(queue, &board);
    struct fixture fixture = fixture_create(queue, framing.width, framing.height);
    struct life_view *view = must(life_view_create(queue, life, &framing));
    life_view_draw(view, 0, 0, fixture.colormap, &fixture.frame);
    queue_wait(queue);
    compare(&board, &framing, fixture.frame.picture.pixels);

    life_view_destroy(view);
    fixture_destroy(&fixture);
    life_destroy(life);
    free(board.cells);
}

static void try_random_view(struct queue *queue, int board_max, int board_min, double cell)
{
    int width = board_min + (int)random_below((uint32_t)board_max);
    int height = board_min + (int)random_below((uint32_t)board_max);
    struct life_framing framing = { .cell_pixels = cell };
    framing.width = 1 + (int)random_below(200);
    framing.height = 1 + (int)random_below(200);
    framing.centre_x = random_below((uint32_t)width) + 0.5;
    framing.centre_y = random_below((uint32_t)height) + 0.5;
    framing.torus = random_below(2);
    try_view(queue, width, height, framing);
}

static void placement(struct queue *queue)
{
    try_view(queue, 1, 1, (struct life_framing){ 1, 1, 1, 0.5, 0.5, .torus = true });
    try_view(queue, 3, 3, (struct life_framing){ 33, 7, 1024, 1.5, 1.5, .torus = false });
    try_view(queue, 240, 135, (struct life_framing){ 1920, 1080, 8, 120, 67.5, .torus = true });
    for (int i = 0; i < 40; i++)
        try_random_view(queue, 90, 1, 1 + random_below(12));
}

static void density(struct queue *queue)
{
    for (int i = 0; i < 24; i++)
        try_random_view(queue, 900, 64, 1.0 / (2 << i % 6));
}

/* Draws `frames` frames at 60 a second with a trail of one second, and returns the one pixel. */
static uint32_t pixel_after(struct queue *queue, struct life_view *view,
                            const struct fixture *fixture, int frames)
{
    for (int i = 0; i < frames; i++)
        life_view_draw(view, 1 / 60.0, 1, fixture->colormap, &fixture->frame);
    queue_wait(queue);
    return fixture->frame.picture.pixels[0];
}

static void one_cells_life(struct queue *queue)
{
    struct life *life = must(life_create(queue, 1, 1));
    struct life_view *view =
        must(life_view_create(queue, life, &(struct life_framing){ 1, 1, 1, 0, 0, .torus = true }));
    struct fixture fixture = fixture_create(queue, 1, 1);

    pixel_after(queue, view, &fixture, 1);
    life_write_rows(queue, life, 0, 0, 1, (const uint8_t[4]){ 1 });
    uint32_t newborn = pixel_after(queue, view, &fixture, 12),
             old = pixel_after(queue, view, &fixture, 400);
    life_write_rows(queue, life, 0, 0, 1, (const uint8_t[4]){ 0 });
    uint32_t just_dead = pixel_after(queue, view, &fixture, 20),
             faint = pixel_after(queue, view, &fixture, 40);
    uint32_t gone = pixel_after(queue, view, &fixture, 300);

    EXPECT(newborn > COLORMAP_SIZE * 7 / 10 && old == COLORMAP_SIZE * 55 / 100,
           "born at %u, settled at %u", newborn, old);
    EXPECT(just_dead < old / 2 && just_dead > 2 * faint && faint > 0 &&
               faint < COLORMAP_SIZE / 25 && gone == 0,
           "faded by way of %u and %u to %u", just_dead, faint, gone);
    fixture_destroy(&fixture);
    life_view_destroy(view);
    life_destroy(life);
}

/* A random board in a view that takes a camera, with colours that run from black to white. */
struct moving_view {
    struct plain_board board;
    struct life *life;
    struct life_view *view;
    struct fixture fixture;
};

static struct moving_view moving_view_create(struct queue *queue, struct size board,
                                             const struct life_framing *framing)
{
    struct moving_view moving = { .board = { board.width, board.height, .torus = framing->torus } };
    moving.life = random_board(queue, &moving.board);
    moving.view = must(life_view_create(queue, moving.life, framing));
    EXPECT(life_view_allow_camera(queue, moving.view), "no memory for a camera");
    moving.fixture = fixture_create(queue, framing->width, framing->height);
    uint32_t greys[COLORMAP_SIZE];
    for (uint32_t i = 0; i < COLORMAP_SIZE; i++)
        greys[i] = OPAQUE_BLACK | i * 256 / COLORMAP_SIZE * 0x010101;
    colormap_fill(queue, moving.fixture.colormap, greys);
    return moving;
}

static void moving_view_destroy(struct moving_view *moving)
{
    fixture_destroy(&moving->fixture);
    life_view_destroy(moving->view);
    life_destroy(moving->life);
    free(moving->board.cells);
}

static const uint32_t *look(struct moving_view *moving, const struct life_camera *camera,
                            double elapsed, double trail)
{
    life_view_set_camera(moving->view, camera);
    life_view_draw(moving->view, elapsed, trail, moving->fixture.colormap, &moving->fixture.frame);
    queue_wait(moving->fixture.frame.queue);
    return moving->fixture.frame.picture.pixels;
}

/* The two blocks of cells that a pixel may overlap along one axis, and how much each one lights. */
struct overlap {
    struct span blocks[2];
    double shares[2];
};

static struct overlap overlap_at(int pixel, int pixels, int cells, double centre, double cell)
{
    int block = (int)ceil(1 / cell - 1e-9);
    double pitch = block * cell, start = centre * cell + pixel - pixels / 2.0;
    double gap = pitch <= 8 ? CLAMP(pitch - 4, 0, 1) : MIN(pitch - 7, 2); /* up to 16 pixels */
    double margin = round(MAX(pixels - cells * cell, 0) / 2);
    struct overlap overlap = { 0 };
    for (int i = 0; i < 2 && pixel >= margin && pixel < pixels - margin; i++) {
        int index = (int)floor(start / pitch) + i;
        overlap.blocks[i] = (struct span){ index * block + cells, block };
        overlap.shares[i] =
            MAX(MIN(start + 1, (index + 1) * pitch - gap) - MAX(start, index * pitch), 0);
    }
    return overlap;
}

/* Beside a dead edge, the pixel that the board covers in part is left out. */
static bool on_edge(const struct plain_board *board, int pixel, int pixels, int cells, double cell)
{
    return !board->torus && fabs(fabs(pixel + 0.5 - pixels / 2.0) - cells * cell / 2) < 1;
}

static void compare_camera(struct moving_view *moving, const struct life_camera *camera)
{
    const struct plain_board *board = &moving->board;
    const struct picture *picture = &moving->fixture.frame.picture;
    const uint32_t *pixel = look(moving, camera, 0, 0);
    double cell = camera->cell_pixels;
    for (int y = 0; y < picture->height; y++) {
        struct overlap down = overlap_at(y, picture->height, board->height, camera->y, cell);
        for (int x = 0; x < picture->width; x++, pixel++) {
            struct overlap across = overlap_at(x, picture->width, board->width, camera->x, cell);
            double light = 0;
            for (int i = 0; i < 4; i++)
                light += across.shares[i % 2] * down.shares[i / 2] *
                         pow(density_in(board, across.blocks[i % 2], down.blocks[i / 2]), 2);
            uint32_t level = *pixel & 255;
            EXPECT((*pixel == (OPAQUE_BLACK | level * 0x010101) &&
                    fabs(pow(level / 255.0, 2) - light) < 0.02) ||
                       on_edge(board, x, picture->width, board->width, cell) ||
                       on_edge(board, y, picture->height, board->height, cell),
                   "%dx%d on %dx%d, cell %g: %#x at %d,%d, and not %g", board->width, board->height,
                   picture->width, picture->height, cell, *pixel, x, y, 255 * sqrt(light));
        }
    }
}

static double random_centre(bool torus, int cells, double cells_in_view)
{
    double half = torus ? 0 : MIN(cells_in_view, cells) / 2;
    return half + (cells - 2 * half) * random_below(1001) / 1000;
}

/* The boards' sides are multiples of every block's. */
static void camera_placement(struct queue *queue)
{
    for (int i = 0; i < 24; i++) {
        struct size board = { 12 + 12 * (int)random_below(20), 12 + 12 * (int)random_below(9) };
        struct life_framing framing = { .cell_pixels = 1 + i % 3, .torus = i % 2 };
        framing.width = 1 + (int)random_below(i % 8 ? 120 : 1200);
        framing.height = 1 + (int)random_below(60);
        struct moving_view moving = moving_view_create(queue, board, &framing);
        for (int shot = 0; shot < 4; shot++) {
            double cell = 0.25 * pow(64, random_below(1000) / 1000.0);
            struct life_camera camera = { .cell_pixels = cell };
            camera.x = random_centre(framing.torus, board.width, framing.width / cell);
            camera.y = random_centre(framing.torus, board.height, framing.height / cell);
            compare_camera(&moving, &camera);
        }
        moving_view_destroy(&moving);
    }
}

/* Every cell is alive, so a block that is cut by an edge or a seam must look like any other. */
static void camera_on_awkward_boards(struct queue *queue)
{
    for (int i = 0; i < 60; i++) {
        struct size board = { 1 + (int)random_below(i % 3 ? 300 : 4), 1 + (int)random_below(70) };
        struct life_framing framing = { 33, 17, 1.0 / (1 + i % 5 * 0.7), .torus = i % 2 };
        struct moving_view moving = moving_view_create(queue, board, &framing);
        life_fill_random(queue, moving.life,
                         &(struct life_soup){ 0, 1, { 0, 0, board.width, board.height }, false });
        look(&moving, NULL, 0, 1);
        for (int shot = 0; shot < 10; shot++) {
            double cell = 0.1 * pow(40, random_below(1000) / 1000.0);
            struct life_camera camera = { .cell_pixels = cell };
            camera.x = random_centre(framing.torus, board.width, framing.width / cell);
            camera.y = random_centre(framing.torus, board.height, framing.height / cell);
            look(&moving, &camera, 0.1, 1);
            const uint32_t *pixel = look(&moving, &camera, 0, 0);
            for (int at = 0; at < 33 * 17; at++) {
                double inside = MIN(board.width * cell / 2 - abs(at % 33 - 16),
                                    board.height * cell / 2 - abs(at / 33 - 8));
                EXPECT(fabs(inside) < 0.5 || (inside > 0) == ((pixel[at] & 255) > 250),
                       "%dx%d, cell %g: pixel %d is %#x", board.width, board.height, cell, at,
                       pixel[at]);
            }
        }
        moving_view_destroy(&moving);
    }
}

static void camera_at_home(struct queue *queue)
{
    enum { WIDTH = 100, HEIGHT = 70 };
    static uint32_t framed[WIDTH * HEIGHT];
    for (int cell = 1; cell <= 20; cell++) {
        struct size board = { 130, 90 };
        struct life_framing framing = { WIDTH, HEIGHT, cell, 3.5, 80.5, .torus = true };
        struct moving_view moving = moving_view_create(queue, board, &framing);
        struct life_camera home = life_framing_camera(&framing, board);
        memcpy(framed, look(&moving, NULL, 0, 1), sizeof framed);
        EXPECT(memcmp(framed, look(&moving, &home, 0, 1), sizeof framed) == 0,
               "the picture jumps with cells of %d pixels", cell);
        moving_view_destroy(&moving);
    }
}

/* All the cells die, so whatever still shows is a trail. */
static void trails_follow_cells(struct queue *queue)
{
    enum { SIDE = 32, SHIFT = 5 };
    static uint32_t before[SIDE * SIDE];
    for (int side = SIDE; side <= 3 * SIDE; side += 2 * SIDE) {
        struct life_framing framing = { SIDE, SIDE, 1, SIDE / 2.0, SIDE / 2.0, .torus = true };
        struct moving_view moving =
            moving_view_create(queue, (struct size){ side, side }, &framing);
        look(&moving, NULL, 0, 1);
        life_fill_random(queue, moving.life, &(struct life_soup){ .region = { 0, 0, side, side } });
        memcpy(before, look(&moving, NULL, 0.2, 1), sizeof before);

        /* The camera doubles the cells, and crosses the seam. */
        struct life_camera camera = { SIDE / 4.0 - SHIFT, SIDE / 4.0 + SHIFT, 2 };
        const uint32_t *pixel = look(&moving, &camera, 0, 1);
        int glowing = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            int x = i % SIDE / 2 - SHIFT, y = i / SIDE / 2 + SHIFT;
            bool remembered = x >= 0 || side == SIDE;
            uint32_t trail = remembered ? before[y * SIDE + (x + SIDE) % SIDE] : OPAQUE_BLACK;
            EXPECT(pixel[i] == trail, "pixel %d is %#x, and not %#x", i, pixel[i], trail);
            glowing += trail != OPAQUE_BLACK;
        }
        EXPECT(glowing > SIDE * SIDE / 8, "only %d pixels show a trail", glowing);
        moving_view_destroy(&moving);
    }
}

/* The view lies across both seams of the torus, and the stroke runs out of it at each end. */
static void strokes_show_at_once(struct queue *queue)
{
    enum { SIDE = 40, BOARD = 70 };
    struct life_framing framing = { SIDE, SIDE, 1, 0, 0, .torus = true };
    struct moving_view moving = moving_view_create(queue, (struct size){ BOARD, BOARD }, &framing);
    life_fill_random(queue, moving.life, &(struct life_soup){ .region = { 0, 0, BOARD, BOARD } });
    look(&moving, NULL, 0, 1);
    struct life_stroke stroke = { -30, -3, 30, -3, .bounds = { -40, -40, 80, 80 } };
    life_draw_stroke(queue, moving.life, moving.view, &stroke);
    const uint32_t *pixel = look(&moving, NULL, 1 / 60.0, 1);
    for (int i = 0; i < SIDE * SIDE; i++)
        EXPECT(i / SIDE == SIDE / 2 - 3 ? (pixel[i] & 255) > 250 : pixel[i] == OPAQUE_BLACK,
               "pixel %d is %#x", i, pixel[i]);
    moving_view_destroy(&moving);
}

/* One cell is born in the middle of a board that does not fill the frame. Each colour is its entry
 * of the colormap, in blue for the haze and in red for a cell. */
static void glows(struct queue *queue)
{
    enum {
        WIDTH = 700,
        HEIGHT = 210,
        CELL = 14,
        SIDE = 15,
        MIDDLE = HEIGHT / 2 * WIDTH + WIDTH / 2
    };
    struct life_framing framing = { WIDTH, HEIGHT, CELL, SIDE / 2.0, SIDE / 2.0, .torus = true };
    struct moving_view moving = moving_view_create(queue, (struct size){ SIDE, SIDE }, &framing);
    static uint32_t colours[COLORMAP_SIZE], framed[WIDTH * HEIGHT];
    for (uint32_t i = 0; i < COLORMAP_SIZE; i++)
        colours[i] = OPAQUE_BLACK | (i < GLOW_HAZE_ENTRIES ? i / 16 : i / 32 << 16);
    colormap_fill(queue, moving.fixture.colormap, colours);
    struct buffer *buffer =
        must(buffer_create(queue, life_glow_bytes((struct size){ WIDTH, HEIGHT })));
    life_view_set_glow(moving.view, (struct life_glow){ buffer, 1 });
    life_fill_random(queue, moving.life, &(struct life_soup){ .region = { 0, 0, SIDE, SIDE } });
    look(&moving, NULL, 0, 1);
    life_fill_random(queue, moving.life, &(struct life_soup){ 0, 1, { 7, 7, 1, 1 }, false });
    memcpy(framed, look(&moving, NULL, 0.5, 1), sizeof framed);

    uint32_t corner = framed[MIDDLE + 6 * WIDTH + 6], near = framed[MIDDLE + 9] & 255;
    uint32_t far = framed[MIDDLE + 16] & 255, above = framed[MIDDLE - 10 * WIDTH] & 255;
    EXPECT(framed[MIDDLE] > 0xfff00000 && corner < 0xff000100,
           "the cell is %#x, and its corner %#x", framed[MIDDLE], corner);
    EXPECT(near > 2 * far && far > 0 && abs((int)near - (int)above) < 12 &&
               framed[MIDDLE + 60] == OPAQUE_BLACK,
           "the haze falls from %u or %u to %u", near, above, far);
    struct life_camera home = life_framing_camera(&framing, (struct size){ SIDE, SIDE });
    EXPECT(memcmp(framed, look(&moving, &home, 0, 1), sizeof framed) == 0,
           "the camera shows another picture");
    buffer_destroy(buffer);
    moving_view_destroy(&moving);
}

const struct check trail_checks[] = {
    { "cells fall on the right pixels", placement },
    { "a pixel shows the density of its cells", density },
    { "a cell is born bright, dims and fades", one_cells_life },
    { "through a camera, a pixel shows the cells that it covers", camera_placement },
    { "a camera shows boards of awkward sizes", camera_on_awkward_boards },
    { "a camera starts with the framing's own picture", camera_at_home },
    { "trails stay on their cells as the camera moves", trails_follow_cells },
    { "a newborn cell is round, and has a halo", glows },
    { "a stroke is bright in the next frame", strokes_show_at_once },
    { 0 },
};
