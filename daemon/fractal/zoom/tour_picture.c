#include "daemon/fractal/zoom/tour_picture.h"

#include <math.h>

int tour_picture_main_key(const struct tour_picture *tour)
{
    return tour->layers[1].opacity >= 0.5;
}

/* How much more the frame is stretched than one of its key frames. */
static double added_stretch(const struct tour_picture *tour, int key)
{
    const struct viewpoint *viewpoint = tour->viewpoints[key];
    return viewpoint ? viewpoint->stretch_rate * log2(tour->layers[key].zoom) : 0;
}

bool tour_picture_viewpoint(const struct tour_picture *tour, struct viewpoint *viewpoint)
{
    int key = tour_picture_main_key(tour);
    if (!tour->viewpoints[key])
        return false;
    *viewpoint = *tour->viewpoints[key];
    viewpoint->view.span_log2 -= log2(tour->layers[key].zoom);
    viewpoint->view.orientation.stretch += added_stretch(tour, key);

    const struct viewpoint *lower = tour->viewpoints[0], *upper = tour->viewpoints[1];
    if (lower && upper && lower->place == upper->place)
        viewpoint->iterations = MAX(lower->iterations, upper->iterations);
    return true;
}

double tour_picture_sharpness(const struct tour_picture *tour)
{
    double least = INFINITY;
    for (int key = 0; key < 2; key++) {
        double enlargement = tour->layers[key].zoom * exp2(fabs(added_stretch(tour, key)));
        if (tour->viewpoints[key])
            least = MIN(least, tour->viewpoints[key]->scale / enlargement);
    }
    return least;
}

bool tour_picture_is_stretching(const struct tour_picture *tour)
{
    return added_stretch(tour, 0) != 0 || added_stretch(tour, 1) != 0;
}

void tour_picture_draw(const struct tour_picture *tour, const struct frame *frame)
{
    const struct layer *layers = tour->layers;
    if (!tour_picture_is_stretching(tour)) {
        layers_draw(layers, layers[0].texture == layers[1].texture ? 1 : 2, frame);
        return;
    }
    struct matrix transforms[2];
    for (int key = 0; key < 2; key++) {
        const struct viewpoint *viewpoint = tour->viewpoints[key];
        struct orientation own =
            viewpoint ? viewpoint->view.orientation : (struct orientation){ 0 };
        transforms[key] = orientation_matrix((struct orientation){
            .stretch = added_stretch(tour, key),
            .stretch_angle = own.flip ? -own.stretch_angle : own.stretch_angle,
        });
    }
    warp_draw(layers, transforms, frame);
}
