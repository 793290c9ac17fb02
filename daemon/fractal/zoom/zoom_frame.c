#include "daemon/fractal/zoom/zoom_frame.h"

#include <math.h>

static json_t *formula_keys(const struct zoom_frame *frame)
{
    if (!frame->is_julia)
        return json_loads(frame->viewpoint.formula, 0, NULL);
    return json_pack(
        "{ss so}", "kind", "julia", "c",
        json_sprintf("%.17g,%.17g", frame->julia_constant.re, frame->julia_constant.im));
}

json_t *zoom_frame_request(const struct zoom_frame *frame)
{
    const struct viewpoint *viewpoint = &frame->viewpoint;
    json_t *formula = formula_keys(frame), *keys = NULL;
    if (!formula)
        return NULL;
    struct fractal_request request;
    struct error ignored;
    if (fractal_request_init(&request, formula, &ignored) == 0 &&
        view_get_center(&viewpoint->view, &request.center)) {
        view_apply(&viewpoint->view, &request);
        request.size = frame->size;
        fractal_request_set_style(&request, &frame->style);
        keys = fractal_request_describe(&request, viewpoint->iterations);
    }
    fractal_request_finish(&request);
    json_decref(formula);
    return keys;
}

json_t *zoom_frame_status(const struct zoom_frame *frame)
{
    return json_pack("{sb sf sf sf}", "interlude", frame->is_julia, "depth",
                     -frame->viewpoint.view.span_log2 * log10(2), "speed", frame->speed,
                     "sharpness", frame->sharpness);
}
