#include "daemon/stream/stream.h"

#include "common/clock.h"
#include "daemon/stream/metronome.h"

struct stream {
    struct name name;
    struct mailbox *mailbox;
    pthread_t thread;

    pthread_mutex_t lock; /* over the next two */
    struct letters errands;
    bool stopping;
    pthread_cond_t news;

    /* The thread's own. */
    struct stage stage;
    struct metronome metronome;
    struct moment latest; /* of the newest frame, with no time elapsed */
    bool resumed, moving;
    time_t hours_checked;
    struct errand *showing; /* while its exhibit fades in */
};

static struct moment moment_of(const struct metronome *metronome)
{
    return (struct moment){ .tick = metronome->tick, .fps = metronome->millifps / 1e3 };
}

/* The time for which a stream stood still is neither missed nor made up. */
static void update_motion(struct stream *stream)
{
    bool moving = stage_is_playing(&stream->stage) || guest_is_moving(&stream->stage.guest);
    if (moving && !stream->moving)
        metronome_start(&stream->metronome, stream->metronome.millifps, instant_now());
    stream->moving = moving;
}

static void publish_due_frame(struct stream *stream)
{
    uint64_t missed = metronome_take(&stream->metronome, instant_now());
    ring_add_missed(stream->stage.ring, missed);
    double elapsed = (double)(missed + 1) / moment_of(&stream->metronome).fps;

    struct moment moment = stream->latest;
    if (stage_is_playing(&stream->stage)) {
        moment = stream->latest = moment_of(&stream->metronome);
        moment.elapsed = elapsed;
        moment.resumed = stream->resumed;
        stream->resumed = false;
    }
    stage_publish(&stream->stage, &moment, elapsed);
}

static void keep_hours(struct stream *stream)
{
    time_t now = time(NULL);
    if (now == stream->hours_checked)
        return;
    if (now / 60 != stream->hours_checked / 60)
        tzset(); /* in case the machine has been given another zone */
    stream->hours_checked = now;
    stage_keep_hours(&stream->stage, &stream->latest);
}

/* A scene that stays is drawn again at its latest moment; a new one starts at the present. */
static int adopt(struct stream *stream, struct plan *plan, struct error *err)
{
    const struct plan *old = stream->stage.plan;
    bool new_scene = !old || old->scene != plan->scene;
    uint32_t millifps = plan_millifps(plan);
    struct metronome present;
    metronome_start(&present, millifps, instant_now());

    struct moment moment = new_scene ? moment_of(&present) : stream->latest;
    int r = stage_adopt(&stream->stage, plan, &moment, err);
    if (r < 0)
        return r;
    stream->latest = moment;
    if (new_scene || millifps != stream->metronome.millifps)
        metronome_start(&stream->metronome, millifps, instant_now());
    return 0;
}

static int amend(struct stream *stream, json_t *changes, bool afresh, struct error *err)
{
    struct plan *plan = NULL;
    int r = plan_amend(stream->stage.plan, changes, &plan, err);
    if (r < 0)
        return r;
    plan->afresh = afresh;
    return adopt(stream, plan, err);
}

static int load_or_save(struct stream *stream, struct errand *errand)
{
    const struct scene *scene = stream->stage.plan->scene;
    struct error *err = &errand->err;
    if (!scene->load)
        return REFUSE(err, "stream", "%s shows %s, which has no board; choose one that shows life",
                      stream->name.text, scene->name);
    if (errand->kind == ERRAND_SAVE)
        return scene->save(stream->stage.act.state, &errand->cells, &errand->reply, err);
    int r = scene->load(errand->changes, err);
    return r < 0 ? r : amend(stream, errand->changes, true, err);
}

static int next(struct stream *stream, struct error *err)
{
    const struct act *act = &stream->stage.act;
    if (!act->scene->next)
        return REFUSE(
            err, "stream",
            "%s shows %s, which has no next part; choose one that shows playlist or fractal",
            stream->name.text, act->scene->name);
    act->scene->next(act->state);
    return 0;
}

static void finish_showing(struct stream *stream)
{
    if (stream->showing)
        mailbox_post(stream->mailbox, &stream->showing->letter);
    stream->showing = NULL;
}

static void run_errand(struct stream *stream, struct errand *errand)
{
    errand->result = 0;
    switch (errand->kind) {
    case ERRAND_SET:
        errand->result = amend(stream, errand->changes, false, &errand->err);
        break;
    case ERRAND_PAUSE:
    case ERRAND_RESUME:
        stream->resumed |= stream->stage.paused;
        stage_set_paused(&stream->stage, errand->kind == ERRAND_PAUSE);
        break;
    case ERRAND_NEXT:
        errand->result = next(stream, &errand->err);
        break;
    case ERRAND_SHOW:
        finish_showing(stream);
        errand->result =
            stage_show(&stream->stage, &errand->exhibit, &stream->latest, &errand->err);
        stream->showing = errand;
        return;
    case ERRAND_LOAD:
    case ERRAND_SAVE:
        errand->result = load_or_save(stream, errand);
        break;
    }
    mailbox_post(stream->mailbox, &errand->letter);
}

/* Sleeps until a frame or a heartbeat is due or an errand comes. False once it is time to end. */
static bool await(struct stream *stream, struct letter **errand)
{
    int64_t wake_ns = monotonic_ns() + SHIMMER_HEARTBEAT_MS * NS_PER_MS;
    if (stream->moving)
        wake_ns = MIN(wake_ns, stream->metronome.due_ns);
    struct timespec wake = timespec_from_ns(wake_ns);

    pthread_mutex_lock(&stream->lock);
    if (TAILQ_EMPTY(&stream->errands) && !stream->stopping)
        pthread_cond_clockwait(&stream->news, &stream->lock, CLOCK_MONOTONIC, &wake);
    *errand = TAILQ_FIRST(&stream->errands);
    if (*errand)
        TAILQ_REMOVE(&stream->errands, *errand, link);
    bool going_on = *errand || !stream->stopping;
    pthread_mutex_unlock(&stream->lock);
    return going_on;
}

/* A frame and an errand take turns, so that neither can starve the other. */
static void *run(void *argument)
{
    struct stream *stream = argument;
    char thread_name[16];
    snprintf(thread_name, sizeof thread_name, "%.15s", stream->name.text);
    pthread_setname_np(pthread_self(), thread_name);

    update_motion(stream);
    for (struct letter *errand; await(stream, &errand);) {
        if (stream->moving && monotonic_ns() >= stream->metronome.due_ns)
            publish_due_frame(stream);
        else
            ring_beat(stream->stage.ring);
        if (errand)
            run_errand(stream, CONTAINER_OF(errand, struct errand, letter));
        keep_hours(stream);
        update_motion(stream);
        if (!guest_is_arriving(&stream->stage.guest))
            finish_showing(stream);
    }
    finish_showing(stream);
    return NULL;
}

static int start(struct stream *stream, const struct venue *venue, uint32_t index,
                 struct plan *plan, struct error *err)
{
    int r = stage_init(&stream->stage, venue, index, err);
    if (r < 0) {
        plan_destroy(plan);
        return r;
    }
    r = adopt(stream, plan, err);
    if (r < 0)
        return r;
    r = -pthread_create(&stream->thread, NULL, run, stream);
    return r < 0 ? FAIL_CODE(err, r, "cannot start a thread") : 0;
}

int stream_create(const struct venue *venue, uint32_t index, struct plan *plan,
                  struct mailbox *mailbox, struct stream **out, struct error *err)
{
    struct stream *stream = malloc(sizeof *stream);
    if (!stream) {
        plan_destroy(plan);
        return FAIL_MEMORY(err);
    }
    *stream = (struct stream){
        .name = plan->name,
        .mailbox = mailbox,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .news = PTHREAD_COND_INITIALIZER,
    };
    TAILQ_INIT(&stream->errands);

    int r = start(stream, venue, index, plan, err);
    if (r < 0) {
        error_prefix(err, "stream %s", stream->name.text);
        stream_destroy(stream);
        return r;
    }
    *out = stream;
    return 0;
}

void stream_stop(struct stream *stream)
{
    pthread_mutex_lock(&stream->lock);
    stream->stopping = true;
    pthread_cond_signal(&stream->news);
    pthread_mutex_unlock(&stream->lock);
    pthread_join(stream->thread, NULL);
}

void stream_destroy(struct stream *stream)
{
    stage_finish(&stream->stage);
    free(stream);
}

void stream_send(struct stream *stream, struct errand *errand)
{
    pthread_mutex_lock(&stream->lock);
    TAILQ_INSERT_TAIL(&stream->errands, &errand->letter, link);
    pthread_cond_signal(&stream->news);
    pthread_mutex_unlock(&stream->lock);
}

const char *stream_name(const struct stream *stream)
{
    return stream->name.text;
}

struct stage *stream_stage(struct stream *stream)
{
    return &stream->stage;
}
