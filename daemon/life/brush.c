#include "daemon/life/brush.h"

#include <math.h>
#include <stdlib.h>

#include "gpu/life/honeycomb.h"

enum { STROKES_PER_FRAME = 4 * FINGERS_MAX };

/* A thin line dies at once under most rules, whereas a band of random cells lives on. The brush is
 * therefore as wide as a fingertip, and wider if the cells are so large that it would hold few. */
#define RADIUS_SHARE 0.023 /* of the frame's shorter side */
#define RADIUS_SHARE_MAX 0.04
#define RADIUS_CELLS_MIN 3.1
#define DENSITY 0.375 /* about the liveliest under Conway's rule */

/* Keeps a place that is exactly on the edge of a cell from being rounded into the one before. */
#define EDGE_CELLS 1e-6

/* The cell at a place along one axis of the frame. The frame's far edge belongs to its last pixel.
 */
static int cell_at(double place, int pixels, double centre, double cell_pixels)
{
    double pixel = MIN(place * pixels, pixels - 0.01);
    return (int)floor(centre + (pixel - pixels / 2.0) / cell_pixels + EDGE_CELLS);
}

/* Finds the cells that are shown along one axis. A board that is smaller than the frame is shown
 * once, between margins. */
static void find_shown(int pixels, int cells, double centre, double cell_pixels, int *first,
                       int *count)
{
    double half = MIN(pixels / cell_pixels, cells) / 2;
    *first = (int)floor(centre - half + EDGE_CELLS);
    *count = (int)ceil(centre + half - EDGE_CELLS) - *first;
}

/* Once half of the room is used, a finger's waiting stroke is stretched to its new place, unless it
 * is long already. The rest of the room then lasts for a long time. */
static void queue_stroke(struct brush *brush, const struct life_stroke *stroke)
{
    bool full = brush->count == BRUSH_STROKES_MAX;
    for (int i = brush->count - 1; brush->count >= BRUSH_STROKES_MAX / 2 && i >= 0; i--) {
        struct life_stroke *earlier = &brush->strokes[i];
        double length = hypot(earlier->x - earlier->from_x, earlier->y - earlier->from_y);
        if (earlier->x == stroke->from_x && earlier->y == stroke->from_y &&
            (full || length < 8 * stroke->radius)) {
            earlier->x = stroke->x;
            earlier->y = stroke->y;
            return;
        }
    }
    if (!full)
        brush->strokes[brush->count++] = *stroke;
}

bool brush_reaches(const struct life_camera *camera)
{
    return camera->cell_pixels >= 0.5 && MAX(fabs(camera->x), fabs(camera->y)) < 0x1p29;
}

static void place_on_squares(struct life_stroke *stroke, const struct finger *finger,
                             const struct life_camera *camera, struct size frame, struct size board)
{
    double cell = camera->cell_pixels;
    stroke->from_x = cell_at(finger->from_x, frame.width, camera->x, cell);
    stroke->from_y = cell_at(finger->from_y, frame.height, camera->y, cell);
    stroke->x = cell_at(finger->x, frame.width, camera->x, cell);
    stroke->y = cell_at(finger->y, frame.height, camera->y, cell);
    struct rectangle *bounds = &stroke->bounds;
    find_shown(frame.width, board.width, camera->x, cell, &bounds->x, &bounds->width);
    find_shown(frame.height, board.height, camera->y, cell, &bounds->y, &bounds->height);
}

static void hexagon_at(const struct life_camera *camera, struct size frame, double x, double y,
                       int *column, int *row)
{
    honeycomb_cell_at(honeycomb_point_at(camera, (x - 0.5) * frame.width, (y - 0.5) * frame.height),
                      column, row);
}

/* A board with dead edges is its own bound. What is shown of a torus leans, so the bounds are those
 * of the rows that the stroke's line crosses. */
static void place_on_hexagons(struct life_stroke *stroke, const struct finger *finger,
                              const struct life_camera *camera,
                              const struct board_camera_limits *limits)
{
    struct size frame = limits->frame, board = limits->board;
    hexagon_at(camera, frame, finger->from_x, finger->from_y, &stroke->from_x, &stroke->from_y);
    hexagon_at(camera, frame, finger->x, finger->y, &stroke->x, &stroke->y);
    struct rectangle *bounds = &stroke->bounds;
    *bounds = (struct rectangle){ 0, 0, board.width, board.height };
    if (!limits->torus && limits->unbounded_cell_min == 0)
        return;
    double cell = camera->cell_pixels, top = MIN(stroke->from_y, stroke->y) + 0.5;
    find_shown(frame.width, board.width, camera->x + (top - camera->y) / 2, cell, &bounds->x,
               &bounds->width);
    bounds->width += (abs(stroke->y - stroke->from_y) + 1) / 2;
    find_shown(frame.height, board.height, camera->y, cell * HEXAGON_ROW_PITCH, &bounds->y,
               &bounds->height);
}

double brush_add(struct brush *brush, const struct finger *finger, const struct life_camera *camera,
                 const struct board_camera_limits *limits)
{
    struct size frame = limits->frame;
    double cell = camera->cell_pixels, side_cells = MIN(frame.width, frame.height) / cell;
    brush->landings += finger->landed;
    struct life_stroke stroke = {
        .radius = CLAMP(RADIUS_CELLS_MIN, RADIUS_SHARE * side_cells, RADIUS_SHARE_MAX * side_cells),
        .seed = brush->landings,
        .density = DENSITY,
        .hexagonal = limits->hexagonal,
    };
    if (limits->hexagonal)
        place_on_hexagons(&stroke, finger, camera, limits);
    else
        place_on_squares(&stroke, finger, camera, frame, limits->board);
    double length = hypot(stroke.x - stroke.from_x, stroke.y - stroke.from_y);
    if (length == 0 && !finger->landed)
        return 0;
    queue_stroke(brush, &stroke);

    double width = MAX(2 * stroke.radius, 1);
    double born = (length + (finger->landed ? width : 0)) * (1.5 + DENSITY * (width - 1));
    return born * cell * cell / frame.width / frame.height;
}

void brush_draw(struct queue *queue, struct brush *brush, struct life *life, struct life_view *view)
{
    /* The newest come first, so that a backlog never delays what is under a finger now. */
    for (int drawn = 0; drawn < STROKES_PER_FRAME && brush->count > 0; drawn++)
        life_draw_stroke(queue, life, view, &brush->strokes[--brush->count]);
}
