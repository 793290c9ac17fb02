#include "daemon/stream/frame_thread.h"

#include "common/clock.h"
#include "daemon/base/log.h"
#include "daemon/base/worker.h"
#include "daemon/stream/frame_clock.h"

enum { TIMINGS = 127 };

struct frame_thread {
    struct worker worker;
    struct work_queue *manager;
    struct queue *queue;

    struct renderer *renderer;
    struct overlay *overlay;          /* or NULL */
    struct task *visible;             /* to post once the overlay is fully in view, or NULL */
    struct work_queue *visible_queue; /* where to post it */
    struct fade *fade;                /* or NULL */
    struct texture *capture;          /* to draw the next frame by way of, or NULL */

    struct frame_clock clock;
    struct moment latest; /* of the newest frame, with no time elapsed and no fingers */
    bool paused, closed, saving;
    bool resumed; /* it has been paused since the scene last moved */
    bool moving;  /* the clock is running */
    time_t hours_checked;
    struct hours_override override; /* its members are atomic */

    struct touch_queue touches;
    bool has_visitor; /* atomic */
    bool is_fading;   /* atomic */

    struct zoom_log zoom_log;
    uint32_t timings_ns[TIMINGS]; /* atomic; of the latest frames */
    size_t timing_count;          /* atomic */
};

/* Drawing */

static void report_visible(struct frame_thread *thread)
{
    if (thread->visible)
        work_queue_post(thread->visible_queue, thread->visible);
    thread->visible = NULL;
}

static void end_overlay(struct frame_thread *thread)
{
    report_visible(thread);
    if (thread->overlay)
        work_queue_post(thread->manager, &thread->overlay->destroy);
    thread->overlay = NULL;
}

/* Ends any fade that is under way. `fade` may be NULL. */
static void replace_fade(struct frame_thread *thread, struct fade *fade)
{
    if (thread->fade)
        work_queue_post(thread->manager, &thread->fade->destroy);
    thread->fade = fade;
    __atomic_store_n(&thread->is_fading, fade != NULL, __ATOMIC_RELEASE);
}

static struct frame_label draw_layers(struct frame_thread *thread, struct moment moment,
                                      const struct frame *frame)
{
    struct renderer *renderer = thread->renderer;
    moment.saving = thread->saving;
    scene_instance_step(&renderer->scene, &moment, thread->queue);
    if (thread->overlay && !overlay_step(thread->overlay, &moment, thread->queue))
        end_overlay(thread);

    struct compositor_layer layers[LAYERS_MAX];
    int count = scene_instance_layers(&renderer->scene, layers);
    struct overlay *overlay = thread->overlay;
    if (overlay)
        layers[count] = overlay_layer(overlay);
    struct frame_label label = compositor_draw(
        overlay ? &overlay->compositor : &renderer->compositor, layers, count + !!overlay, frame);
    signage_draw(&renderer->signage, layers, count, overlay ? layers[count].opacity : 0, frame);
    return label;
}

static void end_frame(struct frame_thread *thread, struct frame_label label)
{
    struct ring *ring = thread->renderer->ring;
    zoom_log_write(&thread->zoom_log, ring->header->frames + 1, label.zoom);
    ring_end_frame(ring, label.scene, label.step);
}

static void publish_black(struct frame_thread *thread)
{
    const struct renderer *renderer = thread->renderer;
    struct shimmer_slot last;
    ring_peek(renderer->ring, &last, NULL);
    struct picture picture = ring_begin_frame(renderer->ring);
    for (size_t i = 0; i < (size_t)picture.width * (size_t)picture.height; i++)
        picture.pixels[i] = OPAQUE_BLACK;
    end_frame(thread, (struct frame_label){ renderer->config->scene->name, last.step, NULL });
}

static void publish(struct frame_thread *thread, struct moment moment)
{
    const struct renderer *renderer = thread->renderer;
    if (thread->closed) {
        publish_black(thread);
        return;
    }
    int64_t start_ns = monotonic_ns();
    struct frame frame = { thread->queue, renderer->target, ring_begin_frame(renderer->ring) };
    struct fade *fade = thread->fade && !fade_is_over(thread->fade) ? thread->fade : NULL;
    struct texture *by_way_of = thread->capture ? thread->capture : fade ? fade->to : NULL;
    struct frame first = by_way_of ? texture_frame(thread->queue, by_way_of, frame.picture.width,
                                                   frame.picture.height)
                                   : frame;
    struct frame_label label = draw_layers(thread, moment, &first);
    if (fade)
        fade_draw(fade, renderer, by_way_of, &frame);
    else if (by_way_of)
        layers_draw(&(struct layer){ by_way_of, 1, 1 }, 1, &frame);
    queue_wait(thread->queue);
    end_frame(thread, label);
    if (thread->fade && !fade)
        replace_fade(thread, NULL);

    int64_t taken_ns = monotonic_ns() - start_ns;
    __atomic_store_n(&thread->timings_ns[thread->timing_count % TIMINGS],
                     (uint32_t)MIN(taken_ns, UINT32_MAX), __ATOMIC_RELAXED);
    __atomic_fetch_add(&thread->timing_count, 1, __ATOMIC_RELEASE);
}

/* Keeping time */

static enum shimmer_state state_of(const struct frame_thread *thread)
{
    return thread->closed ? SHIMMER_CLOSED : thread->paused ? SHIMMER_PAUSED : SHIMMER_RUNNING;
}

static bool takes_touches(const struct frame_thread *thread)
{
    return state_of(thread) == SHIMMER_RUNNING && thread->renderer->config->touch;
}

/* A scene that is at rest is stepped from a visitor's first touch until the idle time is over. */
static bool scene_is_playing(const struct frame_thread *thread)
{
    return state_of(thread) == SHIMMER_RUNNING &&
           (!scene_instance_is_at_rest(&thread->renderer->scene) ||
            thread->latest.touches.playing ||
            (takes_touches(thread) && !touch_queue_is_empty(&thread->touches)));
}

static struct moment moment_of(const struct frame_clock *clock)
{
    return (struct moment){ .tick = clock->tick, .fps = clock->millifps / 1e3 };
}

static struct touches take_touches(struct frame_thread *thread)
{
    struct touches touches = { 0 };
    if (takes_touches(thread))
        touches =
            touch_queue_take(&thread->touches, monotonic_ns(), thread->renderer->config->idle);
    thread->latest.touches.playing = touches.playing;
    __atomic_store_n(&thread->has_visitor, touches.playing, __ATOMIC_RELAXED);
    return touches;
}

/* What is done to a stream that is paused or closed must not happen when it runs again. */
static void discard_unwanted_touches(struct frame_thread *thread)
{
    if (takes_touches(thread))
        return;
    touch_queue_discard(&thread->touches);
    __atomic_store_n(&thread->has_visitor, false, __ATOMIC_RELAXED);
}

static void publish_due_frame(struct frame_thread *thread)
{
    uint64_t missed = frame_clock_take(&thread->clock, instant_now());
    ring_add_missed(thread->renderer->ring, missed);

    struct moment moment = thread->latest;
    if (scene_is_playing(thread)) {
        moment = thread->latest = moment_of(&thread->clock);
        moment.elapsed = (double)(missed + 1) / moment.fps;
        moment.resumed = thread->resumed;
        moment.touches = take_touches(thread);
        thread->resumed = false;
    }
    publish(thread, moment);
}

/* The state is published first, so that a reader which has a black frame also knows why. */
static void publish_with_state(struct frame_thread *thread, bool closed)
{
    discard_unwanted_touches(thread);
    thread->closed = closed;
    if (closed) {
        end_overlay(thread);
        replace_fade(thread, NULL);
        signage_cut(&thread->renderer->signage);
    }
    ring_set_state(thread->renderer->ring, state_of(thread));
    publish(thread, thread->latest);
}

static void store_override(struct frame_thread *thread, struct hours_override override)
{
    __atomic_store_n(&thread->override.open, override.open, __ATOMIC_RELAXED);
    __atomic_store_n(&thread->override.until, override.until, __ATOMIC_RELAXED);
}

/* An override that has run out is forgotten, or setting the clock back would revive it. */
static bool is_closed_at(struct frame_thread *thread, time_t now)
{
    if (now >= thread->override.until)
        store_override(thread, (struct hours_override){ 0 });
    return !hours_say_open(&thread->renderer->config->hours, thread->override, now);
}

static void follow_opening_hours(struct frame_thread *thread)
{
    const struct stream_config *config = thread->renderer->config;
    time_t now = time(NULL);
    if (now == thread->hours_checked)
        return;
    thread->hours_checked = now;
    bool closed = is_closed_at(thread, now);
    if (closed == thread->closed)
        return;
    log_line(LOG_INFO, "stream %s: %s", config->name.text, closed ? "closing" : "opening");
    publish_with_state(thread, closed);
}

/* Time for which a stream stood still is neither counted as missed nor made up. */
static void start_or_stop_clock(struct frame_thread *thread)
{
    bool moving = scene_is_playing(thread) || thread->fade ||
                  signage_is_fading(&thread->renderer->signage) ||
                  (thread->overlay && overlay_is_moving(thread->overlay));
    if (moving && !thread->moving)
        frame_clock_start(&thread->clock, thread->clock.millifps, instant_now());
    thread->moving = moving;
}

static int64_t overlay_deadline_ns(const struct frame_thread *thread)
{
    return thread->overlay ? overlay_end_ns(thread->overlay) : NO_DEADLINE;
}

/* Publishes a frame if one is due, and otherwise a heartbeat. */
static int64_t poll_frames(struct worker *worker)
{
    struct frame_thread *thread = CONTAINER_OF(worker, struct frame_thread, worker);
    if (!thread->renderer)
        return NO_DEADLINE;
    follow_opening_hours(thread);
    discard_unwanted_touches(thread);
    start_or_stop_clock(thread);

    int64_t now_ns = monotonic_ns();
    if (thread->moving && now_ns >= thread->clock.due_ns)
        publish_due_frame(thread);
    else if (now_ns >= overlay_deadline_ns(thread) ||
             (!thread->moving && !thread->closed &&
              (scene_instance_needs_redraw(&thread->renderer->scene) ||
               signage_needs_redraw(&thread->renderer->signage, thread->queue))))
        publish(thread, thread->latest);
    else
        ring_beat(thread->renderer->ring);

    if (thread->overlay && !overlay_is_fading_in(thread->overlay))
        report_visible(thread);
    int64_t wake_ns =
        MIN(monotonic_ns() + SHIMMER_HEARTBEAT_MS * NS_PER_MS, overlay_deadline_ns(thread));
    return thread->moving ? MIN(wake_ns, thread->clock.due_ns) : wake_ns;
}

/* Calls from the manager */

/* The arguments of any of them. */
struct request {
    struct frame_thread *thread;
    bool flag;
    struct renderer *renderer;
    const struct input *input;
    struct hours_override override;
    struct fade *fade;
    struct overlay *overlay;
    struct work_queue *queue;
    struct task *task;
    struct texture *texture;
    struct shimmer_slot *slot;
    struct zoom_entry *zoom;
};

static void call(void (*function)(void *request), struct request *request)
{
    work_queue_call(&request->thread->worker.tasks, function, request);
}

static void commit(void *argument)
{
    const struct request *request = argument;
    struct frame_thread *thread = request->thread;
    struct renderer *old = thread->renderer, *next = request->renderer;
    bool same_scene = old && old->config->scene == next->config->scene;
    if (request->flag || !same_scene ||
        !size_equal(stream_config_size(old->config), stream_config_size(next->config)))
        end_overlay(thread);
    if (request->fade)
        fade_start(request->fade, thread->queue, next);
    if (request->fade || (old && !fade_survives(old, next)))
        replace_fade(thread, request->fade);
    if (old)
        scene_instance_adopt(&next->scene, &old->scene);
    if (old && old->ring == next->ring && state_of(thread) == SHIMMER_RUNNING &&
        fade_suits_rate(next->config))
        signage_fade_from(&next->signage, &old->signage);
    thread->renderer = next;

    /* A scene that stays is drawn again at its latest moment. A new one starts at the present. */
    uint32_t millifps = stream_config_millifps(next->config);
    if (!same_scene || millifps != thread->clock.millifps)
        frame_clock_start(&thread->clock, millifps, instant_now());
    if (!same_scene) {
        thread->latest = moment_of(&thread->clock);
        touch_queue_discard(&thread->touches);
    }
    ring_set_touch(next->ring, next->config->touch);
    ring_set_fps(next->ring, millifps);
    if (old && !hours_equal(&old->config->hours, &next->config->hours))
        store_override(thread, (struct hours_override){ 0 });
    publish_with_state(thread, is_closed_at(thread, time(NULL)));
}

void frame_thread_commit(struct frame_thread *thread, struct renderer *renderer, bool ends_overlay,
                         struct fade *fade)
{
    call(commit, &(struct request){ thread, ends_overlay, .renderer = renderer, .fade = fade });
}

static void set_paused(void *argument)
{
    const struct request *request = argument;
    struct frame_thread *thread = request->thread;
    thread->resumed |= thread->paused;
    if (thread->paused)
        touch_queue_discard(&thread->touches);
    thread->paused = request->flag;
    if (thread->paused && thread->renderer &&
        (thread->fade || signage_is_fading(&thread->renderer->signage))) {
        signage_cut(&thread->renderer->signage);
        replace_fade(thread, NULL);
        publish(thread, thread->latest);
    }
    if (thread->renderer)
        ring_set_state(thread->renderer->ring, state_of(thread));
}

void frame_thread_pause(struct frame_thread *thread, bool paused)
{
    call(set_paused, &(struct request){ thread, .flag = paused });
}

static void set_override(void *argument)
{
    const struct request *request = argument;
    store_override(request->thread, request->override);
    request->thread->hours_checked = 0;
    follow_opening_hours(request->thread);
}

void frame_thread_set_override(struct frame_thread *thread, struct hours_override override)
{
    call(set_override, &(struct request){ thread, .override = override });
}

static void deliver_input(void *argument)
{
    const struct request *request = argument;
    const struct scene_instance *instance = &request->thread->renderer->scene;
    instance->scene->input(instance->state, request->input);
    if (request->input->at_once)
        publish(request->thread, request->thread->latest);
}

void frame_thread_input(struct frame_thread *thread, const struct input *input)
{
    call(deliver_input, &(struct request){ thread, .input = input });
}

static void set_saving(void *argument)
{
    const struct request *request = argument;
    request->thread->saving = request->flag;
}

void frame_thread_set_saving(struct frame_thread *thread, bool saving)
{
    call(set_saving, &(struct request){ thread, .flag = saving });
}

static void show(void *argument)
{
    const struct request *request = argument;
    struct frame_thread *thread = request->thread;
    overlay_start(request->overlay, thread->overlay);
    end_overlay(thread);
    thread->overlay = request->overlay;
    thread->visible = request->task;
    thread->visible_queue = request->queue;
    publish_with_state(thread, thread->closed);
}

void frame_thread_show(struct frame_thread *thread, struct overlay *overlay,
                       struct work_queue *queue, struct task *visible)
{
    call(show, &(struct request){ thread, .overlay = overlay, queue, visible });
}

/* If the next frame is near, that is the one captured, since an extra frame could make it late. */
static void capture(void *argument)
{
    struct request *request = argument;
    struct frame_thread *thread = request->thread;
    request->flag = !thread->closed;
    if (thread->closed)
        return;
    thread->capture = request->texture;
    signage_cut(&thread->renderer->signage);
    if (thread->moving &&
        thread->clock.due_ns < monotonic_ns() + SHIMMER_HEARTBEAT_MS * NS_PER_MS) {
        sleep_until(thread->clock.due_ns);
        publish_due_frame(thread);
    } else {
        publish(thread, thread->latest);
    }
    thread->capture = NULL;
    ring_peek(thread->renderer->ring, request->slot, NULL);
    zoom_log_read(&thread->zoom_log, request->slot->frame, request->zoom);
}

bool frame_thread_capture(struct frame_thread *thread, struct texture *texture,
                          struct shimmer_slot *slot, struct zoom_entry *zoom)
{
    struct request request = { thread, .texture = texture, slot, zoom };
    call(capture, &request);
    return request.flag;
}

/* The thread's life */

int frame_thread_create(struct backend *backend, const char *name, struct work_queue *manager,
                        struct frame_thread **out, struct error *err)
{
    struct frame_thread *thread = calloc(1, sizeof *thread);
    if (!thread)
        return FAIL_MEMORY(err);
    thread->manager = manager;
    thread->queue = queue_create(backend, QUEUE_FRAMES);
    int r =
        thread->queue ? worker_start(&thread->worker, name, poll_frames, err) : FAIL_MEMORY(err);
    if (r < 0) {
        frame_thread_destroy(thread);
        return r;
    }
    *out = thread;
    return 0;
}

void frame_thread_stop(struct frame_thread *thread)
{
    worker_stop(&thread->worker);
    end_overlay(thread);
    replace_fade(thread, NULL);
}

void frame_thread_destroy(struct frame_thread *thread)
{
    queue_destroy(thread->queue);
    free(thread);
}

struct touch_queue *frame_thread_touches(struct frame_thread *thread)
{
    return &thread->touches;
}

void frame_thread_wake(struct frame_thread *thread)
{
    work_queue_wake(&thread->worker.tasks);
}

bool frame_thread_has_visitor(const struct frame_thread *thread)
{
    return __atomic_load_n(&thread->has_visitor, __ATOMIC_RELAXED);
}

struct hours_override frame_thread_override(const struct frame_thread *thread)
{
    return (struct hours_override){ __atomic_load_n(&thread->override.until, __ATOMIC_RELAXED),
                                    __atomic_load_n(&thread->override.open, __ATOMIC_RELAXED) };
}

bool frame_thread_is_fading(const struct frame_thread *thread)
{
    return __atomic_load_n(&thread->is_fading, __ATOMIC_ACQUIRE);
}

const struct zoom_log *frame_thread_zoom_log(const struct frame_thread *thread)
{
    return &thread->zoom_log;
}

static int compare_timings(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

double frame_thread_frame_ms(const struct frame_thread *thread)
{
    uint32_t sorted[TIMINGS] = { 0 };
    size_t count = __atomic_load_n(&thread->timing_count, __ATOMIC_ACQUIRE);
    count = MIN(count, TIMINGS);
    for (size_t i = 0; i < count; i++)
        sorted[i] = __atomic_load_n(&thread->timings_ns[i], __ATOMIC_RELAXED);
    qsort(sorted, count, sizeof *sorted, compare_timings);
    size_t middle = count / 2;
    return round(sorted[middle] / 1e3) / 1e3;
}

const struct queue *frame_thread_queue(const struct frame_thread *thread)
{
    return thread->queue;
}
