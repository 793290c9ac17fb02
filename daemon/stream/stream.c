#include "daemon/stream/stream.h"

#include "common/text.h"
#include "daemon/scenes/playlist.h"

struct stream *stream_list_next(const struct stream_list *list, const struct stream *previous)
{
    struct stream *stream = previous ? TAILQ_NEXT(previous, link) : TAILQ_FIRST(&list->streams);
    while (stream && !stream->listed)
        stream = TAILQ_NEXT(stream, link);
    return stream;
}

int stream_list_find(const struct stream_list *list, const char *name, struct stream **out,
                     struct error *err)
{
    struct hint hint = { .typed = name };
    for (*out = NULL; (*out = stream_list_next(list, *out));) {
        if (strcmp((*out)->name.text, name) == 0)
            return 0;
        hint_offer(&hint, (*out)->name.text);
    }
    return FAIL(err, -ENODEV, "there is no stream \"%.40s\"; %s", name, hint_text(&hint));
}

/* Returns NULL unless the newest frame shows a zoom. A ring that has just been replaced no longer
 * matches the log, so the tries are limited. */
static json_t *describe_zoom(const struct stream *stream)
{
    enum { TRIES = 3 };
    const struct ring *ring = stream->renderer->ring;
    struct shimmer_slot slot;
    struct zoom_entry entry;
    bool whole = false;
    for (int i = 0; i < TRIES && !whole; i++)
        whole = ring_peek(ring, &slot, NULL) &&
                zoom_log_read(frame_thread_zoom_log(stream->thread), slot.frame, &entry);
    if (!whole || !entry.has_zoom)
        return NULL;
    if (ring_state(ring) != SHIMMER_RUNNING)
        entry.zoom.speed = 0;
    return zoom_frame_status(&entry.zoom);
}

/* Returns NULL unless the scene is a playlist. */
static json_t *describe_item(const struct renderer *renderer)
{
    if (renderer->config->scene != &playlist_scene)
        return NULL;
    return json_integer((json_int_t)playlist_current_item(renderer->scene.state) + 1);
}

json_t *stream_describe(const struct stream *stream)
{
    static const char *const states[] = {
        [SHIMMER_RUNNING] = "running",
        [SHIMMER_PAUSED] = "paused",
        [SHIMMER_CLOSED] = "closed",
        [SHIMMER_RETIRED] = "closed", /* another daemon has taken the instance over */
    };
    const struct renderer *renderer = stream->renderer;
    const struct stream_config *config = renderer->config;
    struct shimmer_slot slot;
    while (!ring_peek(renderer->ring, &slot, NULL))
        continue;
    int fingers = config->touch ? touch_queue_count(frame_thread_touches(stream->thread), NULL) : 0;
    return json_pack("{ss ss ss ss sI sI sf sI sI sf sf sb sb si sb so* so* so*}", "name",
                     stream->name.text, "scene", config->scene->name, "showing", slot.scene,
                     "state", states[ring_state(renderer->ring)], "width",
                     (json_int_t)config->width, "height", (json_int_t)config->height, "fps",
                     stream_config_millifps(config) / 1e3, "frames", (json_int_t)slot.frame,
                     "missed", (json_int_t)ring_missed(renderer->ring), "frame_ms",
                     frame_thread_frame_ms(stream->thread), "step", slot.step, "staged",
                     target_is_staged(renderer->target), "touch", config->touch, "fingers", fingers,
                     "playing", frame_thread_has_visitor(stream->thread), "zoom",
                     describe_zoom(stream), "item", describe_item(renderer), "overridden",
                     frame_thread_override(stream->thread).until ? json_true() : NULL);
}

int stream_create(struct stream_list *list, const struct name *name, struct stream **out,
                  struct error *err)
{
    struct stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return FAIL_MEMORY(err);
    stream->name = *name;
    checkpoint_file_init(&stream->checkpoint, list->state_dir, stream->name.text);
    int r = frame_thread_create(list->env.backend, name->text, list->manager, &stream->thread, err);
    if (r < 0) {
        free(stream);
        return r;
    }
    pthread_mutex_lock(&list->lock);
    TAILQ_INSERT_TAIL(&list->streams, stream, link);
    pthread_mutex_unlock(&list->lock);
    *out = stream;
    return 0;
}

void stream_destroy(struct stream_list *list, struct stream *stream)
{
    /* It stays in the list until its thread has ended, so that the watchdog sees a hang. */
    frame_thread_stop(stream->thread);
    pthread_mutex_lock(&list->lock);
    TAILQ_REMOVE(&list->streams, stream, link);
    pthread_mutex_unlock(&list->lock);

    frame_thread_destroy(stream->thread);
    renderer_destroy(stream->renderer);
    stream_config_destroy(stream->configured);
    undo_history_clear(&stream->history);
    checkpoint_file_finish(&stream->checkpoint);
    reservation_shrink(&stream->memory, 0);
    free(stream);
}

void stream_pause(struct stream *stream, bool paused)
{
    stream->paused = paused;
    frame_thread_pause(stream->thread, paused);
}

struct state_writer {
    struct stream *stream;
    const struct backend *backend;
    struct queue *queue;
    json_t *about;
};

static struct state_writer start_writer(const struct stream_list *list, struct stream *stream)
{
    return (
        struct state_writer){ stream, list->env.backend, list->env.queue,
                              checkpoint_describe(stream->configured, stream->renderer->config) };
}

static int write_state(FILE *file, void *context, struct error *err)
{
    const struct state_writer *writer = context;
    struct stream *stream = writer->stream;
    frame_thread_set_saving(stream->thread, true);
    int r = checkpoint_write(file, writer->about, &stream->renderer->scene, writer->queue, err);
    frame_thread_set_saving(stream->thread, false);
    if (r == 0)
        r = backend_check_memory(writer->backend, err);
    return r < 0 ? r : checkpoint_seal(file, err);
}

int stream_write_state(const struct stream_list *list, struct stream *stream, FILE *file,
                       struct error *err)
{
    struct state_writer writer = start_writer(list, stream);
    int r = write_state(file, &writer, err);
    json_decref(writer.about);
    return r;
}

void stream_store_state(const struct stream_list *list, struct stream *stream, bool urgent)
{
    /* A daemon whose instance has been taken over must not overwrite its successor's files. */
    struct error ignored;
    if (!list->state_dir->folder || !stream_config_has_state(stream->renderer->config) ||
        instance_lock_hold(list->instance_lock, &ignored) == -EBUSY)
        return;
    struct state_writer writer = start_writer(list, stream);
    frame_thread_set_saving(stream->thread, true);
    int r = checkpoint_describe_boards(writer.about, &stream->renderer->scene, writer.queue);
    frame_thread_set_saving(stream->thread, false);
    if (checkpoint_file_needs(&stream->checkpoint, r == 0 ? writer.about : NULL, urgent))
        checkpoint_file_store(&stream->checkpoint, writer.about, write_state, &writer);
    json_decref(writer.about);
}
