/* The command that follows the daemon's state. The daemon sends whole states, and the changes are
 * found here by comparing each with the one before. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "clients/shared/fields.h"

struct watcher {
    bool json;
    json_t *state; /* the latest, or NULL before the first */
};

static bool differs(const json_t *old, const json_t *new, const char *field)
{
    return !json_equal(json_object_get(old, field), json_object_get(new, field));
}

/* The member of `list` that has the same `id_field` as `item`, or NULL. */
static const json_t *find_match(const json_t *list, const json_t *item, const char *id_field)
{
    size_t i;
    const json_t *each;
    json_array_foreach(list, i, each)
        if (!differs(each, item, id_field))
            return each;
    return NULL;
}

/* `old` is NULL for a stream that has just appeared, and `new` for one that has gone. */
static void print_stream_change(const json_t *old, const json_t *new)
{
    const char *name = text_field(new ? new : old, "name");
    if (!new) {
        printf("stream %s: removed\n", name);
        return;
    }
    if (!old) {
        printf("stream %s: %s, scene %s\n", name, text_field(new, "state"),
               text_field(new, "scene"));
        return;
    }
    const char *key;
    json_t *values = json_object_get(new, "values"), *value;
    json_object_foreach(values, key, value) {
        const json_t *sources = json_object_get(new, "sources");
        bool is_kept = strcmp(text_field(sources, key), "kept") == 0;
        if (!differs(json_object_get(old, "values"), values, key) &&
            !(is_kept && differs(json_object_get(old, "sources"), sources, key)))
            continue;
        char *text = value_text(value);
        printf("stream %s: %s=%s%s\n", name, key, text, is_kept ? " (kept)" : "");
        free(text);
    }
    if (differs(old, new, "state"))
        printf("stream %s: %s\n", name, text_field(new, "state"));
    if (json_object_get(new, "item") && differs(old, new, "item"))
        printf("stream %s: item %lld\n", name, whole_field(new, "item"));
    if (differs(old, new, "showing"))
        printf("stream %s: showing %s\n", name, text_field(new, "showing"));
}

/* `old` is NULL for a job that has just appeared, and `new` for one that has gone. */
static void print_job_change(const json_t *old, const json_t *new)
{
    const json_t *job = new ? new : old;
    if (differs(old, new, "state"))
        printf("job %lld: %s %s\n", whole_field(job, "id"), text_field(job, "kind"),
               new ? text_field(new, "state") : "ended");
}

static void print_changes(const json_t *old_list, const json_t *new_list, const char *id_field,
                          void (*print_change)(const json_t *old, const json_t *new))
{
    size_t i;
    const json_t *item;
    json_array_foreach(old_list, i, item)
        if (!find_match(new_list, item, id_field))
            print_change(item, NULL);
    json_array_foreach(new_list, i, item)
        print_change(find_match(old_list, item, id_field), item);
}

static int on_state(void *context, json_t *state, struct error *err)
{
    struct watcher *watcher = context;
    if (watcher->json) {
        print_json(state, true);
    } else {
        print_changes(json_object_get(watcher->state, "streams"), json_object_get(state, "streams"),
                      "name", print_stream_change);
        print_changes(json_object_get(watcher->state, "jobs"), json_object_get(state, "jobs"), "id",
                      print_job_change);
    }
    json_decref(watcher->state);
    watcher->state = json_incref(state);
    return print_flush(err);
}

static int run_watch(const struct request *request, struct error *err)
{
    struct watcher watcher = { .json = request->json };
    const struct call call = {
        .method = watch_command.method,
        .parameters = request->parameters,
        .on_interim = on_state,
        .context = &watcher,
        .is_endless = true,
    };
    struct reply reply;
    int r = varlink_call(&request->daemon, &call, &reply, err);
    if (r == -ECONNRESET && watcher.state)
        error_set(err, "the daemon has gone without warning; its log may say why");
    reply_finish(&reply);
    json_decref(watcher.state);
    return r;
}

const struct command watch_command = {
    "watch",
    "Subscribe",
    "print each change of the streams and jobs, until interrupted",
    .run = run_watch,
};
