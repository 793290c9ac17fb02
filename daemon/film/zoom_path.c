#include "daemon/film/zoom_path.h"

#include <math.h>

#include "daemon/fractal/framing.h"

void zoom_path_lay_out(struct zoom_path *path, struct size frame, double start_log2,
                       double stretching)
{
    struct fractal_request *request = &path->request;
    fractal_request_forget_corners(request);
    request->size = frame;
    if (!params_has(request->given, "samples"))
        request->samples = 1; /* a key frame has several for each pixel as it is */
    struct fractal_request unstretched = *request;
    unstretched.stretch = 0;
    double whole_log2 = log2(framing_span(&unstretched));
    path->doublings = MAX(MIN(whole_log2, start_log2) - length_log2(request->span), 0);

    /* At a higher rate, the corners of a frame would leave its key frame. */
    double rate_max = 0.8 * MIN(frame.width, frame.height) / hypot(frame.width, frame.height);
    double depth = whole_log2 - length_log2(request->span);
    path->stretched_doublings = MAX(depth - stretching, 0);
    path->stretch_rate =
        CLAMP(request->stretch / MAX(depth - path->stretched_doublings, 1), -rate_max, rate_max);
}

static double stretch_at(const struct zoom_path *path, double left)
{
    return path->request.stretch - path->stretch_rate * MAX(left - path->stretched_doublings, 0);
}

int zoom_path_view(const struct zoom_path *path, int left, double scale, bool prefer_single,
                   struct fractal *fractal, struct error *err)
{
    struct fractal_request view = path->request;
    view.span = length_doubled(view.span, left);
    view.stretch = stretch_at(path, left);
    view.iterations = path->iterations;
    /* The width is rounded up, so that the picture covers all of the view. */
    int height = (int)ceil(scale * view.size.height);
    view.size = (struct size){ DIVIDE_UP(view.size.width * height, view.size.height), height };
    int r = fractal_request_resolve(&view, true, prefer_single, fractal, err);
    fractal->look.screen_pixel = (double)height / path->request.size.height;
    return r;
}

struct matrix zoom_path_transform(const struct zoom_path *path, double from_left, double to_left)
{
    struct matrix m = fractal_request_transform(&(struct fractal_request){
        .stretch = stretch_at(path, from_left) - stretch_at(path, to_left),
        .stretch_angle = path->request.stretch_angle - path->request.rotate,
    });
    double scale = exp2(from_left - to_left);
    return (struct matrix){ scale * m.xx, scale * m.xy, scale * m.yx, scale * m.yy };
}
