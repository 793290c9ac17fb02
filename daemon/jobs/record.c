/* A film of a stream's settings, or of a zoom into a view. Its frames go to the client as they are
 * drawn, through a ring, and the job waits while that is full. */
#include <inttypes.h>
#include <math.h>

#include "common/film_ring.h"
#include "common/number.h"
#include "common/schema/record.h"
#include "daemon/film/film.h"
#include "daemon/film/frame_ring.h"
#include "daemon/film/zoom_renderer.h"
#include "daemon/film/zoom_scene.h"
#include "daemon/jobs/job_queue.h"
#include "daemon/stream/stream_config.h"

#define USUAL_SECONDS 10.0
#define USUAL_FPS 60.0

enum {
    FILM_SIDE_MAX = 8192,
    ZOOM_ITERATIONS_MAX = 1 << 27, /* unless the location has a limit of its own */
};

struct frame_range {
    int64_t first, last;
};

struct record_work {
    struct name stream;
    double duration, fps;
    bool loop;
    struct frame_range frames;
    int matrix;

    struct stream_config *config; /* for a stream */
    struct zoom_settings zoom;    /* otherwise */
    struct film_plan plan;

    struct job_env env;
    struct film film;
    struct frame_ring ring;
    bool is_waiting;
    int failure;
    struct error err;
};

static int parse_frame_range(const struct param *param, const char *text, void *field,
                             struct error *err)
{
    const char *rest = text;
    struct frame_range *range = field;
    if (scan_whole(&rest, &range->first) && scan_mark(&rest, "-") &&
        scan_whole(&rest, &range->last) && !*rest && range->first >= 0 &&
        range->first <= range->last)
        return 0;
    return param_misfit(param, text, err, "A-B with whole numbers in order, such as 0-599");
}

static const struct param_type frame_range_type = {
    .parse = parse_frame_range,
    .info = &frame_range_type_info,
};

static const struct param params[] = { RECORD_FIELDS(struct record_work), { 0 } };

static int read_view(struct record_work *work, const json_t *given, struct error *err)
{
    struct fractal_request *request = &work->zoom.path.request;
    if (params_has(given, "points"))
        return REFUSE(err, "points", "they give numbers, not a film");
    int r = fractal_request_init(request, given, err);
    if (r < 0)
        return r;
    /* A location's size is that of a still, which a film need not share. */
    work->plan.size = params_has(given, "size") ? request->size : (struct size){ 1920, 1080 };
    if (MAX(work->plan.size.width, work->plan.size.height) > FILM_SIDE_MAX)
        return REFUSE(err, "size", "a film has at most %d pixels a side", FILM_SIDE_MAX);
    return 0;
}

static int plan_stream(struct record_work *work, const struct job_env *env, struct error *err)
{
    for (const struct param *param = fractal_request_params; param->name; param++)
        if (params_has(env->given, param->name) && strcmp(param->name, "size") != 0)
            return REFUSE(err, param->name,
                          "it is for a zoom, and a stream is filmed with its own keys; leave out "
                          "one of the two");
    int r = read_view(work, env->given, err);
    if (r < 0)
        return r;
    json_t *keys = json_copy(env->stream_keys);
    r = json_object_set_new(keys, "touch", json_false());
    if (params_has(env->given, "size"))
        r |= json_object_update_new(keys, json_pack("{si si}", "width", work->plan.size.width,
                                                    "height", work->plan.size.height));
    if (work->fps > 0)
        r |= json_object_set_new(keys, "fps", json_real(work->fps));
    r = r == 0 ? stream_config_create(keys, &work->config, err) : FAIL_MEMORY(err);
    json_decref(keys);
    if (r == 0)
        work->plan = (struct film_plan){ work->config->scene, work->config->settings,
                                         stream_config_size(work->config), .fps = work->config->fps,
                                         .stream = work->config };
    return r;
}

static int plan_zoom(struct record_work *work, const struct job_env *env, struct error *err)
{
    const json_t *given = env->given;
    if (!params_has(given, "location") && !params_has(given, "span") &&
        !params_has(given, "corners"))
        return FAIL(err, -EINVAL, "name a stream to film, or give a location or a span to zoom to");
    int r = read_view(work, given, err);
    if (r < 0)
        return r;
    struct zoom_path *path = &work->zoom.path;
    uint32_t limit = (uint32_t)path->request.iterations;
    path->iterations = params_has(given, "iterations") ? limit : 0;
    path->iterations_max = limit ? limit : ZOOM_ITERATIONS_MAX;
    zoom_path_lay_out(path, work->plan.size, INFINITY, INFINITY);
    work->plan = (struct film_plan){ &zoom_scene, &work->zoom, work->plan.size,
                                     .fps = work->fps > 0 ? work->fps : USUAL_FPS };
    return zoom_renderer_check(path, env->backend, err);
}

static int plan_frames(struct record_work *work, const json_t *given, struct error *err)
{
    struct film_plan *plan = &work->plan;
    double seconds = work->duration, period = scene_period(plan->scene, plan->settings);
    if (seconds == 0)
        seconds =
            work->loop && period <= params_find(params, "duration")->high ? period : USUAL_SECONDS;
    plan->frames = MAX(llround(seconds * plan->fps), 1);
    if (work->loop)
        film_plan_loop(plan);
    work->zoom.frames = plan->frames + plan->fade_frames;

    struct frame_range *range = &work->frames;
    range->last =
        params_has(given, "frames") ? MIN(range->last, plan->frames - 1) : plan->frames - 1;
    if (range->first > range->last)
        return REFUSE(err, "frames", "the film has frames 0-%" PRId64 "; start at one of those",
                      plan->frames - 1);
    return 0;
}

static int64_t frames_wanted(const struct record_work *work)
{
    return work->frames.last - work->frames.first + 1;
}

static int record_validate(void *context, const struct job_env *env, size_t *memory_bytes,
                           struct error *err)
{
    struct record_work *work = context;
    const struct film_plan *plan = &work->plan;
    int r = env->stream_keys ? plan_stream(work, env, err) : plan_zoom(work, env, err);
    if (r == 0)
        r = plan_frames(work, env->given, err);
    if (r < 0)
        return r;
    size_t scene_bytes = scene_film_bytes(plan->scene, plan->settings, env->backend, plan->size);
    *memory_bytes = (size_t)film_instance_count(plan) * scene_bytes + film_memory_bytes(plan) +
                    frame_ring_lay_out(&work->ring, plan->size, frames_wanted(work));
    return 0;
}

static json_t *record_report(const void *context)
{
    const struct record_work *work = context;
    const struct film_plan *plan = &work->plan;
    return json_pack("{si si sf sI sI sI ss ss}", "width", plan->size.width, "height",
                     plan->size.height, "fps", plan->fps, "first", (json_int_t)work->frames.first,
                     "frames", (json_int_t)frames_wanted(work), "film_frames",
                     (json_int_t)plan->frames, "matrix",
                     params_find(params, "matrix")->choices[work->matrix], "loop",
                     plan->periods       ? "period"
                     : plan->fade_frames ? "fade"
                                         : "none");
}

static int announce_ring(const struct record_work *work, struct error *err)
{
    json_t *fields = record_report(work);
    json_t *ring = json_pack("{si si sI sI sI}", "fd", 0, "slots", work->ring.slots, "offset",
                             (json_int_t)FILM_RING_HEADER_BYTES, "slot_bytes",
                             (json_int_t)work->ring.slot_bytes, "frame_bytes",
                             (json_int_t)yuv_frame_bytes(work->plan.size));
    if (json_object_set_new(fields, "ring", ring) == 0)
        return job_announce(&work->env, fields, work->ring.fd, err);
    json_decref(fields);
    return FAIL_MEMORY(err);
}

/* A failure is kept for record_check(), so that its message reaches the client. */
static bool record_start(void *context, const struct job_env *env)
{
    struct record_work *work = context;
    work->env = *env;
    struct scene_env scene_env = { env->job->queue->backend, env->queue,
                                   .account = env->job->outcome.memory.account };
    int r = film_init(&work->film, &work->plan, scene_env, &work->err);
    if (r == 0)
        r = frame_ring_allocate(&work->ring, env->queue, &work->err);
    work->failure = r == 0 ? announce_ring(work, &work->err) : r;
    return true;
}

static int deliver_frame(struct record_work *work)
{
    struct frame_ring *ring = &work->ring;
    if (ring->written == frames_wanted(work) || frame_ring_pending(ring) >= ring->slots)
        return WORK_WAITS;
    const struct texture *picture;
    int r = film_draw(&work->film, work->frames.first + ring->written, &picture, &work->err);
    if (r != WORK_DONE)
        return r;
    frame_ring_write(ring, work->env.queue, picture, (enum yuv_matrix)work->matrix);
    r = backend_check_memory(work->env.backend, &work->err);
    if (r == 0)
        job_deliver(&work->env, ring->written);
    return r;
}

/* The job lasts until the last frame has been taken, so that the budget covers the ring. */
static double record_advance(void *context)
{
    struct record_work *work = context;
    int r = work->failure ? work->failure : deliver_frame(work);
    work->is_waiting = r == WORK_WAITS;
    work->failure = MIN(r, 0);
    if (r < 0)
        return 1;
    int64_t taken = work->ring.written - frame_ring_pending(&work->ring);
    return (double)taken / (double)frames_wanted(work);
}

static struct job_status record_status(const void *context)
{
    const struct record_work *work = context;
    bool is_skipping = film_position(&work->film) < work->frames.first;
    return (struct job_status){ .stage = is_skipping ? "skipping to the first frame" : "frames" };
}

static bool record_is_waiting(const void *context)
{
    return ((const struct record_work *)context)->is_waiting;
}

static int record_check(const void *context, struct error *err)
{
    const struct record_work *work = context;
    if (work->failure)
        *err = work->err;
    return work->failure;
}

static void record_finish(void *context)
{
    struct record_work *work = context;
    film_finish(&work->film);
    frame_ring_finish(&work->ring);
    stream_config_destroy(work->config);
    fractal_request_finish(&work->zoom.path.request);
}

const struct job_kind record_job = {
    .name = "record",
    .work_bytes = sizeof(struct record_work),
    .params = params,
    .own_params = fractal_request_params,
    .needs_more = true,
    .reads_stream = true,
    .validate = record_validate,
    .start = record_start,
    .advance = record_advance,
    .status = record_status,
    .is_waiting = record_is_waiting,
    .check = record_check,
    .report = record_report,
    .finish = record_finish,
};
