#include "gpu/life/honeycomb.h"

#include "gpu/kernels/hexagons.h"
#include "gpu/life/board.h"

struct board_point honeycomb_point_at(const struct life_camera *camera, double right, double down)
{
    double rows = down / (camera->cell_pixels * HEXAGON_ROW_PITCH);
    return (struct board_point){ camera->x + right / camera->cell_pixels + rows / 2,
                                 camera->y + rows };
}

void honeycomb_cell_at(struct board_point point, int *x, int *y)
{
    float nearest = INFINITY;
    int upper = (int)floor(point.y - 0.5);
    for (int row = upper; row <= upper + 1; row++) {
        double below = point.y - (row + 0.5), column = point.x - below / 2;
        float distance =
            hexagon_distance((float)fabs(column - floor(column) - 0.5), (float)fabs(below));
        if (distance < nearest) {
            nearest = distance;
            *x = (int)floor(column);
            *y = row;
        }
    }
}

struct board_point honeycomb_extent(struct size board, bool torus)
{
    /* The points of the top and bottom rows stick out by a third of a row. */
    return (struct board_point){ board.width + (torus ? 0 : (board.height - 1) / 2.0),
                                 (board.height + (torus ? 0 : 1 / 3.0)) * HEXAGON_ROW_PITCH };
}

struct size honeycomb_filling(struct size frame, double cell_pixels, bool torus)
{
    double rows = ceil(frame.height / (cell_pixels * HEXAGON_ROW_PITCH)) + !torus;
    double columns = ceil(frame.width / cell_pixels - 1e-6) + (torus ? 0 : ceil(rows / 2) + 1);
    return (struct size){ (int)columns, (int)rows };
}

struct life_camera honeycomb_limit_camera(struct life_camera camera, struct size frame,
                                          struct size board)
{
    /* These are measured on the picture, from the board's middle. */
    struct board_point extent = honeycomb_extent(board, false);
    double room_across = MAX(extent.x - frame.width / camera.cell_pixels, 0) / 2;
    double room_down = MAX(extent.y - frame.height / camera.cell_pixels, 0) / 2 / HEXAGON_ROW_PITCH;
    double down = camera.y - board.height / 2.0, across = camera.x - board.width / 2.0 - down / 2;
    down = CLAMP(down, -room_down, room_down);
    across = CLAMP(across, -room_across, room_across);
    camera.x = CLAMP(board.width / 2.0 + across + down / 2, 0, board.width);
    camera.y = board.height / 2.0 + down;
    return camera;
}

struct life_camera honeycomb_framing_camera(const struct life_framing *framing, struct size board)
{
    struct life_camera camera = { framing->centre_x, framing->centre_y, framing->cell_pixels };
    struct size frame = { framing->width, framing->height };
    return framing->torus ? camera : honeycomb_limit_camera(camera, frame, board);
}

/* How many texels of so many pixels may show on each side of the one in the frame's middle. */
static struct size texels_in_reach(const struct life_framing *framing, double pitch)
{
    double rows = framing->height / (2 * pitch * HEXAGON_ROW_PITCH) + 1;
    return (struct size){ (int)ceil(framing->width / (2 * pitch) + rows / 2), (int)ceil(rows) };
}

struct size honeycomb_most_texels(const struct life_framing *framing, struct size board)
{
    struct size reach = texels_in_reach(framing, 1);
    return (struct size){ MIN(2 * reach.width + 1, board.width),
                          MIN(2 * reach.height + 1, board.height) };
}

/* Chooses the blocks of cells that have texels along one axis. Returns where `centre` is among
 * them. If `whole`, all the blocks have. */
static double choose_texels(struct trail_axis *axis, bool torus, int block, int reach, bool whole,
                            double centre)
{
    int blocks = MAX(axis->board_cells / block, 1), first = (int)floor(centre / block) - reach;
    axis->texels = whole ? blocks : MIN(2 * reach + 1, blocks);
    if (!torus || axis->texels == blocks)
        first = CLAMP(first, 0, blocks - axis->texels);
    axis->first_cell = wrap(first * block, axis->board_cells);
    return centre / block - first;
}

/* A torus that is smaller than the frame is shown once, between margins. */
static struct zoom_axis find_margins(bool torus, int frame_pixels, double board_pixels)
{
    int margin = torus ? (int)lround(MAX(frame_pixels - board_pixels, 0) / 2) : 0;
    return (struct zoom_axis){ .from = margin, .to = frame_pixels - margin };
}

struct honeycomb honeycomb_around(double column, double row, double pitch, struct size frame)
{
    return (struct honeycomb){
        .top = (float)(row - frame.height / (2 * pitch * HEXAGON_ROW_PITCH)),
        .rows_per_pixel = (float)(1 / (pitch * HEXAGON_ROW_PITCH)),
        .left = (float)(column - frame.width / (2 * pitch) + (0.5 - row) / 2),
    };
}

struct honeycomb honeycomb_aim(const struct life_framing *framing, struct size board,
                               const struct life_camera *camera, struct trail_zoom_pass *pass)
{
    bool torus = framing->torus;
    int block = life_camera_block(camera);
    double pitch = MAX(block * camera->cell_pixels, 1);
    struct trail_layout *layout = &pass->trail.layout;
    *layout = (struct trail_layout){ .x = { .board_cells = board.width },
                                     .y = { .board_cells = board.height },
                                     .span = (int64_t)block * SPAN_ONE };

    /* A board that the framing shows whole stays so, and keeps the trails that are out of view. */
    struct size reach = texels_in_reach(framing, pitch);
    struct size usual = texels_in_reach(framing, MAX(framing->cell_pixels, 1));
    double column = choose_texels(&layout->x, torus, block, reach.width,
                                  2 * usual.width + 1 >= board.width, camera->x);
    double row = choose_texels(&layout->y, torus, block, reach.height,
                               2 * usual.height + 1 >= board.height, camera->y);

    struct board_point extent = honeycomb_extent(board, torus);
    pass->x = find_margins(torus, framing->width, extent.x * camera->cell_pixels);
    pass->y = find_margins(torus, framing->height, extent.y * camera->cell_pixels);
    pass->pitch = (float)pitch;
    pass->texels_per_pixel = (float)(1 / pitch);
    struct honeycomb honeycomb =
        honeycomb_around(column, row, pitch, (struct size){ framing->width, framing->height });
    honeycomb.repeats = torus;
    return honeycomb;
}

void honeycomb_draw_flat(const struct trail_zoom_pass *view, const struct honeycomb *honeycomb,
                         const struct frame *frame)
{
    struct hexagons_pass paint = { .glow.view = *view, .honeycomb = *honeycomb, .flat_reach = 1 };
    if (view->pitch >= GAP_FROM_PIXELS) {
        float radius = 0.5F - MAX(1 / view->pitch, 0.1F) / 2;
        paint.glow.sharpness = view->pitch;
        paint.flat_reach = radius * radius * view->pitch + 0.5F;
    }
    KERNEL_DRAW(hexagons, &paint, frame);
}
