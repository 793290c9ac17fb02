#include "daemon/film/zoom_renderer.h"

#include <stdlib.h>

#include "daemon/fractal/iteration_probe.h"

/* A key frame's size beside the frame's. Only the outermost eighth of a frame ever has fewer
 * samples than pixels, and the middle has three to twelve times as many. */
#define KEY_SCALE 1.75

#define FEATHER 0.25 /* the share of the inner key frame over which it fades out to its edge */

/* A key frame's iteration limit is a multiple of the median count of a coarse grid. The few samples
 * that need more lie in filaments, and would take longer than all the others together. */
enum {
    MEDIANS = 32,
    LAST_MEDIANS = 256, /* for the last key frame, on which the film comes to rest */
    WIDE_ITERATIONS = 1000,
    ITERATIONS_MIN = 8192, /* for a view that is some way in */
    PROBE_ITERATIONS = 4096,
    PROBE_GROWTH = 4,
    PROBE_ESCAPES_MIN = ZOOM_PROBE_SIDE * ZOOM_PROBE_SIDE / 8,
    ORBIT_LENGTH_MAX = 1 << 22,
};

static struct size key_capacity(struct size frame)
{
    int height = (int)ceil(KEY_SCALE * frame.height);
    return (struct size){ DIVIDE_UP(frame.width * height, frame.height), height };
}

int zoom_renderer_check(const struct zoom_path *path, const struct backend *backend,
                        struct error *err)
{
    struct fractal last;
    return zoom_path_view(path, 0, KEY_SCALE, backend_prefers_single(backend), &last, err);
}

size_t zoom_renderer_memory_bytes(const struct backend *backend, struct size frame)
{
    /* The Burning Ship has the largest tiles and the largest orbits. */
    struct size key = key_capacity(frame);
    struct fractal largest = { .power = 2,
                               .fold = true,
                               .radius = 2,
                               .width = key.width,
                               .height = key.height,
                               .precision = PRECISION_SINGLE,
                               .output = ESCAPE_PIXELS };
    return 2 * picture_bytes(key.width, key.height) + escape_memory_bytes(backend, &largest);
}

bool zoom_renderer_init(struct zoom_renderer *renderer, const struct scene_env *env,
                        const struct colormap *colormap)
{
    renderer->queue = env->queue;
    renderer->prefer_single = backend_prefers_single(env->backend);
    renderer->colormap = colormap;
    renderer->orbit_memory.account = env->account;
    struct size size = key_capacity(env->size);
    for (size_t i = 0; i < COUNT_OF(renderer->keys); i++)
        renderer->keys[i] =
            (struct zoom_key){ texture_create(env->queue, size.width, size.height), size, -1 };
    return renderer->keys[0].texture && renderer->keys[1].texture;
}

void zoom_renderer_set_path(struct zoom_renderer *renderer, const struct zoom_path *path)
{
    escape_destroy(renderer->escape);
    reference_orbit_destroy(renderer->reference);
    reservation_shrink(&renderer->orbit_memory, 0);
    renderer->escape = NULL;
    renderer->reference = NULL;
    renderer->stage = KEY_IDLE;
    renderer->keys[0].left = renderer->keys[1].left = -1;
    renderer->path = path;
}

void zoom_renderer_finish(struct zoom_renderer *renderer)
{
    zoom_renderer_set_path(renderer, NULL);
    for (size_t i = 0; i < COUNT_OF(renderer->keys); i++)
        texture_destroy(renderer->keys[i].texture);
}

/* Key frames */

/* One orbit serves every view, since it has the digits for the last. */
static int provide_orbit(struct zoom_renderer *renderer, struct fractal *view, struct error *err)
{
    if (!precision_is_deep(view->precision))
        return WORK_DONE;
    const struct fractal_request *request = &renderer->path->request;
    double pitch_log2 = length_log2(request->span) - fabs(request->stretch) -
                        log2(renderer->keys[0].size.height * (double)request->samples);
    if (!renderer->reference)
        renderer->reference = reference_orbit_create(request, view, pitch_log2, ORBIT_LENGTH_MAX);
    double progress = renderer->reference ? reference_orbit_advance(renderer->reference, view) : -1;
    if (progress < 0)
        return FAIL_MEMORY(err);
    int r = reservation_resize(&renderer->orbit_memory, reference_orbit_bytes(renderer->reference),
                               "the reference orbit", err);
    return r < 0 ? r : progress < 1 ? WORK_GOES_ON : WORK_DONE;
}

/* Does a slice of the probe or, given a texture, of the pixels. */
static int compute(struct zoom_renderer *renderer, struct fractal *view, struct texture *texture,
                   struct error *err)
{
    if (!renderer->escape) {
        int r = provide_orbit(renderer, view, err);
        if (r != WORK_DONE)
            return r;
        renderer->escape =
            texture ? escape_create_on(renderer->queue, view, renderer->colormap, texture)
                    : escape_create(renderer->queue, view, NULL, renderer->counts);
        if (!renderer->escape)
            return FAIL_MEMORY(err);
    }
    if (escape_advance(renderer->escape) < 1)
        return WORK_GOES_ON;
    queue_wait(renderer->queue);
    escape_destroy(renderer->escape);
    renderer->escape = NULL;
    return WORK_DONE;
}

static int start_key(struct zoom_renderer *renderer, int left, struct error *err)
{
    const struct zoom_path *path = renderer->path;
    struct fractal *view = &renderer->view, *probe = &renderer->probe;
    if (zoom_path_view(path, left, KEY_SCALE, renderer->prefer_single, view, err) < 0)
        return -EINVAL;
    *probe = *view;
    probe->pitch.re = probe->pitch.im *= (double)MAX(view->width, view->height) / ZOOM_PROBE_SIDE;
    probe->width = probe->height = ZOOM_PROBE_SIDE;
    probe->samples = 1;
    probe->output = ESCAPE_UINT32;
    probe->marks_inside = true;
    probe->iterations = MIN(PROBE_ITERATIONS, path->iterations_max);
    renderer->stage = path->iterations ? KEY_PIXELS : KEY_PROBE;
    return WORK_GOES_ON;
}

static int compare_counts(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* Chooses the view's limit, or else raises the probe's. */
static void evaluate_probe(struct zoom_renderer *renderer, int left)
{
    uint32_t *counts = renderer->counts, tried = renderer->probe.iterations;
    size_t escaped = 0, undecided = 0;
    for (size_t i = 0; i < COUNT_OF(renderer->counts); i++) {
        undecided += counts[i] >= tried && counts[i] != ESCAPE_INSIDE;
        if (counts[i] < tried)
            counts[escaped++] = counts[i];
    }
    double most = renderer->path->iterations_max;
    if (!precision_is_deep(renderer->view.precision))
        most = MIN(most, iteration_probe_ceiling(&renderer->view));
    if (escaped < PROBE_ESCAPES_MIN && undecided > escaped && tried < most) {
        renderer->probe.iterations = (uint32_t)MIN((double)tried * PROBE_GROWTH, most);
        return;
    }
    qsort(counts, escaped, sizeof *counts, compare_counts);
    uint32_t median = escaped ? counts[escaped / 2] : 0;
    double wanted = (double)median * (left ? MEDIANS : LAST_MEDIANS);
    double least = WIDE_ITERATIONS * exp2(-fractal_span_log2(&renderer->view) / 2);
    least = CLAMP(least, WIDE_ITERATIONS, ITERATIONS_MIN);
    renderer->view.iterations = (uint32_t)MIN(MAX(wanted, least), most);
    renderer->stage = KEY_PIXELS;
}

static int provide_key(struct zoom_renderer *renderer, int left, struct error *err)
{
    struct zoom_key *key = &renderer->keys[left % 2];
    if (key->left == left)
        return WORK_DONE;
    if (renderer->stage == KEY_IDLE)
        return start_key(renderer, left, err);
    bool probes = renderer->stage == KEY_PROBE;
    int r = probes ? compute(renderer, &renderer->probe, NULL, err)
                   : compute(renderer, &renderer->view, key->texture, err);
    if (r != WORK_DONE)
        return r;
    if (probes) {
        evaluate_probe(renderer, left);
    } else {
        key->left = left;
        renderer->stage = KEY_IDLE;
    }
    return WORK_GOES_ON;
}

/* Frames */

static struct shrink_source key_source(const struct zoom_renderer *renderer, int key_left,
                                       double left)
{
    const struct zoom_key *key = &renderer->keys[key_left % 2];
    return shrink_source_for(key->texture, key->size,
                             zoom_path_transform(renderer->path, left, key_left),
                             renderer->path->request.size);
}

static int start_frame(struct zoom_renderer *renderer, double left, struct texture *frame,
                       struct error *err)
{
    int outer = (int)ceil(left);
    double grown = outer - left; /* from 0 to 1 */
    int r = provide_key(renderer, outer, err);
    if (r == WORK_DONE && grown > 0)
        r = provide_key(renderer, outer - 1, err);
    if (r != WORK_DONE)
        return r;

    struct shrink_pass sources = { .outer = key_source(renderer, outer, left) };
    if (grown > 0) {
        /* The feather narrows as it nears the frame's edge, so that it is gone when the inner key
         * frame becomes the outer one. */
        sources.inner = key_source(renderer, outer - 1, left);
        sources.opacity = (float)eased(grown);
        sources.edge_slope = (float)(1 / CLAMP(exp2(1 - grown) - 1, 1e-9, FEATHER));
    }
    shrinker_start(&renderer->shrinker, &sources, frame, renderer->path->request.size);
    return WORK_DONE;
}

int zoom_renderer_draw(struct zoom_renderer *renderer, double left, struct texture *frame,
                       struct error *err)
{
    int r =
        shrinker_is_busy(&renderer->shrinker) ? WORK_DONE : start_frame(renderer, left, frame, err);
    if (r != WORK_DONE)
        return r;
    return shrinker_advance(&renderer->shrinker, renderer->queue) ? WORK_DONE : WORK_GOES_ON;
}
