#include "daemon/fractal/zoom/view_cache.h"

#include <math.h>
#include <stdatomic.h>

#include "daemon/base/worker.h"
#include "daemon/fractal/zoom/picture_stack.h"

enum {
    SHARP_SAMPLES = 2,
    ITERATIONS_GROWTH = 4, /* from one quick picture to the next, at most */
};

_Static_assert(PICTURES + 1 == VIEW_CACHE_LAYERS_MAX, "one picture is also the background");

#define REST_SECONDS 0.12 /* for which the view must keep within REST_SPANS, to be at rest */
#define REST_SPANS 0.004

/* How many spans of the view a picture is rendered with. */
#define PREVIEW_SPANS 1.5
#define PREVIEW_SPANS_WIDENING 3.0 /* while the view zooms out */
#define BACKDROP_SPANS 8.0
#define BACKDROP_SPANS_WIDENING 28.0
#define BACKDROP_SPANS_MAX 32.0 /* one that has been enlarged to more is replaced */

/* The share of those spans that it must still cover. */
#define PREVIEW_LEFT_MIN 0.75
#define BACKDROP_LEFT_MIN 0.4

#define PREVIEW_SECONDS 0.08 /* that rendering a preview should take */
#define PREVIEW_SCALE_MIN 0.08
#define SHARPENING 3.0 /* the gain in resolution from one picture of a resting view to the next */

struct view_cache {
    struct worker worker;
    struct work_queue finished; /* served by the frame thread */
    struct keyframe_renderer renderer;
    atomic_bool cancelled;

    /* The one request goes round between the two threads. Only the one that has it changes it. */
    struct task task;
    struct cached_picture *pending; /* NULL while the frame thread has the request */
    struct view_request request;
    bool rendered;

    /* Used by the frame thread. */
    struct cached_picture pictures[PICTURES];
    struct picture_stack stack;
    struct fractal_style style;
    size_t place;
    uint32_t iterations;  /* that a recent view needed */
    double preview_scale; /* its pixels each way, beside the frame's */
    bool backdrop_is_next;
    bool widening;       /* the view last moved by zooming out */
    struct view resting; /* where the view has been for `rest_seconds` */
    double rest_seconds;
};

/* On the rendering thread */

static bool is_cancelled(const struct keyframe_renderer *renderer)
{
    return CONTAINER_OF(renderer, const struct view_cache, renderer)->cancelled;
}

static void receive(struct task *task);

static void render(struct task *task)
{
    struct view_cache *cache = CONTAINER_OF(task, struct view_cache, task);
    struct keyframe_renderer *renderer = &cache->renderer;
    cache->rendered = keyframe_renderer_prepare(renderer, &cache->request.style) &&
                      keyframe_render_view(renderer, &cache->request, &cache->pending->own);
    task->run = receive;
    work_queue_post(&cache->finished, task);
}

/* On the frame thread */

/* Time goes with the square of the scale, which rises by a bounded step and falls at once. */
static void adapt_preview(struct view_cache *cache, const struct view_request *request)
{
    double load = request->seconds / PREVIEW_SECONDS;
    cache->preview_scale = CLAMP(cache->preview_scale / sqrt(MAX(load, 0.5)), PREVIEW_SCALE_MIN, 1);
}

static void receive(struct task *task)
{
    struct view_cache *cache = CONTAINER_OF(task, struct view_cache, task);
    struct cached_picture *picture = cache->pending;
    cache->pending = NULL;
    if (picture->purpose == PREVIEW &&
        (cache->rendered || cache->request.seconds > PREVIEW_SECONDS))
        adapt_preview(cache, &cache->request);
    if (!cache->rendered || picture->outdated)
        return;
    if (picture->purpose != BACKDROP && cache->request.has_exterior)
        cache->iterations = cache->request.iterations;
    picture->iterations = cache->request.iterations;
    picture->texture = picture->own.texture;
    picture_stack_add(&cache->stack, picture);
}

static void collect(struct view_cache *cache, const struct view *view)
{
    picture_stack_move(&cache->stack, view);
    if (cache->pending)
        cache->pending->crop = picture_crop(cache->pending, view, cache->stack.frame);
    work_queue_run_all(&cache->finished);
}

/* Requests */

/* Returns NULL if every picture is in use. */
static struct cached_picture *spare_picture(struct view_cache *cache)
{
    for (int i = 0; i < PICTURES; i++)
        if (!cache->pictures[i].texture && &cache->pictures[i] != cache->pending)
            return &cache->pictures[i];
    return NULL;
}

static void request(struct view_cache *cache, enum purpose purpose, const struct view *view,
                    double spans, double scale)
{
    struct cached_picture *picture = spare_picture(cache);
    if (!picture)
        return;
    int height = (int)ceil(cache->stack.frame.height * MIN(scale, 1));
    picture->size = (struct size){
        DIVIDE_UP(height * cache->stack.frame.width, cache->stack.frame.height),
        height,
    };
    picture->purpose = purpose;
    picture->view = *view;
    picture->view.span_log2 += log2(spans);
    picture->opacity = 0;
    picture->outdated = picture->leaving = false;

    bool quick = purpose == PREVIEW || purpose == BACKDROP;
    cache->request = (struct view_request){
        .place = cache->place,
        .view = picture->view,
        .spans = purpose == PREVIEW ? PREVIEW_SPANS : 1,
        .style = cache->style,
        .frame = cache->stack.frame,
        .size = picture->size,
        .samples = purpose == SHARPEST ? SHARP_SAMPLES : 1,
        .iterations_max = quick && cache->iterations < UINT32_MAX / ITERATIONS_GROWTH
                              ? ITERATIONS_GROWTH * cache->iterations
                              : UINT32_MAX,
    };
    cache->request.view.span_log2 -= log2(cache->request.spans);
    cache->backdrop_is_next = purpose == PREVIEW;
    cache->cancelled = false;
    cache->pending = picture;
    cache->task.run = render;
    work_queue_post(&cache->worker.tasks, &cache->task);
}

static bool has_backdrop(const struct view_cache *cache, double spans)
{
    for (int i = 0; i < cache->stack.count; i++) {
        const struct cached_picture *picture = cache->stack.pictures[i];
        if (picture->purpose == BACKDROP && picture_is_current(picture) &&
            crop_covers(picture->crop, spans) && picture->crop.height * BACKDROP_SPANS_MAX >= 1)
            return true;
    }
    return false;
}

static bool has_sharpest(const struct view_cache *cache, const struct view *view)
{
    for (int i = cache->stack.count - 1; i >= 0; i--) {
        const struct cached_picture *picture = cache->stack.pictures[i];
        if (picture_is_current(picture))
            return picture->purpose == SHARPEST && picture->view.span_log2 == view->span_log2 &&
                   view_same_center(&picture->view, view);
    }
    return false;
}

/* Previews and backdrops take turns, so that a view that never rests still gets both. */
static void request_next(struct view_cache *cache, const struct view *view)
{
    double scale = cache->preview_scale;
    double spans = cache->widening ? PREVIEW_SPANS_WIDENING : PREVIEW_SPANS;
    bool wants_preview =
        picture_stack_resolution(&cache->stack, spans * PREVIEW_LEFT_MIN) < 0.75 * scale / spans;
    double wide_spans = cache->widening ? BACKDROP_SPANS_WIDENING : BACKDROP_SPANS;
    bool wants_backdrop = !has_backdrop(cache, wide_spans * BACKDROP_LEFT_MIN);
    bool is_urgent = cache->widening && !has_backdrop(cache, spans);
    double resolution = picture_stack_resolution(&cache->stack, 1);

    if (wants_backdrop && (is_urgent || cache->backdrop_is_next || !wants_preview))
        request(cache, BACKDROP, view, wide_spans, scale);
    else if (wants_preview)
        request(cache, PREVIEW, view, spans, scale);
    else if (cache->rest_seconds >= REST_SECONDS && resolution < 0.9)
        request(cache, SHARPER, view, 1, SHARPENING * resolution);
    else if (cache->rest_seconds >= REST_SECONDS && !has_sharpest(cache, view))
        request(cache, SHARPEST, view, 1, 1);
}

/* A quick picture is worth finishing for as long as it would fill the middle of the frame. */
static bool is_stale(const struct view_cache *cache, const struct cached_picture *pending)
{
    if (pending->purpose == SHARPER || pending->purpose == SHARPEST)
        return cache->rest_seconds < REST_SECONDS;
    return !crop_holds(pending->crop, 0, 0) || pending->crop.height > SHRINKING_MAX;
}

static void time_rest(struct view_cache *cache, const struct view *view, double elapsed)
{
    struct point offset = view_offset(&cache->resting, view);
    cache->rest_seconds += elapsed;
    if (hypot(offset.re, offset.im) + fabs(view->span_log2 - cache->resting.span_log2) >
        REST_SPANS) {
        cache->widening = view->span_log2 > cache->resting.span_log2 + REST_SPANS;
        cache->resting = *view;
        cache->rest_seconds = 0;
    }
}

void view_cache_step(struct view_cache *cache, const struct view *view, double elapsed)
{
    collect(cache, view);
    picture_stack_step(&cache->stack, elapsed);
    time_rest(cache, view, elapsed);
    if (!cache->pending)
        request_next(cache, view);
    else if (is_stale(cache, cache->pending))
        cache->cancelled = true;
}

static bool is_outdated(const struct view_cache *cache)
{
    return cache->stack.count == 0 || cache->stack.pictures[cache->stack.count - 1]->outdated;
}

bool view_cache_refresh(struct view_cache *cache, const struct view *view)
{
    if (!is_outdated(cache))
        return false;
    collect(cache, view);
    if (!is_outdated(cache)) {
        cache->stack.pictures[cache->stack.count - 1]->opacity = 1;
        return true;
    }
    if (cache->stack.count == PICTURES)
        picture_stack_remove(&cache->stack, 1);
    if (!cache->pending)
        request(cache, SHARPEST, view, 1, 1);
    return false;
}

int view_cache_layers(const struct view_cache *cache, const struct view *view,
                      struct cropped_layer *layers)
{
    return picture_stack_layers(&cache->stack, view, layers);
}

double view_cache_describe(const struct view_cache *cache, struct viewpoint *viewpoint)
{
    return picture_stack_describe(&cache->stack, viewpoint);
}

/* Starting and changing */

static void outdate_all(struct view_cache *cache)
{
    for (int i = 0; i < PICTURES; i++)
        cache->pictures[i].outdated = true;
    cache->cancelled = true;
}

void view_cache_configure(struct view_cache *cache, const struct fractal_style *style,
                          struct size frame)
{
    if (!fractal_style_equal(style, &cache->style) || !size_equal(frame, cache->stack.frame))
        outdate_all(cache);
    for (int i = cache->stack.count - 1; i >= 0; i--)
        if (cache->stack.pictures[i]->purpose == BORROWED && !size_equal(frame, cache->stack.frame))
            picture_stack_remove(&cache->stack, i);
    cache->style = *style;
    cache->stack.frame = frame;
}

void view_cache_clear(struct view_cache *cache)
{
    outdate_all(cache);
    while (cache->stack.count > 0)
        picture_stack_remove(&cache->stack, cache->stack.count - 1);
}

void view_cache_start(struct view_cache *cache, const struct viewpoint *viewpoint,
                      const struct layer layers[2], int foreign)
{
    cache->place = viewpoint->place;
    cache->iterations = viewpoint->iterations;
    cache->rest_seconds = 0;
    for (int i = 0; i < 2; i++) {
        struct cached_picture *picture = spare_picture(cache);
        picture->texture = layers[i].texture;
        picture->purpose = BORROWED;
        picture->view = viewpoint->view;
        picture->view.span_log2 += log2(layers[i].zoom);
        picture->size = cache->stack.frame;
        picture->iterations = viewpoint->iterations;
        picture->opacity = i == 0 ? 1 : layers[i].opacity;
        picture->outdated = i == foreign;
        picture->leaving = i == foreign && i > 0;
        picture->crop = picture_crop(picture, &viewpoint->view, cache->stack.frame);
        picture_stack_insert(&cache->stack, picture, i);
    }
}

bool view_cache_is_empty(const struct view_cache *cache)
{
    return cache->stack.count == 0;
}

bool view_cache_is_borrowing(const struct view_cache *cache)
{
    bool borrowing = false;
    for (int i = 0; i < cache->stack.count; i++)
        borrowing |= cache->stack.pictures[i]->purpose == BORROWED;
    return borrowing;
}

/* On the manager's thread */

size_t view_cache_memory_bytes(const struct tour_config *config)
{
    return PICTURES * picture_bytes(config->size.width, config->size.height) +
           zoom_orbit_bytes(config);
}

struct view_cache *view_cache_create(struct backend *backend, struct queue *queue,
                                     const struct tour_config *config)
{
    struct view_cache *cache = calloc(1, sizeof *cache);
    if (!cache)
        return NULL;
    cache->preview_scale = 0.25;
    struct error ignored;
    if (work_queue_init(&cache->finished, &ignored) == 0 &&
        keyframe_renderer_init(&cache->renderer, backend, queue, config, is_cancelled) &&
        worker_start(&cache->worker, "touched views", NULL, &ignored) == 0)
        return cache;
    view_cache_destroy(cache);
    return NULL;
}

void view_cache_destroy(struct view_cache *cache)
{
    if (!cache)
        return;
    cache->cancelled = true;
    worker_stop(&cache->worker);
    work_queue_finish(&cache->finished);
    for (int i = 0; i < PICTURES; i++)
        render_texture_finish(&cache->pictures[i].own);
    keyframe_renderer_finish(&cache->renderer);
    free(cache);
}
