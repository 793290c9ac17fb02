#include "daemon/stream/stream_config.h"

#include <stdlib.h>
#include <string.h>

enum { FRAME_SIDE_MAX = 8192 };

const struct param stream_params[] = {
    { PARAM(struct stream_config, name, name), .help = "what viewers call the stream" },
    { PARAM(struct stream_config, scene, scene), .help = "what the stream shows" },
    { PARAM(struct stream_config, width, whole), "1920", "the frame's width in pixels", 1,
      FRAME_SIDE_MAX },
    { PARAM(struct stream_config, height, whole), "1080", "the frame's height in pixels", 1,
      FRAME_SIDE_MAX },
    { PARAM(struct stream_config, fps, real), "60", "frames a second", 0.01, 1000 },
    { PARAM(struct stream_config, hours, hours), .help = "the opening hours, in local time",
      .default_help = "always open" },
    { PARAM(struct stream_config, touch, switch), "false",
      "whether visitors' touches reach the scene" },
    { PARAM(struct stream_config, idle, duration), "30s",
      "how long after the last touch the scene returns to its own show", 0.1, 86400 },
    SIGNAGE_PARAMS(struct stream_config),
    { 0 },
};

/* The scene is missing. If some key is one that no scene has, it may be "scene" misspelt, so that
 * key is reported first. */
static int refuse_without_scene(json_t *given, struct error *err)
{
    enum { TABLES_MAX = 64 };
    const struct param *tables[TABLES_MAX] = { stream_params };
    size_t count = 1;
    for (size_t i = 0; scene_at(i) && count + 2 < TABLES_MAX; i++) {
        tables[count++] = scene_at(i)->params;
        if (scene_at(i)->shared_params)
            tables[count++] = scene_at(i)->shared_params;
    }
    if (params_check_keys(given, tables, err) < 0)
        return -EINVAL;
    return REFUSE(err, "scene", "every stream needs one, such as \"%s\"", scene_at(0)->name);
}

static int read_config(struct stream_config *config, struct error *err)
{
    json_t *given = config->given;
    int r = params_read(stream_params, given, config, err);
    if (r < 0)
        return r;
    const struct scene *scene = config->scene;
    if (!scene)
        return refuse_without_scene(given, err);

    /* The scene's keys come first, since a message may not have room to suggest them all. */
    const struct param *tables[] = { scene->params, scene->shared_params, NULL, NULL };
    tables[scene->shared_params ? 2 : 1] = stream_params;
    if (params_check_keys(given, tables, err) < 0)
        return -EINVAL;
    if (!*config->name.text)
        return REFUSE(err, "name", "every stream needs one, such as \"lobby\"");

    config->settings = calloc(1, scene->settings_bytes);
    if (!config->settings)
        return FAIL_MEMORY(err);
    r = params_read(scene->params, given, config->settings, err);
    if (r == 0 && scene->shared_params)
        r = params_read(scene->shared_params, given, config->settings, err);
    if (r == 0)
        r = signage_config_validate(&config->signage, given, stream_config_size(config), err);
    if (r == 0 && scene->validate)
        r = scene->validate(config->settings, given, stream_config_size(config), err);
    return r;
}

int stream_config_create(json_t *given, struct stream_config **out, struct error *err)
{
    struct stream_config *config = calloc(1, sizeof *config);
    if (!config)
        return FAIL_MEMORY(err);
    config->given = json_incref(given);
    int r = read_config(config, err);
    if (r < 0) {
        stream_config_destroy(config);
        return r;
    }
    *out = config;
    return 0;
}

void stream_config_destroy(struct stream_config *config)
{
    if (!config)
        return;
    if (config->settings) {
        params_finish(config->scene->params, config->settings);
        if (config->scene->shared_params)
            params_finish(config->scene->shared_params, config->settings);
    }
    params_finish(stream_params, config);
    free(config->settings);
    json_decref(config->given);
    free(config);
}

/* Returns a new object with the keys that every stream has, apart from its scene. */
static json_t *stream_keys(const json_t *given)
{
    json_t *kept = json_object();
    for (const struct param *param = stream_params; param->name; param++)
        if (params_has(given, param->name) && param->type != &scene_type)
            json_object_set(kept, param->name, json_object_get(given, param->name));
    return kept;
}

int stream_config_create_within(const json_t *stream, json_t *keys, struct stream_config **out,
                                struct error *err)
{
    for (const struct param *param = stream_params; param->name; param++)
        if (params_has(keys, param->name) && param->type != &scene_type &&
            !signage_has_key(param->name))
            return REFUSE(err, param->name, "it is the same for the whole stream; move it there");
    json_t *given = stream_keys(stream);
    signage_drop_uninherited(given, keys);
    int r = json_object_update(given, keys) == 0 ? stream_config_create(given, out, err)
                                                 : FAIL_MEMORY(err);
    json_decref(given);
    if (r == 0 && (r = signage_check_item(keys, (*out)->scene->figures, err)) < 0) {
        stream_config_destroy(*out);
        *out = NULL;
    }
    return r;
}

/* Returns a new copy of the keys, without those of the old scene if there is to be another. */
static json_t *keys_that_stay(const struct stream_config *config, const json_t *changes)
{
    const char *scene = json_string_value(json_object_get(changes, "scene"));
    return !scene || strcasecmp(scene, config->scene->name) == 0 ? json_copy(config->given)
                                                                 : stream_keys(config->given);
}

json_t *stream_config_complete_changes(const struct scene *scene, json_t *changes)
{
    json_t *complete = json_object(), *value;
    int r = 0;
    const char *key;
    json_object_foreach(changes, key, value) {
        bool empty = json_is_string(value) && json_string_length(value) == 0;
        r |= json_object_set(complete, key, empty ? json_null() : value);
    }
    if (r == 0 && (!scene || !scene->complete_changes || scene->complete_changes(complete) == 0))
        return complete;
    json_decref(complete);
    return NULL;
}

int stream_config_amend(const struct stream_config *config, json_t *changes,
                        struct stream_config **out, struct error *err)
{
    const json_t *name = json_object_get(changes, "name");
    if (name && !json_equal(name, json_object_get(config->given, "name")))
        return REFUSE(err, "name", "a running stream keeps it; edit the configuration instead");

    json_t *given = keys_that_stay(config, changes);
    json_t *complete = stream_config_complete_changes(
        json_object_get(given, "scene") ? config->scene : NULL, changes);
    int r = json_object_update(given, complete) == 0 ? stream_config_create(given, out, err)
                                                     : FAIL_MEMORY(err);
    json_decref(complete);
    json_decref(given);
    return r;
}

json_t *stream_config_starts(const struct stream_config *config)
{
    json_t *starts = json_array();
    if (!config->scene->describe_start ||
        config->scene->describe_start(config->settings, starts) == 0)
        return starts;
    json_decref(starts);
    return NULL;
}

bool stream_config_has_state(const struct stream_config *config)
{
    json_t *starts = stream_config_starts(config);
    bool has_state = json_array_size(starts) > 0;
    json_decref(starts);
    return has_state;
}

json_t *stream_config_resume_keys(const struct stream_config *running,
                                  const struct stream_config *configured)
{
    const struct scene *scene = running->scene;
    json_t *changes = json_object();
    if (scene == configured->scene &&
        (!scene->resume_keys || scene->resume_keys(running, configured, changes)))
        return changes;
    json_decref(changes);
    return NULL;
}

/* Returns a new copy of the list under `key`, with each item's changes applied, or NULL. */
static json_t *amend_items(const struct stream_config *config, const char *key,
                           const json_t *item_changes)
{
    struct error ignored;
    const struct param *param = params_find(config->scene->params, key);
    json_t *given = json_object_get(config->given, key), *items = NULL;
    if (json_is_array(given))
        items = json_deep_copy(given);
    else if (json_is_string(given) || (param && param->fallback))
        param_parse_list(json_is_string(given) ? json_string_value(given) : param->fallback, &items,
                         &ignored);
    for (size_t i = 0; i < json_array_size(items); i++)
        json_object_update(json_array_get(items, i), json_array_get(item_changes, i));
    return items;
}

int stream_config_resume(const struct stream_config *configured, json_t *changes,
                         struct stream_config **out, struct error *err)
{
    json_t *keys = json_object(), *value;
    int r = 0;
    const char *key;
    json_object_foreach(changes, key, value)
        r |= json_object_set_new(keys, key,
                                 json_is_array(value) ? amend_items(configured, key, value)
                                                      : json_incref(value));
    r = r == 0 ? stream_config_amend(configured, keys, out, err) : FAIL_MEMORY(err);
    while (r == -EINVAL && params_has(configured->given, err->key) &&
           !json_object_get(keys, err->key))
        r = json_object_set_new(keys, err->key, json_null()) == 0
                ? stream_config_amend(configured, keys, out, err)
                : FAIL_MEMORY(err);
    json_decref(keys);
    return r;
}

size_t keys_text_bytes(json_t *value) // NOLINT(misc-no-recursion): nesting is limited on input
{
    size_t bytes = json_string_length(value);
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member)
        bytes += keys_text_bytes(member);
    for (size_t i = 0; i < json_array_size(value); i++)
        bytes += keys_text_bytes(json_array_get(value, i));
    return bytes;
}

size_t stream_config_scene_bytes(const struct stream_config *config)
{
    const struct scene *scene = config->scene;
    struct size size = stream_config_size(config);
    return keys_text_bytes(config->given) + hours_memory_bytes(&config->hours) +
           (scene->memory_bytes ? scene->memory_bytes(config->settings, size) : 0) +
           (config->touch && scene->touch_memory_bytes ? scene->touch_memory_bytes(size) : 0);
}
