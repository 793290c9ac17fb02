#include "daemon/life/board_camera.h"

#include <math.h>

#include "gpu/life/honeycomb.h"
#include "gpu/life/window_view.h"

#define ROWS_MIN 12.0 /* of cells, across the frame's shorter side */
/* Every cell in view is counted for each frame, so the cost grows as this shrinks. */
#define CELL_PIXELS_MIN 0.25
#define GLIDE_SECONDS 1.5
#define WHEEL_SECONDS 0.07 /* the time constant with which the zoom follows the wheel */
#define WHEEL_NOTCHES_MAX 20.0

struct life_camera board_camera_position(const struct board_camera *camera,
                                         const struct board_camera_limits *limits)
{
    return camera->away ? camera->now : limits->home;
}

/* The camera zooms out until the whole board is in view. The configured size is always allowed. */
static double limit_cell(const struct board_camera_limits *limits, double cell)
{
    struct size frame = limits->frame, board = limits->board;
    struct board_point extent = limits->hexagonal
                                    ? honeycomb_extent(board, limits->torus)
                                    : (struct board_point){ board.width, board.height };
    double whole = MIN(frame.width / extent.x, frame.height / extent.y);
    double largest = MAX(MIN(frame.width, frame.height) / ROWS_MIN, limits->home.cell_pixels);
    double least =
        limits->unbounded_cell_min > 0 ? limits->unbounded_cell_min : MAX(whole, CELL_PIXELS_MIN);
    return CLAMP(cell, MIN(least, limits->home.cell_pixels), largest);
}

static double limit_centre(double centre, int cells, double cells_in_view, bool torus)
{
    double half = MIN(cells_in_view, cells) / 2;
    return torus ? centre - floor(centre / cells) * cells : CLAMP(centre, half, cells - half);
}

static struct life_camera keep_on_board(const struct board_camera_limits *limits,
                                        struct life_camera at)
{
    if (limits->unbounded_cell_min > 0)
        return life_camera_within_precision(at);
    struct size frame = limits->frame, board = limits->board;
    if (limits->hexagonal && !limits->torus)
        return honeycomb_limit_camera(at, frame, board);
    at.x = limit_centre(at.x, board.width, frame.width / at.cell_pixels, limits->torus);
    at.y = limit_centre(at.y, board.height, frame.height / at.cell_pixels, limits->torus);
    return at;
}

static void follow(struct board_camera *camera, const struct board_camera_limits *limits,
                   const struct touches *touches)
{
    struct gesture gesture = touches_gesture(touches, limits->frame);
    struct life_camera at = board_camera_position(camera, limits);
    double from = at.cell_pixels, to = limit_cell(limits, from * gesture.zoom);
    if (to == from && gesture.x == gesture.from_x && gesture.y == gesture.from_y)
        return;
    double right = limits->frame.width * ((gesture.from_x - 0.5) / from - (gesture.x - 0.5) / to);
    double down = limits->frame.height * ((gesture.from_y - 0.5) / from - (gesture.y - 0.5) / to);
    struct board_point centre = limits->hexagonal
                                    ? honeycomb_point_at(&at, right * from, down * from)
                                    : (struct board_point){ at.x + right, at.y + down };
    at.x = centre.x;
    at.y = centre.y;
    at.cell_pixels = to;
    camera->now = keep_on_board(limits, at);
    camera->away = true;
}

/* A wheel turns in steps, which are spread over a few frames. Returns this frame's notches. */
static double ease_wheel(struct board_camera *camera, const struct touches *touches, double elapsed)
{
    if (touches->wheel != 0) {
        camera->wheel =
            CLAMP(camera->wheel + touches->wheel, -WHEEL_NOTCHES_MAX, WHEEL_NOTCHES_MAX);
        camera->wheel_x = touches->wheel_x;
        camera->wheel_y = touches->wheel_y;
    }
    double before = camera->wheel;
    camera->wheel = fabs(before) < 0.01 ? 0 : before * exp(-elapsed / WHEEL_SECONDS);
    return before - camera->wheel;
}

/* On a torus, this is the shorter way round. */
static double way(double from, double to, int cells, bool torus)
{
    return torus ? remainder(to - from, cells) : to - from;
}

/* The centre moves in proportion to the width of the view, so that every cell travels across the
 * frame in a straight line. */
static void glide(struct board_camera *camera, const struct board_camera_limits *limits,
                  double elapsed)
{
    if (camera->glide_seconds == 0)
        camera->glide_start = camera->now;
    camera->glide_seconds += elapsed;
    struct life_camera start = camera->glide_start, home = limits->home;
    double share = eased(camera->glide_seconds / GLIDE_SECONDS);
    double widening = log(start.cell_pixels / home.cell_pixels);
    double along = fabs(widening) < 1e-9 ? share : expm1(share * widening) / expm1(widening);
    struct life_camera at = {
        start.x + along * way(start.x, home.x, limits->board.width, limits->torus),
        start.y + along * way(start.y, home.y, limits->board.height, limits->torus),
        start.cell_pixels * exp(-share * widening),
    };
    camera->now = keep_on_board(limits, at);
    if (camera->glide_seconds >= GLIDE_SECONDS)
        *camera = (struct board_camera){ 0 };
}

bool board_camera_step(struct board_camera *camera, const struct board_camera_limits *limits,
                       const struct touches *touches, double elapsed)
{
    struct life_camera before = board_camera_position(camera, limits);
    if (touches->playing) {
        camera->glide_seconds = 0;
        struct touches eased_touches = *touches;
        eased_touches.wheel = ease_wheel(camera, touches, elapsed);
        eased_touches.wheel_x = camera->wheel_x;
        eased_touches.wheel_y = camera->wheel_y;
        follow(camera, limits, &eased_touches);
    } else if (camera->away) {
        glide(camera, limits, elapsed);
    }
    /* A change of keys may have made the board smaller. */
    if (camera->away)
        camera->now = keep_on_board(limits, camera->now);
    struct life_camera after = board_camera_position(camera, limits);
    return after.x != before.x || after.y != before.y || after.cell_pixels != before.cell_pixels;
}
