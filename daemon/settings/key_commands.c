#include "daemon/settings/key_commands.h"

#include "common/text.h"
#include "daemon/settings/kept.h"
#include "daemon/settings/settings.h"
#include "daemon/stream/change.h"
#include "daemon/stream/stream_edit.h"

/* What a command makes of a stream. Each part is NULL if it stays as it is. */
struct edit {
    struct stream_config *running;
    json_t *entry; /* among the kept settings; a JSON null for none */
    struct stream_config *configured;
    struct renderer_options options;
};

static void edit_finish(struct edit *edit)
{
    stream_config_destroy(edit->running);
    stream_config_destroy(edit->configured);
    json_decref(edit->entry);
}

static json_t *file_keys_of(const struct stream_command *command, const struct stream *stream)
{
    return settings_file_keys(command->settings, stream->name.text);
}

static json_t *entry_of(const struct stream_command *command, const struct stream *stream)
{
    json_t *entry = kept_entry(command->settings->kept, stream->name.text);
    return entry ? entry : json_null();
}

/* Carrying out an edit */

/* Takes ownership of `entry`, and works out the stream's configuration under it. */
static int edit_set_entry(struct edit *edit, struct stream_command *command,
                          const struct stream *stream, json_t *entry)
{
    struct error *err = &command->outcome.err;
    if (!entry || json_equal(entry, entry_of(command, stream))) {
        json_decref(entry);
        return entry ? 0 : FAIL_MEMORY(err);
    }
    edit->entry = entry;
    json_t *given = kept_apply(json_is_null(entry) ? NULL : entry, stream->name.text,
                               file_keys_of(command, stream));
    int r = given ? stream_config_create(given, &edit->configured, err) : FAIL_MEMORY(err);
    json_decref(given);
    return r;
}

static int store_entry(struct stream_command *command, const struct stream *stream, json_t *entry)
{
    json_t *kept = kept_with_entry(command->settings->kept, stream->name.text, entry);
    int r = settings_store(command->settings, kept, &command->outcome.err);
    json_decref(kept);
    return r;
}

/* Storing comes after all else that can be refused, and before anything changes. Returns 1, with an
 * error, if the edit is in force but a new ring has no public name. */
static int carry_out(struct stream_command *command, struct stream *stream, struct edit *edit)
{
    struct stream_list *list = command->list;
    struct error *err = &command->outcome.err;
    struct change change = { stream, .options = edit->options };
    change.options.account = command->outcome.memory.account;
    int r = edit->running ? change_prepare(list, &change, edit->running, err) : 0;
    edit->running = NULL;
    if (r == 0 && edit->entry)
        r = store_entry(command, stream, edit->entry);
    if (r < 0) {
        change_abandon(&change);
        return r;
    }

    if (change.renderer) {
        SWAP(change.configured, edit->configured);
        r = change_commit(list, &change, err) < 0;
    } else if (edit->configured) {
        SWAP(stream->configured, edit->configured);
    }
    /* A checkpoint is resumed only under the configuration that it names. */
    if (edit->entry)
        stream_store_state(list, stream, false);
    return r;
}

/* A planner works out an edit, and changes nothing. */
typedef int planner(struct stream_command *command, const struct stream *stream, json_t *keys,
                    struct edit *edit);

static planner plan_undo;

static void update_history(struct stream_command *command, struct stream *stream,
                           struct undo_step before, bool is_undo)
{
    struct undo_history *history = &stream->history;
    const json_t *given = stream->renderer->config->given;
    if (is_undo)
        undo_history_remove_newest(history);
    else if (before.entry || !json_equal(before.keys, given))
        undo_history_add(history, before, command->merge);
    else if (!command->merge)
        history->can_merge = false;
    undo_history_trim(history, given, command->settings->memory.account);
}

static int run(struct stream_command *command, struct stream *stream, planner *plan, json_t *keys,
               struct renderer_options options)
{
    struct error *err = &command->outcome.err;
    struct edit edit = { .options = options };
    struct meter meter;
    meter_start(&meter, command->outcome.memory.account);
    int r = meter_stop(&meter, plan(command, stream, keys, &edit), err);
    reservation_shrink(&meter.memory, 0); /* The change is charged for all that the config keeps. */

    struct undo_step before = { json_incref(stream->renderer->config->given),
                                edit.entry ? json_incref(entry_of(command, stream)) : NULL };
    if (r == 0)
        r = carry_out(command, stream, &edit);
    if (r >= 0)
        update_history(command, stream, before, plan == plan_undo);
    json_decref(before.keys);
    json_decref(before.entry);
    edit_finish(&edit);
    return r < 0 ? r : r > 0 ? -EIO : command_reply_with_stream(command, stream);
}

/* Planning */

/* Keeps the stream's configuration with `changes`. If `pins`, those keys then override the file
 * even where it agrees, and otherwise they no longer do. */
static int plan_kept_changes(struct stream_command *command, const struct stream *stream,
                             json_t *changes, bool pins, struct edit *edit)
{
    struct error *err = &command->outcome.err;
    struct stream_config *wanted = NULL;
    int r = stream_config_amend(stream->configured, changes, &wanted, err);
    if (r != 0)
        return r;
    json_t *file_keys = file_keys_of(command, stream), *value;
    json_t *pinned = kept_keys_in_force(entry_of(command, stream), file_keys);
    const char *key;
    json_object_foreach(changes, key, value) {
        if (pins)
            json_object_set(pinned, key, value);
        else
            json_object_del(pinned, key);
    }
    r = edit_set_entry(edit, command, stream,
                       pinned ? kept_entry_for(wanted->given, pinned, file_keys) : NULL);
    json_decref(pinned);
    stream_config_destroy(wanted);
    return r;
}

static int copy_value(json_t *to, const json_t *from, const char *key)
{
    json_t *value = json_object_get(from, key);
    return json_object_set(to, key, value ? value : json_null());
}

/* Keeps the values that `running` has for the keys of `keys`. A scene's key means nothing under
 * another scene, so it takes the scene along. */
static int plan_keeping(struct stream_command *command, const struct stream *stream,
                        const struct stream_config *running, json_t *keys, struct edit *edit)
{
    struct error *err = &command->outcome.err;
    json_t *changes = json_object(), *value;
    int failed = !changes;
    const char *key;
    json_object_foreach(keys, key, value) {
        failed |= copy_value(changes, running->given, key);
        if (running->scene != stream->configured->scene && !key_outlasts_scene(key))
            failed |= copy_value(changes, running->given, "scene");
    }
    int r = failed ? FAIL_MEMORY(err) : plan_kept_changes(command, stream, changes, true, edit);
    if (r == -EINVAL)
        text_append(err->text, sizeof err->text,
                    "; it depends on a key that is set but not kept, so keep that too");
    json_decref(changes);
    return r;
}

static int plan_set(struct stream_command *command, const struct stream *stream, json_t *changes,
                    struct edit *edit)
{
    int r = stream_config_amend(stream->renderer->config, changes, &edit->running,
                                &command->outcome.err);
    return r == 0 && command->keep ? plan_keeping(command, stream, edit->running, changes, edit)
                                   : r;
}

static int plan_keep(struct stream_command *command, const struct stream *stream, json_t *keys,
                     struct edit *edit)
{
    const struct stream_config *running = stream->renderer->config;
    if (keys)
        return plan_keeping(command, stream, running, keys, edit);
    json_t *file_keys = file_keys_of(command, stream);
    json_t *pinned = kept_keys_in_force(entry_of(command, stream), file_keys);
    json_t *entry = pinned ? kept_entry_for(running->given, pinned, file_keys) : NULL;
    json_decref(pinned);
    return edit_set_entry(edit, command, stream, entry);
}

static int plan_reset_all(struct stream_command *command, const struct stream *stream,
                          struct edit *edit)
{
    json_t *scene_only = json_pack("{ss}", "scene", stream->configured->scene->name);
    int r = edit_set_entry(edit, command, stream,
                           file_keys_of(command, stream) ? json_null()
                           : scene_only                  ? kept_entry_for(scene_only, NULL, NULL)
                                                         : NULL);
    json_decref(scene_only);
    const struct stream_config *configured =
        edit->configured ? edit->configured : stream->configured;
    return r < 0 ? r
                 : stream_config_create(configured->given, &edit->running, &command->outcome.err);
}

/* Returns the changes that give those `keys` of `config` the values that they have in `below`.
 * Going back to another scene brings back all its keys. */
static json_t *changes_back(const struct stream_config *config, json_t *below, json_t *keys)
{
    const char *scene = json_string_value(json_object_get(below, "scene")), *key;
    bool same_scene = scene && strcasecmp(scene, config->scene->name) == 0;
    bool changes_scene = scene && !same_scene && json_object_get(keys, "scene");
    json_t *changes = json_object(), *value;
    int failed = 0;
    json_object_foreach(keys, key, value) {
        if (same_scene || key_outlasts_scene(key))
            failed |= copy_value(changes, below, key);
        else if (!changes_scene && params_has(config->given, key))
            failed |= json_object_set_new(changes, key, json_null());
    }
    json_object_del(changes, "name");
    if (!same_scene)
        json_object_del(changes, "scene");
    json_object_foreach(below, key, value)
        if (changes_scene && !key_outlasts_scene(key))
            failed |= json_object_set(changes, key, value);
    if (!failed)
        return changes;
    json_decref(changes);
    return NULL;
}

static int plan_reset(struct stream_command *command, const struct stream *stream, json_t *keys,
                      struct edit *edit)
{
    if (!keys)
        return plan_reset_all(command, stream, edit);
    struct error *err = &command->outcome.err;
    json_t *changes = changes_back(stream->configured, file_keys_of(command, stream), keys);
    int r = changes ? plan_kept_changes(command, stream, changes, false, edit) : FAIL_MEMORY(err);
    json_decref(changes);
    if (r < 0)
        return r;

    const struct stream_config *running = stream->renderer->config;
    changes = changes_back(running,
                           (edit->configured ? edit->configured : stream->configured)->given, keys);
    r = changes ? stream_config_amend(running, changes, &edit->running, err) : FAIL_MEMORY(err);
    json_decref(changes);
    return r;
}

static int plan_undo(struct stream_command *command, const struct stream *stream,
                     UNUSED json_t *keys, struct edit *edit)
{
    struct error *err = &command->outcome.err;
    if (stream->history.count == 0)
        return FAIL(err, -ENOENT, "stream %s has no change to undo", stream->name.text);
    const struct undo_step *step = stream->history.steps;
    int r = step->entry ? edit_set_entry(edit, command, stream, json_incref(step->entry)) : 0;
    return r < 0 ? r : stream_config_create(step->keys, &edit->running, err);
}

/* The commands */

int command_change_keys(struct stream_command *command, struct stream *stream, json_t *changes,
                        struct renderer_options options)
{
    return run(command, stream, plan_set, changes, options);
}

int command_set(struct stream_command *command, struct stream *stream)
{
    struct error *err = &command->outcome.err;
    json_t *values = json_object_get(command->parameters, "values");
    if (!json_is_object(values))
        return REFUSE(err, "values", "give an object of keys and their new values");
    json_t *changes = NULL;
    int r = stream_edit_resolve(stream->renderer->config, values, command->item,
                                command->outcome.memory.account, &changes, err);
    if (r == 0)
        r = command_change_keys(command, stream, changes, (struct renderer_options){ 0 });
    json_decref(changes);
    return r;
}

/* Makes the names in the call's list the keys of `keys`. */
static int read_key_names(const struct stream_command *command, const struct stream *stream,
                          json_t *keys, struct error *err)
{
    const json_t *names = json_object_get(command->parameters, "keys"), *name;
    bool is_list = json_is_array(names) && json_array_size(names) > 0;
    size_t i;
    json_array_foreach(names, i, name) {
        is_list &= json_is_string(name);
        if (is_list && json_object_set_new(keys, json_string_value(name), json_true()) < 0)
            return FAIL_MEMORY(err);
    }
    if (!is_list)
        return REFUSE(err, "keys", "give a list of the names of keys, or leave it out for all");

    const char *key, *known;
    json_t *value, *values = stream->renderer->values;
    json_object_foreach(keys, key, value) {
        if (json_object_get(values, key))
            continue;
        struct hint hint = { .typed = key };
        json_object_foreach(values, known, value)
            hint_offer(&hint, known);
        return REFUSE(err, key, "unknown key; %s", hint_text(&hint));
    }
    return 0;
}

/* The planner gets NULL for all the keys. */
static int run_on_named_keys(struct stream_command *command, struct stream *stream, planner *plan)
{
    json_t *keys = NULL;
    int r = 0;
    if (params_has(command->parameters, "keys"))
        r = read_key_names(command, stream, keys = json_object(), &command->outcome.err);
    if (r == 0)
        r = run(command, stream, plan, keys, (struct renderer_options){ 0 });
    json_decref(keys);
    return r;
}

int command_keep(struct stream_command *command, struct stream *stream)
{
    return run_on_named_keys(command, stream, plan_keep);
}

int command_reset(struct stream_command *command, struct stream *stream)
{
    return run_on_named_keys(command, stream, plan_reset);
}

int command_undo(struct stream_command *command, struct stream *stream)
{
    return run(command, stream, plan_undo, NULL, (struct renderer_options){ 0 });
}
