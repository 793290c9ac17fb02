#include "daemon/stream/reconfigure.h"

#include "daemon/base/log.h"
#include "daemon/stream/change.h"
#include "daemon/stream/handover.h"

/* What is to happen to one stream of the new configuration. */
struct entry {
    struct change change; /* has no renderer if the stream stays as it is */
    bool is_new;

    bool tried_checkpoint;
    int checkpoint_result;
    struct error checkpoint_err;
    json_t *resumed_boards; /* their descriptions, for the log */
};

struct attempt {
    struct stream_list *list;
    const json_t *handover;
    bool drops_set;

    /* These count the memory that a resumed board takes beyond the configured one. */
    size_t largest_resumed_bytes;
    size_t too_large_bytes; /* with such a board resumed, an earlier attempt ran out of memory */
    struct error memory_err;

    size_t count;
    struct entry entries[SHIMMER_STREAMS_MAX];
};

static int prepare_resumed(struct attempt *attempt, struct entry *entry,
                           const struct stream_config *configured, struct error *err)
{
    struct change *change = &entry->change;
    struct checkpoint checkpoint = { 0 };
    struct stream_config *config = NULL;
    int r = checkpoint_file_open(&change->stream->checkpoint, &checkpoint, err);
    if (r == 0)
        r = checkpoint_config(&checkpoint, configured, &config, err);
    size_t usual_bytes = renderer_memory_bytes(configured);
    size_t extra_bytes = r == 0 ? MAX(renderer_memory_bytes(config), usual_bytes) - usual_bytes : 0;
    if (extra_bytes >= attempt->too_large_bytes) {
        stream_config_destroy(config);
        r = FAIL(err, -ENOMEM, "%s", attempt->memory_err.text);
    }
    if (r == 0)
        r = change_prepare(attempt->list, change, config, err);
    if (r == 0)
        r = checkpoint_restore(&checkpoint, &change->renderer->scene, attempt->list->env.queue,
                               err);
    if (r == 0) {
        entry->resumed_boards = json_incref(json_object_get(checkpoint.about, "boards"));
        attempt->largest_resumed_bytes = MAX(attempt->largest_resumed_bytes, extra_bytes);
    } else {
        change_abandon(change);
    }
    checkpoint_finish(&checkpoint);
    return r;
}

/* Returns a new object with the keys that keep the running boards under `configured`. It is empty
 * if the configuration now starts other boards, and NULL if memory runs out. */
static json_t *keys_to_keep_boards(const struct stream *stream,
                                   const struct stream_config *configured)
{
    if (!stream->renderer || stream->configured->scene != configured->scene)
        return json_object();
    json_t *earlier = stream_config_starts(stream->configured);
    json_t *now = stream_config_starts(configured);
    json_t *size = json_pack("{sI sI}", "width", (json_int_t)configured->width, "height",
                             (json_int_t)configured->height);
    json_t *keys = NULL;
    struct error ignored;
    struct stream_config *resized = NULL; /* the earlier configuration, at the new size */
    if (size && json_equal(earlier, now) &&
        stream_config_amend(stream->configured, size, &resized, &ignored) == 0)
        keys = stream_config_resume_keys(stream->renderer->config, resized);
    stream_config_destroy(resized);
    json_decref(size);
    json_decref(earlier);
    json_decref(now);
    return keys ? keys : json_object();
}

static int prepare_configured(const struct attempt *attempt, struct change *change,
                              const struct stream_config *configured, struct error *err)
{
    struct stream_config *config = NULL;
    json_t *keys =
        attempt->drops_set ? json_object() : keys_to_keep_boards(change->stream, configured);
    int r = keys ? stream_config_resume(configured, keys, &config, err) : FAIL_MEMORY(err);
    json_decref(keys);
    if (r == -EINVAL)
        r = stream_config_create(configured->given, &config, err);
    return r != 0 ? r : change_prepare(attempt->list, change, config, err);
}

static int prepare_stream(struct attempt *attempt, const struct stream_config *configured,
                          struct error *err)
{
    struct stream_list *list = attempt->list;
    struct stream *stream = NULL;
    bool is_new = stream_list_find(list, configured->name.text, &stream, err) < 0;
    int r = is_new ? stream_create(list, &configured->name, &stream, err) : 0;
    if (r < 0)
        return r;
    struct entry *entry = &attempt->entries[attempt->count++];
    *entry = (struct entry){ .change.stream = stream, .is_new = is_new };
    if (!is_new && json_equal(stream->configured->given, configured->given) &&
        (!attempt->drops_set || json_equal(stream->renderer->config->given, configured->given)))
        return 0;
    if (handover_prepare(attempt->handover, list, &entry->change))
        return 0;

    entry->tried_checkpoint = stream_config_has_state(configured) &&
                              (is_new || !stream_config_has_state(stream->renderer->config));
    if (entry->tried_checkpoint)
        entry->checkpoint_result =
            prepare_resumed(attempt, entry, configured, &entry->checkpoint_err);
    return entry->change.renderer ? 0
                                  : prepare_configured(attempt, &entry->change, configured, err);
}

static void abandon_all(struct attempt *attempt)
{
    while (attempt->count > 0) {
        struct entry *entry = &attempt->entries[--attempt->count];
        change_abandon(&entry->change);
        json_decref(entry->resumed_boards);
        if (entry->is_new)
            stream_destroy(attempt->list, entry->change.stream);
    }
}

static int prepare_all(struct attempt *attempt, const struct reconfiguration *wanted,
                       struct error *err)
{
    for (size_t i = 0; i < wanted->count; i++) {
        int r = prepare_stream(attempt, wanted->streams[i], err);
        if (r < 0) {
            error_prefix(err, "stream %s", wanted->streams[i]->name.text);
            *err->key = '\0';
            abandon_all(attempt);
            return r;
        }
    }
    return 0;
}

static int commit_stream(struct stream_list *list, struct entry *entry,
                         struct stream_config **configured, struct error *err)
{
    struct stream *stream = entry->change.stream;
    if (!entry->change.renderer) {
        ring_set_index(stream->renderer->ring, stream->index);
        return 0;
    }
    SWAP(entry->change.configured, *configured);
    undo_history_clear(&stream->history);
    int r = change_commit(list, &entry->change, err);
    if (entry->tried_checkpoint)
        checkpoint_file_note_resume(&stream->checkpoint, entry->checkpoint_result,
                                    &entry->checkpoint_err);
    else if (!entry->is_new)
        stream_store_state(list, stream, false);

    for (size_t i = 0; i < json_array_size(entry->resumed_boards); i++)
        log_line(LOG_INFO, "stream %s: resuming Life at generation %lld", stream->name.text,
                 json_integer_value(
                     json_object_get(json_array_get(entry->resumed_boards, i), "generation")));
    json_decref(entry->resumed_boards);
    return r;
}

/* Lists the new configuration's streams in its order, and ends the others. */
static void replace_listed(struct attempt *attempt)
{
    struct stream_list *list = attempt->list;
    struct stream *stream;
    pthread_mutex_lock(&list->lock);
    TAILQ_FOREACH(stream, &list->streams, link)
        stream->listed = false;
    for (size_t i = 0; i < attempt->count; i++) {
        stream = attempt->entries[i].change.stream;
        stream->listed = true;
        TAILQ_REMOVE(&list->streams, stream, link);
        TAILQ_INSERT_TAIL(&list->streams, stream, link);
    }
    pthread_mutex_unlock(&list->lock);

    while ((stream = TAILQ_FIRST(&list->streams)) && !stream->listed) {
        stream_store_state(list, stream, false);
        stream_destroy(list, stream);
    }
}

/* What one stream resumes may take the memory that a later stream needs. This gives up the
 * handover, or else the largest board, for another attempt. Returns false if nothing is left to
 * give up. */
static bool give_up_memory(struct attempt *attempt, const struct error *err)
{
    if (attempt->handover) {
        log_line(LOG_WARNING, "starting from the configuration, without what commands did: %s",
                 err->text);
        attempt->handover = NULL;
        return true;
    }
    attempt->memory_err = *err;
    attempt->too_large_bytes = attempt->largest_resumed_bytes;
    attempt->largest_resumed_bytes = 0;
    return attempt->too_large_bytes > 0;
}

int reconfigure(struct stream_list *list, struct reconfiguration *wanted, struct error *err)
{
    struct attempt attempt = { list, wanted->handover, wanted->drops_set,
                               .too_large_bytes = SIZE_MAX };
    int r;
    do
        r = prepare_all(&attempt, wanted, err);
    while ((r == -ENOMEM || r == -EAGAIN) && give_up_memory(&attempt, err));
    if (r == 0 && wanted->before_commit && (r = wanted->before_commit(wanted->context, err)) < 0)
        abandon_all(&attempt);
    if (r < 0)
        return r;

    for (size_t i = 0; i < attempt.count; i++) {
        struct error unannounced;
        struct entry *entry = &attempt.entries[i];
        entry->change.stream->index = (uint32_t)i;
        if (commit_stream(list, entry, &wanted->streams[i], &unannounced) < 0)
            r = FAIL(err, 1, "stream %s: %s", entry->change.stream->name.text, unannounced.text);
    }
    replace_listed(&attempt);
    return r;
}
