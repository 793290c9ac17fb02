#include "daemon/fractal/zoom/keyframe_renderer.h"

#include <math.h>

#include "common/clock.h"
#include "daemon/fractal/iteration_probe.h"

enum {
    VIEW_ITERATIONS_MIN = 4000,   /* that a probe of a visitor's view may always try */
    UNTIMED_ITERATIONS = 1 << 19, /* up to which a probe may take any time */
};

#define PROBE_SECONDS_MAX 1.0 /* after which the iteration limit is raised no further */

#define SPEED_MIN 0.1 /* a slower zoom gets no more time for a key frame, since it may speed up */

/* The estimate of a key frame's time rises at once, and falls by at most this factor a key frame.
 */
#define COST_DECAY 0.6

#define DEEP_COST 9.0 /* of a sample that needs a reference orbit, beside one that does not */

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

static void enter_place(struct keyframe_renderer *renderer, size_t place)
{
    struct zoom *zoom = &renderer->zoom;
    if (zoom->loaded && zoom->place == place)
        return;
    zoom_load(zoom, &renderer->tour, place, renderer->size, renderer->start_log2);
    renderer->scale_max = keyframe_scale_max(renderer->size);
}

/* Returns false where the place's formula has run out of precision. */
static bool resolve(struct keyframe_renderer *renderer, struct fractal *fractal)
{
    struct error ignored;
    fractal_request_set_style(&renderer->zoom.request, &renderer->style);
    return fractal_request_resolve(&renderer->zoom.request, true,
                                   backend_prefers_single(renderer->backend), fractal,
                                   &ignored) == 0;
}

/* A probe that has used up its time keeps the limit that it has come to. That is never less than
 * the picture before had, so that what has been seen to escape does not turn black. */
static bool run_probe(struct keyframe_renderer *renderer, struct iteration_probe *probe)
{
    uint32_t untimed = MAX(renderer->zoom.iterations, UNTIMED_ITERATIONS);
    double seconds = 0; /* apart from those of the reference orbit */
    while (!probe->done && !renderer->is_cancelled(renderer)) {
        bool is_timed = probe->escape != NULL;
        int64_t start_ns = monotonic_ns();
        if (!iteration_probe_advance(probe))
            return false;
        seconds += is_timed ? seconds_since(start_ns) : 0;
        if (seconds > PROBE_SECONDS_MAX)
            probe->ceiling = MIN(probe->ceiling, MAX(probe->grid.iterations, untimed));
    }
    return true;
}

static bool choose_iterations(struct keyframe_renderer *renderer, struct fractal *fractal,
                              uint32_t ceiling)
{
    struct zoom *zoom = &renderer->zoom;
    bool deep = precision_is_deep(fractal->precision);
    if (deep && !zoom_provide_reference(zoom, fractal, renderer->size))
        return false;
    struct iteration_probe probe;
    iteration_probe_init(&probe, renderer->queue, fractal, deep ? zoom->reference : NULL);
    probe.ceiling = MIN(probe.ceiling, ceiling);
    double progress = !run_probe(renderer, &probe) ? -1 : deep ? 0 : 1;
    iteration_probe_finish(&probe);
    fractal->iterations = probe.iterations;
    fractal->dark_count = probe.lowest_count;
    while (progress >= 0 && progress < 1 && !renderer->is_cancelled(renderer))
        progress = reference_orbit_advance(zoom->reference, fractal);
    if (progress < 0)
        zoom_discard_reference(zoom);
    if (!probe.done || progress < 1 || renderer->is_cancelled(renderer))
        return false;
    zoom->iterations = fractal->iterations;
    zoom->has_gone_deep |= deep;
    return true;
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
        !choose_iterations(renderer, &fractal, UINT32_MAX) ||
        !render_pixels(renderer, &fractal, target->texture, seconds))
        return false;
    *seconds /= keyframe_quality_cost(quality);
    shown->iterations = fractal.iterations;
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
        precision_is_deep(fractal.precision) && !renderer->zoom.has_gone_deep)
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
    zoom_key_viewpoint(zoom, key, shown);
    view_apply(&shown->view, &zoom->request);
    return key == 0 || renderer->frame_seconds == 0
               ? render_first_key(renderer, speed, target, shown)
               : render_later_key(renderer, speed, target, shown);
}

bool keyframe_work_ahead(struct keyframe_renderer *renderer)
{
    return zoom_extend_reference(&renderer->zoom, renderer->size,
                                 backend_prefers_single(renderer->backend));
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
    zoom->request.size = request->size;
    zoom->request.samples = request->samples;
    struct fractal fractal;
    if (zoom->key_count == 0 || !zoom_aim_at(zoom, &request->view) ||
        !resolve(renderer, &fractal) ||
        !choose_iterations(renderer, &fractal, MAX(request->iterations_max, VIEW_ITERATIONS_MIN)))
        return false;
    fractal.pitch.re = fractal.pitch.im *= request->spans;
    fractal.look.screen_height = fractal.height / request->spans;
    request->iterations = fractal.iterations;
    request->has_exterior = fractal.dark_count > 0;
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

bool keyframe_renderer_prepare(struct keyframe_renderer *renderer,
                               const struct fractal_style *style)
{
    if (!renderer->queue)
        renderer->queue = queue_create(renderer->backend, QUEUE_JOBS);
    if (!renderer->queue)
        return false;
    if (!fractal_style_equal(style, &renderer->style))
        palette_load(renderer->queue, &style->palette, renderer->colormap);
    renderer->style = *style;
    return true;
}

void keyframe_renderer_finish(struct keyframe_renderer *renderer)
{
    zoom_finish(&renderer->zoom);
    queue_destroy(renderer->queue);
    json_decref(renderer->tour.locations);
    colormap_destroy(renderer->colormap);
}
