/* The views on the way from the whole set into a place. A view is named by `left`: the doublings
 * that are left before the place. */
#pragma once

#include "daemon/fractal/fractal_request.h"

struct zoom_path {
    struct fractal_request request; /* of the place, at the frame's size */
    double doublings;
    double stretched_doublings; /* at the end, that have the place's whole stretch */
    double stretch_rate;        /* by which the stretch grows in each doubling before those */
    uint32_t iterations;        /* of every view; or 0, for each to have a limit of its own */
    uint32_t iterations_max;    /* for such a limit */
};

/* Completes a path whose request has been read. It starts at a span of 2^start_log2, or at the
 * whole set if that is smaller. A stretch is complete after `stretching` doublings, or at the end.
 */
void zoom_path_lay_out(struct zoom_path *path, struct size frame, double start_log2,
                       double stretching);

/* Resolves the picture of a view, at `scale` times the frame's size. */
int zoom_path_view(const struct zoom_path *path, int left, double scale, bool prefer_single,
                   struct fractal *fractal, struct error *err);

/* Maps an offset in one view to the same point's offset in another, both with y upwards. */
struct matrix zoom_path_transform(const struct zoom_path *path, double from_left, double to_left);
