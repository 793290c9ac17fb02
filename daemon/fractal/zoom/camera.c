#include "daemon/fractal/zoom/camera.h"

#include <math.h>

/* In spans of the whole set. */
#define SPAN_MAX 1.6
#define REACH 0.7 /* from the middle of the set to the centre of the view */

#define NEAR_DOUBLINGS 6.0
#define NEAR_SPANS 2.0

static double distance_from_set(const struct view *view, const struct camera_limits *limits,
                                struct point *away)
{
    struct point center = view_rounded_center(view);
    *away = (struct point){ center.re - limits->center.re, center.im - limits->center.im };
    return hypot(away->re, away->im);
}

void camera_move(struct view *view, const struct camera_limits *limits, struct motion motion,
                 struct size frame)
{
    double aspect = (double)frame.width / frame.height, before = view->span_log2;
    double widest = log2(SPAN_MAX * limits->whole_span / MIN(aspect, 1));
    double after =
        CLAMP(before - motion.doublings, MIN(limits->span_log2_min, before), MAX(widest, before));
    struct point away;
    double reach = MAX(distance_from_set(view, limits, &away), REACH * limits->whole_span);

    /* The centre goes to the fixed point and back, so that this point stays exact in any zoom. */
    struct point fixed = { (motion.x - 0.5) * aspect, 0.5 - motion.y };
    view_shift(view, (struct point){ -motion.right * aspect, motion.down });
    view_shift(view, fixed);
    view->span_log2 = after;
    view_shift(view, (struct point){ -fixed.re, -fixed.im });

    double distance = distance_from_set(view, limits, &away);
    if (distance > reach) {
        /* This shift is in the plane's own units and directions. */
        struct orientation orientation = view->orientation;
        view->span_log2 = 0;
        view->orientation = (struct orientation){ 0 };
        double back = reach / distance - 1;
        view_shift(view, (struct point){ away.re * back, away.im * back });
        view->span_log2 = after;
        view->orientation = orientation;
    }
}

bool camera_is_near(const struct view *view, const struct view *goal)
{
    struct point offset =
        view->span_log2 > goal->span_log2 ? view_offset(view, goal) : view_offset(goal, view);
    return fabs(view->span_log2 - goal->span_log2) <= NEAR_DOUBLINGS &&
           hypot(offset.re, offset.im) <= NEAR_SPANS;
}

void camera_glide(struct view *view, const struct view *goal, double share)
{
    double doublings = goal->span_log2 - view->span_log2;
    double along =
        doublings == 0 ? share : expm1(M_LN2 * doublings * share) / expm1(M_LN2 * doublings);
    struct point offset = view_offset(view, goal);
    view_shift(view, (struct point){ offset.re * along, offset.im * along });
    view->span_log2 += doublings * share;
}
