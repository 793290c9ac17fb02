#include "daemon/stream/change.h"

static bool is_command(const struct change *change)
{
    return change->options.account.budget != NULL;
}

static size_t excess(size_t bytes, size_t allowed)
{
    return bytes > allowed ? bytes - allowed : 0;
}

int change_prepare(struct stream_list *list, struct change *change, struct stream_config *config,
                   struct error *err)
{
    const struct stream *stream = change->stream;
    size_t growth =
        excess(renderer_memory_bytes(config), stream->uncharged_bytes + stream->memory.bytes);
    /* One user pays for a stream: whoever first made it grow. */
    bool has_payer = is_command(change) && stream->memory.bytes > 0;
    change->growth = (struct reservation){ .account = has_payer ? stream->memory.account
                                                                : change->options.account };
    int r = instance_lock_hold(list->instance_lock, err);
    if (r == 0)
        r = reservation_resize(&change->growth, growth, "the change", err);
    if (r == 0)
        r = renderer_create(&list->env, config, stream->renderer, change->options,
                            &change->renderer, err);
    else
        stream_config_destroy(config);
    if (r != 0)
        change_abandon(change);
    return r;
}

void change_abandon(struct change *change)
{
    renderer_destroy(change->renderer);
    change->renderer = NULL;
    reservation_shrink(&change->growth, 0);
}

/* A stream is charged for the memory that commands have added to what it was configured with. */
static void update_charge(struct change *change)
{
    struct stream *stream = change->stream;
    size_t bytes = renderer_memory_bytes(stream->renderer->config);
    if (change->growth.bytes > 0)
        stream->memory.account = change->growth.account;
    reservation_merge(&stream->memory, &change->growth);
    if (!is_command(change))
        stream->uncharged_bytes =
            MAX(renderer_memory_bytes(stream->configured), excess(bytes, stream->memory.bytes));
    reservation_shrink(&stream->memory, excess(bytes, stream->uncharged_bytes));
}

/* Fails, saying why, unless the next config starts the same boards as the old. */
static int compare_starts(const struct stream_config *old, const struct stream_config *next,
                          struct error *why)
{
    json_t *earlier = stream_config_starts(old), *now = stream_config_starts(next);
    int r = checkpoint_compare_starts(earlier, now, why);
    json_decref(earlier);
    json_decref(now);
    return r;
}

/* Whether the running boards end without a command having asked for others in their place. */
static bool abandons_state(const struct change *change, struct error *why)
{
    const struct stream_config *old = change->stream->renderer->config;
    const struct stream_config *next = change->renderer->config;
    if (!is_command(change) && old->scene == next->scene)
        return compare_starts(old, next, why) < 0;
    if (old->scene == next->scene &&
        !size_equal(stream_config_size(old), stream_config_size(next)) &&
        compare_starts(old, next, why) < 0) {
        error_set(why, "set changed the size of the frame, and that started another board");
        return true;
    }
    json_t *keys = stream_config_resume_keys(next, old);
    bool abandons = !keys;
    json_decref(keys);
    error_set(why, "%s gave the stream another scene or other items",
              is_command(change) ? "set" : "a reload");
    return abandons;
}

static int swap_renderers(struct stream_list *list, struct change *change, struct error *err)
{
    struct stream *stream = change->stream;
    struct renderer *next = change->renderer;
    ring_set_index(next->ring, stream->index);
    struct fade *fade = stream->renderer ? fade_create(list->env.queue, stream->renderer, next,
                                                       change->options.account)
                                         : NULL;
    frame_thread_commit(stream->thread, next, change->options.shown != NULL, fade);
    /* A new ring is announced only now that it has a frame. */
    int r = next->owns_ring ? ring_announce(next->ring, err) : 0;
    if (!next->owns_ring && stream->renderer)
        SWAP(next->owns_ring, stream->renderer->owns_ring);
    pthread_mutex_lock(&list->lock);
    SWAP(stream->renderer, change->renderer);
    pthread_mutex_unlock(&list->lock);
    return r;
}

int change_commit(struct stream_list *list, struct change *change, struct error *err)
{
    struct stream *stream = change->stream;
    struct error why;
    bool starts_boards = false;
    if (stream->renderer) {
        const struct stream_config *old = stream->renderer->config;
        starts_boards =
            change->options.restart || compare_starts(old, change->renderer->config, &why) < 0;
        if (stream_config_has_state(old) && abandons_state(change, &why)) {
            stream_store_state(list, stream, false);
            checkpoint_file_disown(&stream->checkpoint, &why);
            starts_boards = true;
        }
    }

    int r = swap_renderers(list, change, err);
    if (change->configured) {
        SWAP(stream->configured, change->configured);
        stream_config_destroy(change->configured);
        change->configured = NULL;
    }
    update_charge(change);
    change_abandon(change); /* It now holds the old renderer. */
    if (is_command(change) && starts_boards)
        stream_store_state(list, stream, true);
    return r;
}

int change_keys(struct stream_list *list, struct stream *stream, json_t *keys,
                struct renderer_options options, struct error *err)
{
    struct stream_config *config = NULL;
    struct meter meter;
    meter_start(&meter, options.account);
    int r = stream_config_amend(stream->renderer->config, keys, &config, err);
    r = meter_stop(&meter, r, err);
    reservation_shrink(&meter.memory, 0); /* The change is charged for all that the config keeps. */

    struct change change = { stream, .options = options };
    if (r == 0)
        r = change_prepare(list, &change, config, err);
    return r != 0 ? r : change_commit(list, &change, err);
}
