#include "daemon/fractal/zoom/keyframe_renderer.h"

#include <math.h>

#include "common/clock.h"
#include "daemon/fractal/iteration_probe.h"

enum {
    KEY_PIXELS_MAX = 1 << 24,
    DEFAULT_ITERATIONS_MAX = 50000, /* for a place that names no limit */
    VIEW_ITERATIONS_MAX = 1 << 19,  /* for a visitor's view, unless its place names more */
    VIEW_ITERATIONS_MIN = 4000,     /* that a probe of such a view may always try */
    VIEW_ORBIT_DOUBLINGS = 16,      /* that such a view's reference orbit has digits to spare for */
    ORBIT_BYTES_AN_ITERATION = 128, /* a point and its share of the BLA table, rounded up */
};

/* Rendering a key frame should take this share of the time for which it is in view. */
#define TIME_SHARE 0.4

/* A key frame is enlarged up to twice, so a fineness of 2 keeps it sharp. More is supersampled. */
#define FINENESS_MIN 0.7
#define FINENESS_SHARP 2.0
#define FINENESS_MAX 4.0

#define DEEP_COST 9.0 /* of a sample that needs a reference orbit, beside one that does not */

/* For a formula that cannot go deep. Doubles still tell the samples of an 8K frame apart here. */
#define DOUBLE_SPAN_LOG2_MIN (-35.0)

static double scale_max(struct size size)
{
    double fitting = sqrt(KEY_PIXELS_MAX / ((double)size.width * size.height));
    return CLAMP(fitting, 1, FINENESS_SHARP);
}

static struct size scaled_size(struct size size, double scale)
{
    return (struct size){ (int)ceil(size.width * scale), (int)ceil(size.height * scale) };
}

struct size keyframe_size_max(struct size frame)
{
    return scaled_size(frame, scale_max(frame));
}

static void zoom_finish(struct zoom *zoom)
{
    reference_orbit_destroy(zoom->reference);
    if (zoom->loaded)
        fractal_request_finish(&zoom->request);
    *zoom = (struct zoom){ 0 };
}

static struct camera_limits limits_of(const struct fractal_request *request)
{
    struct error ignored;
    struct fractal fractal;
    struct fractal_request deepest = *request;
    deepest.span = (struct length){ 1, (int)VIEW_SPAN_LOG2_MIN };
    bool deep = fractal_request_resolve(&deepest, true, false, &fractal, &ignored) == 0;
    return (struct camera_limits){ request->formula->center, fractal_request_whole_span(request),
                                   deep ? VIEW_SPAN_LOG2_MIN : DOUBLE_SPAN_LOG2_MIN };
}

/* A key frame is wholly in view at half its span, so the last one has twice the place's span. */
static void zoom_load(struct zoom *zoom, const json_t *locations, size_t place)
{
    struct error ignored;
    struct fractal_request *request = &zoom->request;
    zoom_finish(zoom);
    zoom->loaded = true;
    zoom->place = place;
    if (tour_place(locations, place, request, &ignored) < 0)
        return;
    zoom->iterations_max =
        request->iterations
            ? (uint32_t)CLAMP(request->iterations, DEFAULT_ITERATIONS_MAX / 10, DEEP_ITERATIONS_MAX)
            : DEFAULT_ITERATIONS_MAX;
    request->iterations = 0;
    zoom->last_span = request->span;
    double doublings = log2(fractal_request_whole_span(request)) - length_log2(zoom->last_span);
    zoom->key_count = 1 + (int)MAX(ceil(doublings), 0);
}

static void enter_place(struct keyframe_renderer *renderer, size_t place)
{
    struct zoom *zoom = &renderer->zoom;
    if (zoom->loaded && zoom->place == place)
        return;
    zoom_load(zoom, renderer->locations, place);
    if (zoom->key_count == 0)
        return;
    zoom->viewpoint.place = place;
    zoom->viewpoint.limits = limits_of(&zoom->request);
    view_init(&zoom->viewpoint.view, &zoom->request.center, zoom->last_span);
}

size_t keyframe_orbit_bytes(const json_t *locations)
{
    size_t iterations = locations ? 0 : DEFAULT_ITERATIONS_MAX;
    struct zoom zoom = { 0 };
    for (size_t place = 0; place < json_array_size(locations); place++) {
        zoom_load(&zoom, locations, place);
        iterations = MAX(iterations, zoom.iterations_max);
    }
    zoom_finish(&zoom);
    return iterations * ORBIT_BYTES_AN_ITERATION;
}

size_t keyframe_view_orbit_bytes(const json_t *locations)
{
    size_t places_bytes = keyframe_orbit_bytes(locations);
    return MAX(places_bytes, (size_t)VIEW_ITERATIONS_MAX * ORBIT_BYTES_AN_ITERATION);
}

/* Returns false where the place's formula has run out of precision. */
static bool resolve(struct keyframe_renderer *renderer, struct fractal *fractal)
{
    struct error ignored;
    return fractal_request_resolve(&renderer->zoom.request, true,
                                   backend_prefers_single(renderer->backend), fractal,
                                   &ignored) == 0;
}

static bool resolve_key(struct keyframe_renderer *renderer, int key, struct fractal *fractal)
{
    struct zoom *zoom = &renderer->zoom;
    struct fractal_request *request = &zoom->request;
    double fineness = renderer->fineness, most = scale_max(renderer->size);
    request->samples = fineness > M_SQRT2 * most ? 2 : 1;
    request->size = scaled_size(renderer->size, MIN(fineness / (double)request->samples, most));
    request->span = length_doubled(zoom->last_span, zoom->key_count - key);
    return resolve(renderer, fractal);
}

/* One reference orbit serves all the key frames of a place, so it has the digits for the finest. */
static bool provide_reference(struct keyframe_renderer *renderer, struct fractal *fractal)
{
    struct zoom *zoom = &renderer->zoom;
    double pitch_log2 = length_log2(zoom->last_span) - log2(FINENESS_MAX * renderer->size.height);
    if (!zoom->reference)
        zoom->reference =
            reference_orbit_create(renderer->queue, fractal_request_center(&zoom->request),
                                   pitch_log2, fractal->radius, zoom->iterations_max);
    fractal->orbit = zoom->reference ? reference_orbit_points(zoom->reference) : NULL;
    return zoom->reference != NULL;
}

static bool choose_iterations(struct keyframe_renderer *renderer, struct fractal *fractal,
                              uint32_t ceiling)
{
    bool deep = fractal->precision == PRECISION_DEEP;
    if (deep && !provide_reference(renderer, fractal))
        return false;
    struct reference_orbit *reference = deep ? renderer->zoom.reference : NULL;
    struct iteration_probe probe;
    iteration_probe_init(&probe, renderer->queue, fractal, reference);
    probe.ceiling = MIN(probe.ceiling, ceiling);
    while (!probe.done && !renderer->is_cancelled(renderer) && iteration_probe_advance(&probe))
        continue;
    iteration_probe_finish(&probe);
    fractal->iterations = probe.iterations;
    fractal->dark_count = probe.lowest_count;
    while (deep && !renderer->is_cancelled(renderer) &&
           reference_orbit_advance(reference, probe.iterations) < 1)
        continue;
    return probe.done && !renderer->is_cancelled(renderer);
}

/* Time goes with the square of the fineness. It rises by a bounded step, and falls at once. */
static void adapt_fineness(struct keyframe_renderer *renderer, double load)
{
    double fineness = CLAMP(renderer->fineness / sqrt(MAX(load, 0.6)), FINENESS_MIN, FINENESS_MAX);
    renderer->load = load * pow(fineness / renderer->fineness, 2);
    renderer->fineness = fineness;
}

static bool render_pixels(struct keyframe_renderer *renderer, const struct fractal *fractal,
                          struct texture *texture, double *seconds)
{
    int64_t start_ns = monotonic_ns();
    struct escape *escape = escape_create_on(renderer->queue, fractal, renderer->colormap, texture);
    bool done = false;
    while (escape && !done && !renderer->is_cancelled(renderer))
        done = escape_advance(escape) == 1;
    queue_wait(renderer->queue);
    escape_destroy(escape);
    *seconds = seconds_since(start_ns);
    return done;
}

bool keyframe_render(struct keyframe_renderer *renderer, size_t place, int key, double speed,
                     struct texture *texture, struct viewpoint *shown)
{
    struct zoom *zoom = &renderer->zoom;
    enter_place(renderer, place);
    if (renderer->fineness == 0)
        renderer->fineness = 1;
    struct fractal fractal;
    if (key >= zoom->key_count || !resolve_key(renderer, key, &fractal))
        return false;
    if (fractal.precision == PRECISION_DEEP && !zoom->reference && renderer->load * DEEP_COST > 1) {
        adapt_fineness(renderer, renderer->load * DEEP_COST);
        resolve_key(renderer, key, &fractal);
    }
    double seconds;
    if (!choose_iterations(renderer, &fractal, zoom->iterations_max) ||
        !render_pixels(renderer, &fractal, texture, &seconds))
        return false;
    adapt_fineness(renderer, seconds * speed / TIME_SHARE);
    *shown = zoom->viewpoint;
    shown->view.span_log2 = length_log2(zoom->request.span);
    shown->iterations = fractal.iterations;
    return true;
}

/* Makes the zoom one into the view's centre. It keeps its reference orbit if that will serve. */
static bool aim_at(struct zoom *zoom, const struct view *view)
{
    zoom->request.span = view_span(view);
    if (zoom->reference && view_same_center(view, &zoom->viewpoint.view) &&
        view->span_log2 >= length_log2(zoom->last_span))
        return true;
    reference_orbit_destroy(zoom->reference);
    zoom->reference = NULL;
    zoom->viewpoint.view = *view;
    zoom->last_span = length_doubled(zoom->request.span, -VIEW_ORBIT_DOUBLINGS);
    return view_get_center(view, &zoom->request.center);
}

bool keyframe_render_view(struct keyframe_renderer *renderer, struct view_request *request,
                          struct texture *texture)
{
    struct zoom *zoom = &renderer->zoom;
    renderer->size = request->frame;
    enter_place(renderer, request->place);
    zoom->iterations_max = MAX(zoom->iterations_max, VIEW_ITERATIONS_MAX);
    zoom->request.size = request->size;
    zoom->request.samples = request->samples;
    struct fractal fractal;
    if (zoom->key_count == 0 || !aim_at(zoom, &request->view) || !resolve(renderer, &fractal) ||
        !choose_iterations(
            renderer, &fractal,
            CLAMP(request->iterations_max, VIEW_ITERATIONS_MIN, zoom->iterations_max)))
        return false;
    fractal.pitch.re = fractal.pitch.im *= request->spans;
    request->iterations_needed = fractal.dark_count > 0 ? fractal.iterations : 0;
    return render_pixels(renderer, &fractal, texture, &request->seconds);
}

bool keyframe_renderer_init(struct keyframe_renderer *renderer, struct backend *backend,
                            struct queue *queue, const struct tour_config *config,
                            bool (*is_cancelled)(const struct keyframe_renderer *renderer))
{
    *renderer = (struct keyframe_renderer){
        .backend = backend,
        .colormap = colormap_create(queue),
        .locations = json_incref(config->locations),
        .size = config->size,
        .is_cancelled = is_cancelled,
    };
    queue_wait(queue);
    return renderer->colormap != NULL;
}

bool keyframe_renderer_prepare(struct keyframe_renderer *renderer, const struct palette *palette)
{
    if (!renderer->queue)
        renderer->queue = queue_create(renderer->backend, QUEUE_JOBS);
    if (!renderer->queue)
        return false;
    if (!palette_equal(palette, &renderer->palette))
        palette_load(renderer->queue, palette, renderer->colormap);
    renderer->palette = *palette;
    return true;
}

void keyframe_renderer_finish(struct keyframe_renderer *renderer)
{
    zoom_finish(&renderer->zoom);
    queue_destroy(renderer->queue);
    json_decref(renderer->locations);
    colormap_destroy(renderer->colormap);
}
