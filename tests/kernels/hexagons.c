/* Hexagonal boards: which cell each pixel shows, and the shape of a stroke. */
#include <math.h>

#include "gpu/life/honeycomb.h"
#include "tests/kernels/harness.h"
#include "tests/kernels/reference.h"

/* From a place to the middle of a cell, as the board is shown, in widths of a cell. */
static double distance_to(struct board_point point, int x, int y)
{
    double down = point.y - (y + 0.5);
    return hypot(point.x - (x + 0.5) - down / 2, down * sqrt(3) / 2);
}

struct scene {
    struct plain_board board;
    struct life *life;
    struct life_framing framing;
};

static bool is_alive(const struct scene *scene, int x, int y)
{
    int width = scene->board.width, height = scene->board.height;
    if (!scene->framing.torus && (x < 0 || x >= width || y < 0 || y >= height))
        return false;
    return scene->board.cells[(y % height + height) % height * width + (x % width + width) % width];
}

static void read_cells(struct queue *queue, const struct scene *scene)
{
    uint8_t *bits = must(malloc(life_row_bytes(scene->board.width) * (size_t)scene->board.height));
    life_read_rows(queue, scene->life, 0, 0, scene->board.height, bits);
    reference_unpack(&scene->board, 0, bits);
    free(bits);
}

static struct scene scene_create(struct queue *queue, int width, int height, double density)
{
    struct scene scene = { .board = { .width = width, .height = height },
                           .life = must(life_create(queue, width, height)) };
    scene.board.cells = must(malloc((size_t)width * (size_t)height));
    life_fill_random(queue, scene.life,
                     &(struct life_soup){ 3, density, { 0, 0, width, height }, false });
    read_cells(queue, &scene);
    return scene;
}

static void scene_destroy(const struct scene *scene)
{
    life_destroy(scene->life);
    free(scene->board.cells);
}

/* A pixel well inside a live cell is bright, and one well inside any other is not. Dead cells have
 * no colour of their own, but they may have a haze. */
static void compare(const struct scene *scene, const struct life_camera *camera,
                    const struct picture *picture, bool glows)
{
    struct board_point extent = honeycomb_extent(life_size(scene->life), true);
    for (int i = 0; i < picture->width * picture->height; i++) {
        int column = i % picture->width, row = i / picture->width, x, y;
        double right = column + 0.5 - picture->width / 2.0,
               down = row + 0.5 - picture->height / 2.0;
        struct board_point point = honeycomb_point_at(camera, right, down);
        honeycomb_cell_at(point, &x, &y);
        for (int other = 0; other < 9; other++)
            EXPECT(distance_to(point, x, y) <
                       distance_to(point, x + other % 3 - 1, y + other / 3 - 1) + 1e-5,
                   "cell %d,%d is not the nearest", x, y);

        double outside = MAX(fabs(right) - extent.x * camera->cell_pixels / 2,
                             fabs(down) - extent.y * camera->cell_pixels / 2);
        if (distance_to(point, x, y) > 0.25 || (scene->framing.torus && fabs(outside) < 1))
            continue;
        bool lit = is_alive(scene, x, y) && !(scene->framing.torus && outside > 0);
        uint32_t entry = picture->pixels[i] & 0xffffff;
        EXPECT((entry >= GLOW_HAZE_ENTRIES) == lit && (lit || glows || entry == 0),
               "%dx%d, cell %g: %u at %d,%d", scene->board.width, scene->board.height,
               camera->cell_pixels, entry, column, row);
    }
}

static void try_view(struct queue *queue, struct scene *scene, bool glows)
{
    const struct life_framing *framing = &scene->framing;
    struct size frame = { framing->width, framing->height }, board = life_size(scene->life);
    struct fixture fixture = fixture_create(queue, frame.width, frame.height);
    struct buffer *haze = glows ? must(buffer_create(queue, life_glow_bytes(frame))) : NULL;
    struct life_view *view = must(life_view_create(queue, scene->life, framing));
    EXPECT(life_view_allow_camera(queue, view), "no memory for the camera");
    life_view_set_glow(view, (struct life_glow){ haze, 1 });

    struct life_camera camera = life_framing_camera(framing, board);
    for (int move = 0; move < 4; move++) {
        life_view_draw(view, 1, 1, fixture.colormap, &fixture.frame);
        queue_wait(queue);
        compare(scene, &camera, &fixture.frame.picture, glows);
        camera = (struct life_camera){ random_below(1000) * 1e-3 * board.width,
                                       random_below(1000) * 1e-3 * board.height,
                                       1 + random_below(1000) * 0.012 };
        if (!framing->torus)
            camera = honeycomb_limit_camera(camera, frame, board);
        life_view_set_camera(view, &camera);
    }
    life_view_destroy(view);
    buffer_destroy(haze);
    fixture_destroy(&fixture);
}

static void pixels_show_their_cells(struct queue *queue)
{
    for (int i = 0; i < 16; i++) {
        int width = 1 + (int)random_below(i % 8 < 4 ? 20 : 300), height = 1 + (int)random_below(60);
        struct scene scene = scene_create(queue, width, height, 0.5);
        scene.framing = (struct life_framing){
            .width = i == 5 ? 700 : 1 + (int)random_below(100),
            .height = 1 + (int)random_below(40),
            .cell_pixels = 1 + random_below(12),
            .centre_x = random_below((uint32_t)width) + 0.5,
            .centre_y = random_below((uint32_t)height) + 0.5,
            .torus = i % 2,
            .hexagonal = true,
        };
        try_view(queue, &scene, i % 4 < 2);
        scene_destroy(&scene);
    }
}

static void dots_are_round(struct queue *queue)
{
    enum { SIDE = 41, MIDDLE = SIDE / 2 };
    static const double radii[] = { 0, 1.1, 3.1, 7.3, 14.9 };
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        struct scene scene = scene_create(queue, SIDE, SIDE, 0);
        struct life_stroke dot = { MIDDLE,       MIDDLE,           MIDDLE,
                                   MIDDLE,       radii[i],         { 0, 0, SIDE, SIDE },
                                   .density = 1, .hexagonal = true };
        life_draw_stroke(queue, scene.life, NULL, &dot);
        read_cells(queue, &scene);
        struct board_point middle = { MIDDLE + 0.5, MIDDLE + 0.5 };
        for (int cell = 0; cell < SIDE * SIDE; cell++)
            EXPECT(scene.board.cells[cell] ==
                       (distance_to(middle, cell % SIDE, cell / SIDE) <= radii[i]),
                   "radius %g: cell %d,%d", radii[i], cell % SIDE, cell / SIDE);
        scene_destroy(&scene);
    }
}

const struct check hexagon_checks[] = {
    { "pixels show their hexagons", pixels_show_their_cells },
    { "a dot on hexagons is round", dots_are_round },
    { 0 },
};
