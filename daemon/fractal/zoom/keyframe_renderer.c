#include "daemon/fractal/zoom/keyframe_renderer.h"

#include <math.h>

#include "common/clock.h"
#include "daemon/fractal/iteration_probe.h"

enum {
    DEFAULT_ITERATIONS_MAX = 50000, /* for a place that names no limit */
    VIEW_ITERATIONS_MAX = 1 << 19,  /* for a visitor's view, unless its place names more */
    VIEW_ITERATIONS_MIN = 4000,     /* that a probe of such a view may always try */
    VIEW_ORBIT_DOUBLINGS = 16,      /* that such a view's reference orbit has digits to spare for */
    ORBIT_BYTES_AN_ITERATION = 128, /* a point and its share of the BLA table, rounded up */
};

#define SPEED_MIN 0.1 /* a slower zoom gets no more time for a key frame, since it may speed up */

/* The estimate of a key frame's time rises at once, and falls by at most this factor a key frame.
 */
#define COST_DECAY 0.6

/* The most that a stretch grows in a doubling. Any faster, and the corners of a frame would leave
 * its key frames. */
#define STRETCH_RATE_MAX 0.4

#define DEEP_COST 9.0 /* of a sample that needs a reference orbit, beside one that does not */

/* For a formula that cannot go deep. Doubles still tell the samples of an 8K frame apart here. */
#define DOUBLE_SPAN_LOG2_MIN (-35.0)

void render_texture_finish(struct render_texture *target)
{
    texture_destroy(target->texture);
    *target = (struct render_texture){ 0 };
}

static bool provide_texture(struct render_texture *target, struct queue *queue, struct size size)
{
    if (size.width > target->capacity.width || size.height > target->capacity.height) {
        render_texture_finish(target);
        target->texture = texture_create(queue, size.width, size.height);
        if (target->texture)
            target->capacity = size;
    }
    return target->texture != NULL;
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

static void zoom_load(struct zoom *zoom, const struct tour_config *tour, size_t place)
{
    struct error ignored;
    struct fractal_request *request = &zoom->request;
    zoom_finish(zoom);
    zoom->loaded = true;
    zoom->place = place;
    if (tour_request(tour, place, request, &ignored) < 0)
        return;
    zoom->iterations_max = request->iterations
                               ? (uint32_t)CLAMP(request->iterations, DEFAULT_ITERATIONS_MAX / 10,
                                                 DEEP_ORBIT_LENGTH_MAX)
                               : DEFAULT_ITERATIONS_MAX;
    request->iterations = 0;
    zoom->last_span = request->span;
    zoom->key_count = 1;
}

static void record_formula(const struct fractal_request *request, char text[FORMULA_TEXT_SIZE])
{
    static const char *const view_keys[] = { "center",     "span",    "size",
                                             "iterations", "palette", "samples" };
    json_t *keys = fractal_request_describe(request, 0);
    for (size_t i = 0; i < COUNT_OF(view_keys); i++)
        json_object_del(keys, view_keys[i]);
    size_t length = json_dumpb(keys, text, FORMULA_TEXT_SIZE, JSON_COMPACT);
    text[length < FORMULA_TEXT_SIZE ? length : 0] = '\0';
    json_decref(keys);
}

static void enter_place(struct keyframe_renderer *renderer, size_t place)
{
    struct zoom *zoom = &renderer->zoom;
    if (zoom->loaded && zoom->place == place)
        return;
    zoom_load(zoom, &renderer->tour, place);
    if (zoom->key_count == 0)
        return;
    struct fractal_request *request = &zoom->request;
    request->size = renderer->size;
    double whole_log2 = log2(fractal_request_whole_span(request));
    double last_log2 = length_log2(zoom->last_span);
    double doublings = MAX(MIN(whole_log2, renderer->start_log2) - last_log2, 0);
    zoom->key_count += (int)ceil(KEYS_PER_DOUBLING * doublings);
    renderer->scale_max = keyframe_scale_max(renderer->size);

    struct viewpoint *last = &zoom->viewpoint;
    last->place = place;
    last->limits = limits_of(request);
    record_formula(request, last->formula);
    view_init(&last->view, &request->center, zoom->last_span);
    last->view.orientation = (struct orientation){ request->rotate, request->stretch,
                                                   request->stretch_angle, request->flip };
    double even_rate = request->stretch / MAX(whole_log2 - last_log2, 1);
    last->stretch_rate = CLAMP(even_rate, -STRETCH_RATE_MAX, STRETCH_RATE_MAX);
}

size_t keyframe_orbit_bytes(const struct tour_config *tour)
{
    if (tour_explores(tour))
        return (size_t)EXPLORER_ITERATIONS_MAX * ORBIT_BYTES_AN_ITERATION;
    size_t iterations = tour->locations ? 0 : DEFAULT_ITERATIONS_MAX;
    struct zoom zoom = { 0 };
    for (size_t place = 0; place < json_array_size(tour->locations); place++) {
        zoom_load(&zoom, tour, place);
        iterations = MAX(iterations, zoom.iterations_max);
    }
    zoom_finish(&zoom);
    return iterations * ORBIT_BYTES_AN_ITERATION;
}

size_t keyframe_view_orbit_bytes(const struct tour_config *tour)
{
    size_t places_bytes = keyframe_orbit_bytes(tour);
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

/* One reference orbit serves all the key frames of a place, so it has the digits for the finest. */
static bool provide_reference(struct keyframe_renderer *renderer, struct fractal *fractal)
{
    struct zoom *zoom = &renderer->zoom;
    double pitch_log2 = length_log2(zoom->last_span) -
                        log2(2 * KEY_SCALE_SHARP * renderer->size.height) -
                        fabs(zoom->viewpoint.view.orientation.stretch);
    if (!zoom->reference)
        zoom->reference =
            reference_orbit_create(&zoom->request, fractal, pitch_log2, zoom->iterations_max);
    return zoom->reference != NULL;
}

static bool choose_iterations(struct keyframe_renderer *renderer, struct fractal *fractal,
                              uint32_t ceiling)
{
    bool deep = precision_is_deep(fractal->precision);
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
    double progress = deep ? 0 : 1;
    while (progress >= 0 && progress < 1 && !renderer->is_cancelled(renderer))
        progress = reference_orbit_advance(reference, fractal);
    return probe.done && progress == 1 && !renderer->is_cancelled(renderer);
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

/* A key frame is opaque one step after its own span, so the last is a step wider than the place. */
static struct view key_view(const struct zoom *zoom, int key)
{
    struct view view = zoom->viewpoint.view;
    double doublings = (double)(zoom->key_count - key) / KEYS_PER_DOUBLING;
    view.span_log2 += doublings;
    view.orientation.stretch -= doublings * zoom->viewpoint.stretch_rate;
    return view;
}

static bool resolve_key(struct keyframe_renderer *renderer, struct keyframe_quality quality,
                        struct fractal *fractal)
{
    renderer->zoom.request.samples = quality.samples;
    renderer->zoom.request.size = keyframe_size(renderer->size, quality.scale);
    return resolve(renderer, fractal);
}

static struct keyframe_quality affordable_quality(const struct keyframe_renderer *renderer,
                                                  double speed)
{
    double keys_a_second = KEYS_PER_DOUBLING * MAX(speed, SPEED_MIN);
    return keyframe_quality_for(renderer->frame_seconds * keys_a_second, renderer->scale_max);
}

/* Renders the zoom's request. The quality is lowered if there is no memory for it. */
static bool render_key(struct keyframe_renderer *renderer, struct keyframe_quality quality,
                       struct render_texture *target, struct viewpoint *shown, double *seconds)
{
    while (
        !provide_texture(target, renderer->queue, keyframe_size(renderer->size, quality.scale))) {
        if (quality.scale <= KEY_SCALE_MIN)
            return false;
        quality.scale = renderer->scale_max = MAX(quality.scale / M_SQRT2, KEY_SCALE_MIN);
    }
    struct fractal fractal;
    if (!resolve_key(renderer, quality, &fractal) ||
        !choose_iterations(renderer, &fractal, renderer->zoom.iterations_max) ||
        !render_pixels(renderer, &fractal, target->texture, seconds))
        return false;
    *seconds /= keyframe_quality_cost(quality);
    shown->iterations = fractal.iterations;
    shown->dark_count = fractal.dark_count;
    shown->scale = quality.scale;
    return true;
}

/* Nothing tells how long a place's first key frame takes, so it is rendered coarsely, and then
 * twice as finely for as long as there proves to be time. That takes a third longer than the last
 * try. */
static bool render_first_key(struct keyframe_renderer *renderer, double speed,
                             struct render_texture *target, struct viewpoint *shown)
{
    struct keyframe_quality quality = { KEY_SCALE_MIN, 1 };
    while (render_key(renderer, quality, target, shown, &renderer->frame_seconds)) {
        double affordable = affordable_quality(renderer, speed).scale;
        if (affordable < MIN(M_SQRT2 * shown->scale, renderer->scale_max) ||
            shown->scale == renderer->scale_max)
            return true;
        quality.scale = MIN(2 * shown->scale, affordable);
    }
    return false;
}

static bool render_later_key(struct keyframe_renderer *renderer, double speed,
                             struct render_texture *target, struct viewpoint *shown)
{
    struct fractal fractal;
    if (resolve_key(renderer, affordable_quality(renderer, speed), &fractal) &&
        precision_is_deep(fractal.precision) && !renderer->zoom.reference)
        renderer->frame_seconds *= DEEP_COST;
    double seconds;
    if (!render_key(renderer, affordable_quality(renderer, speed), target, shown, &seconds))
        return false;
    renderer->frame_seconds = MAX(seconds, COST_DECAY * renderer->frame_seconds);
    return true;
}

bool keyframe_render(struct keyframe_renderer *renderer, size_t place, int key, double speed,
                     struct render_texture *target, struct viewpoint *shown)
{
    struct zoom *zoom = &renderer->zoom;
    enter_place(renderer, place);
    if (key >= zoom->key_count)
        return false;
    *shown = zoom->viewpoint;
    shown->view = key_view(zoom, key);
    view_apply(&shown->view, &zoom->request);
    return key == 0 || renderer->frame_seconds == 0
               ? render_first_key(renderer, speed, target, shown)
               : render_later_key(renderer, speed, target, shown);
}

/* Makes the zoom one into the view's centre. It keeps its reference orbit if that will serve. */
static bool aim_at(struct zoom *zoom, const struct view *view)
{
    view_apply(view, &zoom->request);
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
                          struct render_texture *target)
{
    struct zoom *zoom = &renderer->zoom;
    if (!size_equal(target->capacity, request->frame))
        render_texture_finish(target);
    if (!provide_texture(target, renderer->queue, request->frame))
        return false;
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
    request->iterations = fractal.iterations;
    request->dark_count = fractal.dark_count;
    return render_pixels(renderer, &fractal, target->texture, &request->seconds);
}

bool keyframe_renderer_init(struct keyframe_renderer *renderer, struct backend *backend,
                            struct queue *queue, const struct tour_config *config,
                            bool (*is_cancelled)(const struct keyframe_renderer *renderer))
{
    *renderer = (struct keyframe_renderer){
        .backend = backend,
        .colormap = colormap_create(queue),
        .tour = *config,
        .size = config->size,
        .start_log2 = INFINITY,
        .is_cancelled = is_cancelled,
    };
    json_incref(config->locations);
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
    json_decref(renderer->tour.locations);
    colormap_destroy(renderer->colormap);
}
