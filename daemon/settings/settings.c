#include "daemon/settings/settings.h"

#include <unistd.h>

#include "common/text.h"
#include "daemon/base/log.h"
#include "daemon/settings/kept.h"
#include "daemon/stream/reconfigure.h"

#define UNCHARGED_BYTES (64 * KIB)

void settings_init(struct settings *settings, struct stream_list *list, struct config *config,
                   struct budget *budget)
{
    *settings = (struct settings){ list, config, .file.dir = list->state_dir,
                                   .memory.account = { budget, geteuid() } };
}

void settings_finish(struct settings *settings)
{
    json_decref(settings->kept);
    settings->kept = NULL;
    reservation_shrink(&settings->memory, 0);
}

/* Storing */

static size_t charged_bytes(json_t *kept)
{
    size_t bytes = keys_text_bytes(kept);
    return bytes > UNCHARGED_BYTES ? bytes : 0;
}

/* What is already stored is never refused for lack of room in the budget. */
static void adopt_kept(struct settings *settings, json_t *kept)
{
    struct error ignored;
    json_incref(kept);
    json_decref(settings->kept);
    settings->kept = kept;
    reservation_resize_generously(&settings->memory, charged_bytes(kept), "", &ignored);
}

int settings_store(struct settings *settings, json_t *kept, struct error *err)
{
    if (json_equal(kept, settings->kept))
        return 0;
    struct reservation *memory = &settings->memory;
    size_t old_bytes = memory->bytes;
    int r = kept ? instance_lock_hold(settings->list->instance_lock, err) : FAIL_MEMORY(err);
    if (r == 0)
        r = reservation_resize(memory, MAX(old_bytes, charged_bytes(kept)), "what is kept", err);
    if (r == 0)
        r = settings_file_store(&settings->file, kept, err);
    if (r < 0) {
        reservation_shrink(memory, old_bytes);
        error_prefix(err, "not kept, and nothing has changed");
        return -EIO; /* whatever the system's code was, the request is not at fault */
    }
    adopt_kept(settings, kept);
    settings->problem = (struct error){ 0 };
    return 0;
}

/* Bringing the streams into line */

struct plan {
    /* The caller fills these in, and the options of `change`. */
    struct settings *settings;
    struct config *config;
    json_t *kept;
    struct account payer; /* of a command; with none, the budget cannot refuse the plan */
    struct reconfiguration change;

    /* For each stream of the change. */
    struct name names[SHIMMER_STREAMS_MAX];
    const struct stream_config *configs[SHIMMER_STREAMS_MAX]; /* only to be compared */
    size_t kept_bytes[SHIMMER_STREAMS_MAX]; /* the memory that it takes beyond the file's stream */
};

static size_t file_stream_bytes(json_t *file_keys)
{
    struct error ignored;
    struct stream_config *config = NULL;
    size_t bytes = file_keys && stream_config_create(file_keys, &config, &ignored) == 0
                       ? renderer_memory_bytes(config)
                       : 0;
    stream_config_destroy(config);
    return bytes;
}

static int plan_stream(struct plan *plan, const char *name, json_t *keys, struct error *err)
{
    json_t *file_keys = json_object_get(plan->config->stream_keys, name);
    struct stream_config *config = config_take_stream(plan->config, keys);
    int r = config ? 0 : stream_config_create(keys, &config, err);
    if (r != 0) {
        error_prefix(err, "stream %s%s", name, keys == file_keys ? "" : ", with its kept settings");
        return r;
    }
    size_t i = plan->change.count++, bytes = renderer_memory_bytes(config);
    plan->configs[i] = plan->change.streams[i] = config;
    plan->names[i] = config->name;
    plan->kept_bytes[i] = keys == file_keys ? 0 : bytes - MIN(bytes, file_stream_bytes(file_keys));
    return 0;
}

static int plan_streams(struct plan *plan, struct error *err)
{
    json_t *streams = plan->kept ? kept_apply_all(plan->kept, plan->config->stream_keys) : NULL;
    size_t count = json_object_size(streams);
    int r = streams ? 0 : FAIL_MEMORY(err);
    if (r == 0 && (count < 1 || count > SHIMMER_STREAMS_MAX))
        r = FAIL(err, -EINVAL,
                 "with those that are added and removed there would be %zu streams, and there must "
                 "be 1 to %d",
                 count, SHIMMER_STREAMS_MAX);
    const char *name;
    json_t *keys;
    json_object_foreach(streams, name, keys)
        r = r < 0 ? r : plan_stream(plan, name, keys, err);
    json_decref(streams);
    return r;
}

static struct stream *running_stream(const struct plan *plan, size_t index)
{
    struct error ignored;
    struct stream *stream = NULL;
    stream_list_find(plan->settings->list, plan->names[index].text, &stream, &ignored);
    return stream;
}

static size_t growth_bytes(const struct plan *plan)
{
    size_t bytes = 0;
    for (size_t i = 0; i < plan->change.count; i++) {
        const struct stream *stream = running_stream(plan, i);
        size_t charged = stream ? stream->memory.bytes : 0;
        if (!stream || plan->change.drops_set ||
            !json_equal(stream->configured->given, plan->configs[i]->given))
            bytes += plan->kept_bytes[i] - MIN(plan->kept_bytes[i], charged);
    }
    return bytes;
}

/* reconfigure() lets a stream have its configured memory for nothing, but the part of it that is
 * kept came from a client. */
static void charge_changed_streams(const struct plan *plan)
{
    struct account account = plan->payer.budget ? plan->payer : plan->settings->memory.account;
    for (size_t i = 0; i < plan->change.count; i++) {
        struct error ignored;
        struct stream *stream = running_stream(plan, i);
        if (stream->configured != plan->configs[i])
            continue;
        if (stream->memory.bytes == 0)
            stream->memory.account = account;
        if (reservation_resize_generously(
                &stream->memory, stream->memory.bytes + plan->kept_bytes[i], "", &ignored) == 0)
            stream->uncharged_bytes -= plan->kept_bytes[i];
    }
}

static int carry_out(struct plan *plan, struct error *err)
{
    struct meter meter;
    meter_start(&meter, plan->payer);
    int r = meter_stop(&meter, plan_streams(plan, err), err);
    reservation_shrink(&meter.memory, 0);
    if (r == 0)
        r = reservation_resize(&meter.memory, growth_bytes(plan), "the change", err);
    if (r == 0)
        r = reconfigure(plan->settings->list, &plan->change, err);
    reservation_shrink(&meter.memory, 0);
    if (r >= 0)
        charge_changed_streams(plan);
    config_drop_streams(plan->config);
    while (plan->change.count > 0)
        stream_config_destroy(plan->change.streams[--plan->change.count]);
    return r;
}

static int store_plan(void *context, struct error *err)
{
    const struct plan *plan = context;
    return settings_store(plan->settings, plan->kept, err);
}

int settings_replace(struct settings *settings, json_t *kept, bool drops_set,
                     struct account account, struct error *err)
{
    struct plan plan = { settings, settings->config, kept, account,
                         .change = { .drops_set = drops_set, .before_commit = store_plan } };
    plan.change.context = &plan;
    return carry_out(&plan, err);
}

/* Starting */

/* Tells whoever reads the configuration file and then the log why the two differ. */
static void log_kept(const struct settings *settings)
{
    const char *name, *key;
    json_t *entry, *value;
    json_object_foreach(json_object_get(settings->kept, "streams"), name, entry) {
        json_t *file_keys = settings_file_keys(settings, name);
        json_t *in_force = kept_keys_in_force(entry, file_keys);
        char used[512] = "", unused[512] = "";
        json_object_foreach(json_object_get(entry, "keys"), key, value) {
            char *list = json_object_get(in_force, key) ? used : unused;
            text_append(list, sizeof used, "%s%s", *list ? ", " : "", key);
        }
        json_decref(in_force);
        if (!file_keys && !kept_entry_is(entry, "added"))
            continue;
        if (kept_entry_is(entry, "removed")) {
            log_line(LOG_INFO, "stream %s: left out, since it has been removed", name);
            continue;
        }
        if (*used)
            log_line(LOG_INFO, "stream %s: using what was kept for %s", name, used);
        if (*unused)
            log_line(LOG_WARNING,
                     "stream %s: not using what was kept for %s, since the file now gives it "
                     "another scene",
                     name, unused);
    }
}

static int start_with(struct settings *settings, json_t *kept, const json_t *handover,
                      struct error *err)
{
    struct plan plan = { settings, settings->config, kept, .change.handover = handover };
    int r = carry_out(&plan, err);
    if (r >= 0)
        adopt_kept(settings, kept);
    return r;
}

/* Removes the entries of the streams whose keys are refused. Returns whether there were any. */
static bool remove_invalid_entries(const struct settings *settings, json_t *kept)
{
    json_t *streams = kept_apply_all(kept, settings->config->stream_keys), *keys;
    bool removed = false;
    const char *name;
    json_object_foreach(streams, name, keys) {
        struct error ignored;
        struct stream_config *config = NULL;
        if (kept_entry(kept, name) && stream_config_create(keys, &config, &ignored) == -EINVAL)
            removed |= json_object_del(json_object_get(kept, "streams"), name) == 0;
        stream_config_destroy(config);
    }
    json_decref(streams);
    return removed;
}

/* Records and logs why the stored settings, or some of them, are not in force. Those that cannot
 * work are set aside. Those that may work at the next start stay where they are. */
static void note_failure(struct settings *settings, int result, const struct error *cause)
{
    struct settings_file *file = &settings->file;
    bool is_lasting = result == -EBADMSG || result == -ESTALE || result == -EINVAL;
    bool some_work = json_object_size(json_object_get(settings->kept, "streams")) > 0;
    char path[PATH_MAX];
    struct error err, *problem = &settings->problem;
    file->aside_suffix = result == -EBADMSG ? "damaged" : "unused";
    if (!is_lasting)
        error_set(problem, "the kept settings are not in force: %s; mend that, and restart",
                  cause->text);
    else if (settings_file_set_aside(file, some_work, path, &err) < 0)
        error_set(problem, "kept settings are not in force: %s; %s", cause->text, err.text);
    else
        error_set(problem, "kept settings are set aside as %s: %s", path, cause->text);
    log_line(LOG_WARNING, "%s", problem->text);
    if (some_work && settings_file_store(file, settings->kept, &err) < 0)
        log_line(LOG_WARNING, "%s", err.text);
}

int settings_start(struct settings *settings, const json_t *handover, struct error *err)
{
    struct error cause;
    json_t *stored = NULL, *none = json_pack("{s{}}", "streams");
    int failure = settings_file_read(&settings->file, &stored, &cause);
    int r = start_with(settings, stored ? stored : none, handover, err);
    if (r < 0 && stored) {
        failure = r;
        cause = *err;
        if (r == -EINVAL && remove_invalid_entries(settings, stored))
            r = start_with(settings, stored, handover, err);
        if (r < 0)
            r = start_with(settings, none, handover, err);
    }
    if (r >= 0 && failure < 0 && (stored || failure != -ENOENT))
        note_failure(settings, failure, &cause);
    log_kept(settings);
    json_decref(stored);
    json_decref(none);
    return r;
}

/* Reloading */

static bool agree(const json_t *one, const json_t *other, const char *key)
{
    const json_t *value = json_object_get(one, key), *other_value = json_object_get(other, key);
    return value == other_value || json_equal(value, other_value);
}

static void find_overridden(const struct stream *stream, json_t *old_keys, json_t *new_keys,
                            json_t *overridden)
{
    json_t *either = json_copy(new_keys), *value;
    json_object_update(either, old_keys);
    const char *key, *name = stream->name.text;
    json_object_foreach(either, key, value) {
        if (agree(old_keys, new_keys, key) || agree(new_keys, stream->configured->given, key))
            continue;
        json_array_append_new(overridden, json_sprintf("%s.%s", name, key));
        log_line(LOG_WARNING,
                 "stream %s: the file has changed %s, but what was kept overrides it; \"shimmerctl "
                 "reset %s\" drops that",
                 name, key, name);
    }
    json_decref(either);
}

int settings_reload(struct settings *settings, json_t *overridden, struct error *err)
{
    struct config config;
    int r = config_reload(settings->config, &config, err);
    if (r == 0) {
        r = carry_out(&(struct plan){ settings, &config, .kept = settings->kept }, err);
        if (r == -EINVAL && json_object_size(json_object_get(settings->kept, "streams")) > 0)
            text_append(err->text, sizeof err->text, "; change the file, or reset what was kept");
    }
    if (r >= 0) {
        SWAP(*settings->config, config);
        budget_set_limits(settings->memory.account.budget, settings->config->limits);
        if (!settings->file.aside_suffix)
            settings->problem = (struct error){ 0 };
        log_kept(settings);
        for (struct stream *each = NULL; (each = stream_list_next(settings->list, each));)
            find_overridden(each, json_object_get(config.stream_keys, each->name.text),
                            settings_file_keys(settings, each->name.text), overridden);
    }
    config_finish(&config);
    return r;
}
