#include "daemon/life/follow_camera.h"

#include <math.h>

#define FILLED_SHARE 0.8 /* of the frame's width or height */
/* Time constants. */
#define GLIDE_SECONDS 0.4
#define SHRINK_SECONDS 1.5
/* A pattern may draw back this far before the camera takes notice, so oscillators leave it still.
 */
#define SLACK_SHARE 0.1
#define SLACK_CELLS 4.0
/* How often the view may widen e times in a second. */
#define WIDENING_RATE 5.0
#define OPENING_RATE 0.35

/* The size of cell with which a camera that is centred on x, y shows the extent. */
static double fitting_cell(const struct follow_limits *limits, struct extent extent, double x,
                           double y)
{
    double across = MAX(MAX(extent.right - x, x - extent.left), 0.5);
    double down = MAX(MAX(extent.bottom - y, y - extent.top), 0.5);
    if (limits->frame.hexagonal) {
        across += down / 2;
        down *= HEXAGON_ROW_PITCH;
    }
    double cell = FILLED_SHARE / 2 * MIN(limits->frame.width / across, limits->frame.height / down);
    return CLAMP(cell * limits->zoom, WINDOW_CELL_PIXELS_MIN, limits->cell_pixels_max);
}

struct life_camera follow_fit(const struct follow_limits *limits, struct extent extent)
{
    double x = extent.left / 2 + extent.right / 2, y = extent.top / 2 + extent.bottom / 2;
    return (struct life_camera){ x, y, fitting_cell(limits, extent, x, y) };
}

void follow_camera_start(struct follow_camera *camera, struct life_camera from, bool is_opening)
{
    *camera = (struct follow_camera){ .now = from, .lead = from, .is_opening = is_opening };
}

/* For a side at which the pattern has the lesser places. */
static double keep_side(double kept, double side, double slack, double share)
{
    return MIN(kept + share * MAX(side - slack - kept, 0), side);
}

static struct extent keep(struct extent kept, struct extent now, double elapsed)
{
    if (!kept.has_cells || !now.has_cells)
        return now.has_cells ? now : kept;
    double share = -expm1(-elapsed / SHRINK_SECONDS);
    double across = SLACK_SHARE * (now.right - now.left) + SLACK_CELLS;
    double down = SLACK_SHARE * (now.bottom - now.top) + SLACK_CELLS;
    return (struct extent){
        keep_side(kept.left, now.left, across, share),
        keep_side(kept.top, now.top, down, share),
        -keep_side(-kept.right, -now.right, across, share),
        -keep_side(-kept.bottom, -now.bottom, down, share),
        true,
    };
}

static double foresee_side(double side, double *earlier, double outwards, double share)
{
    *earlier += share * (side - *earlier);
    return side + outwards * MAX(outwards * (side - *earlier), 0);
}

/* Where the pattern will have spread to by the time that the camera has answered. */
static struct extent foresee(struct extent kept, struct extent *earlier, double elapsed)
{
    if (!earlier->has_cells)
        *earlier = kept;
    double share = -expm1(-elapsed / (2 * GLIDE_SECONDS));
    return (struct extent){
        foresee_side(kept.left, &earlier->left, -1, share),
        foresee_side(kept.top, &earlier->top, -1, share),
        foresee_side(kept.right, &earlier->right, 1, share),
        foresee_side(kept.bottom, &earlier->bottom, 1, share),
        true,
    };
}

/* The centre and the width of the view go the same share of their way, so that every cell travels
 * across the frame in a straight line. */
static void approach(struct life_camera *camera, struct life_camera goal, double share)
{
    camera->x += share * (goal.x - camera->x);
    camera->y += share * (goal.y - camera->y);
    camera->cell_pixels = 1 / ((1 - share) / camera->cell_pixels + share / goal.cell_pixels);
}

void follow_camera_step(struct follow_camera *camera, const struct follow_limits *limits,
                        struct extent extent, double elapsed)
{
    camera->kept = keep(camera->kept, extent, elapsed);
    if (!camera->kept.has_cells || elapsed == 0)
        return;
    struct extent wanted = foresee(camera->kept, &camera->earlier, elapsed);
    struct life_camera goal = follow_fit(limits, wanted);
    /* While the pattern is off centre, the view is wide enough to allow for that. */
    if (!camera->is_opening)
        goal.cell_pixels = fitting_cell(limits, wanted, camera->now.x, camera->now.y);

    double share = -expm1(-elapsed / GLIDE_SECONDS);
    double widening = camera->lead.cell_pixels / goal.cell_pixels - 1;
    double most = expm1(elapsed * (camera->is_opening ? OPENING_RATE : WIDENING_RATE));
    approach(&camera->lead, goal, widening * share > most ? most / widening : share);
    approach(&camera->now, camera->lead, share);
    camera->is_opening &= widening * share > most;
}
