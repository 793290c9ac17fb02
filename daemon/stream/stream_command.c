#include "daemon/stream/stream_command.h"

#include "daemon/base/log.h"
#include "daemon/stream/change.h"

int command_reply_with_stream(struct stream_command *command, const struct stream *stream)
{
    command->outcome.reply = json_pack("{so}", "stream", stream_describe(stream));
    return command->outcome.reply ? 0 : FAIL_MEMORY(&command->outcome.err);
}

int command_pause(struct stream_command *command, struct stream *stream)
{
    stream_pause(stream, true);
    return command_reply_with_stream(command, stream);
}

int command_resume(struct stream_command *command, struct stream *stream)
{
    stream_pause(stream, false);
    return command_reply_with_stream(command, stream);
}

int command_next(struct stream_command *command, struct stream *stream)
{
    const struct scene *scene = stream->renderer->config->scene;
    if (!scene->input)
        return REFUSE(&command->outcome.err, "stream",
                      "%s shows %s, which has no next part; choose one that shows playlist or "
                      "fractal",
                      stream->name.text, scene->name);
    frame_thread_input(stream->thread, &(struct input){ .kind = INPUT_NEXT });
    return command_reply_with_stream(command, stream);
}

/* Results */

int command_allocate_result(struct stream_command *command, struct result_buffer *buffer,
                            const char *what)
{
    struct outcome *outcome = &command->outcome;
    int r = command->in_line ? result_buffer_check_inline(buffer, &outcome->err) : 0;
    if (r == 0)
        r = reservation_resize(&outcome->memory, result_buffer_bytes(buffer), what, &outcome->err);
    return r < 0 ? r : result_buffer_allocate(buffer, &outcome->err);
}

/* Returns false if the frame was drawn over meanwhile. */
static bool copy_newest_frame(const struct stream *stream, const struct result_buffer *buffer,
                              struct shimmer_slot *slot, struct zoom_entry *zoom)
{
    return ring_peek(stream->renderer->ring, slot, buffer->data) &&
           zoom_log_read(frame_thread_zoom_log(stream->thread), slot->frame, zoom);
}

/* Has the frame thread draw a frame into a texture as well, which nothing then draws over. */
static int capture_frame(struct stream_command *command, struct stream *stream,
                         const struct result_buffer *buffer, struct shimmer_slot *slot,
                         struct zoom_entry *zoom)
{
    struct outcome *outcome = &command->outcome;
    struct queue *queue = command->list->env.queue;
    int r = reservation_resize(&outcome->memory, 2 * result_buffer_bytes(buffer),
                               "a snapshot of a fast or fading stream", &outcome->err);
    if (r < 0)
        return r;
    struct texture *texture = texture_create(queue, buffer->width, buffer->height);
    if (!texture)
        return FAIL_MEMORY(&outcome->err);
    /* Writing to the texture here keeps its page faults off the frame thread. */
    texture_write(queue, texture, &(struct picture){ buffer->data, buffer->width, buffer->height });
    if (frame_thread_capture(stream->thread, texture, slot, zoom))
        texture_read(queue, texture, buffer->data);
    else if (!copy_newest_frame(stream, buffer, slot, zoom))
        r = FAIL(&outcome->err, -EBUSY, "the stream closed and opened meanwhile; try again");
    texture_destroy(texture);
    return r;
}

int command_snapshot(struct stream_command *command, struct stream *stream)
{
    /* The first try also faults the buffer's pages in, so the second is several times quicker. */
    enum { COPY_TRIES = 2 };
    struct size size = stream_config_size(stream->renderer->config);
    struct result_buffer buffer = { "bgra", size.width, size.height,
                                    .stride_bytes = picture_bytes(size.width, 1) };
    struct shimmer_slot slot;
    struct zoom_entry zoom;
    int r = command_allocate_result(command, &buffer, "the snapshot");
    /* A snapshot shows the settings that the stream has been given, even while it fades to them. */
    bool whole = false, fading = frame_thread_is_fading(stream->thread) ||
                                 signage_is_changing(&stream->renderer->signage);
    for (int i = 0; r == 0 && !whole && !fading && i < COPY_TRIES; i++)
        whole = copy_newest_frame(stream, &buffer, &slot, &zoom);
    if (r == 0 && !whole)
        r = capture_frame(command, stream, &buffer, &slot, &zoom);
    if (r == 0) {
        command->outcome.reply =
            json_pack("{sI sf si si so*}", "frame", (json_int_t)slot.frame, "step", slot.step,
                      "width", size.width, "height", size.height, "request",
                      zoom.has_zoom ? zoom_frame_request(&zoom.zoom) : NULL);
        r = result_buffer_attach(&buffer, command->in_line, &command->outcome);
    }
    result_buffer_finish(&buffer);
    return r;
}

/* Showing a job's result */

int check_can_show(const struct stream *stream, double seconds, struct error *err)
{
    const struct scene *scene = stream->renderer->config->scene;
    if (seconds > 0 || scene == &still_scene)
        return 0;
    return REFUSE(err, "show",
                  "stream %s has a scene of its own, %s; add --for 30s, or choose one whose scene "
                  "is \"still\"",
                  stream->name.text, scene->name);
}

static int show_as_scene(struct stream_command *command, struct stream *stream)
{
    json_t *no_keys = json_object();
    struct renderer_options options = { .shown = &command->shown,
                                        .account = command->outcome.memory.account };
    int r = change_keys(command->list, stream, no_keys, options, &command->outcome.err);
    json_decref(no_keys);
    return r < 0 ? r : result_buffer_attach(command->result, command->in_line, &command->outcome);
}

static int show_as_overlay(struct stream_command *command, struct stream *stream)
{
    struct outcome *outcome = &command->outcome;
    if (ring_state(stream->renderer->ring) == SHIMMER_CLOSED)
        return REFUSE(&outcome->err, "show",
                      "stream %s is outside its opening hours; choose another, or set its hours",
                      stream->name.text);
    struct overlay *overlay = NULL;
    int r = overlay_create(&command->list->env, stream->renderer->config, &command->shown,
                           outcome->memory.account, &overlay, &outcome->err);
    if (r < 0)
        return r;
    r = result_buffer_attach(command->result, command->in_line, outcome);
    if (r < 0) {
        overlay_destroy(overlay);
        return r;
    }
    frame_thread_show(stream->thread, overlay, command->loop, &command->done);
    return COMMAND_DEFERRED;
}

/* The stream is checked again here, because its scene may have changed while the job ran. */
int command_show(struct stream_command *command, struct stream *stream)
{
    const struct shown_result *shown = &command->shown;
    if (check_can_show(stream, shown->seconds, &command->outcome.err) < 0)
        return -EINVAL;
    uid_t user = command->outcome.memory.account.user; /* A deferred command may soon be freed. */
    int r = shown->seconds == 0 && shown->scene == stream->renderer->config->scene
                ? show_as_scene(command, stream)
                : show_as_overlay(command, stream);
    if (r >= 0)
        log_line(LOG_INFO, "stream %s: showing a result for user %u", stream->name.text, user);
    return r;
}
