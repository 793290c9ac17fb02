#include "daemon/settings/kept.h"

#include <string.h>

#include "daemon/stream/stream_config.h"

/* Returns `value` unless `failed`, in which case it is released. */
static json_t *unless_failed(json_t *value, int failed)
{
    if (!failed)
        return value;
    json_decref(value);
    return NULL;
}

static bool same_scene(const json_t *one, const json_t *other)
{
    const char *first = json_string_value(json_object_get(one, "scene"));
    const char *second = json_string_value(json_object_get(other, "scene"));
    return first && second && strcasecmp(first, second) == 0;
}

bool key_outlasts_scene(const char *key)
{
    return params_find(stream_params, key) && strcmp(key, "scene") != 0;
}

/* Copies all the keys, which may be NULL, or only those that outlast a scene. */
static json_t *copy_keys(const json_t *keys, bool all)
{
    json_t *copy = json_object(), *value;
    const char *key;
    int failed = 0;
    json_object_foreach((json_t *)keys, key, value)
        if (all || key_outlasts_scene(key))
            failed |= json_object_set(copy, key, value);
    return unless_failed(copy, failed);
}

/* Applying */

json_t *kept_entry(const json_t *kept, const char *name)
{
    return json_object_get(json_object_get(kept, "streams"), name);
}

json_t *kept_keys_in_force(const json_t *entry, const json_t *file_keys)
{
    const json_t *keys = json_object_get(entry, "keys");
    return copy_keys(keys, params_has(keys, "scene") || same_scene(entry, file_keys));
}

json_t *kept_apply(const json_t *entry, const char *name, json_t *file_keys)
{
    if (!entry)
        return json_incref(file_keys);
    json_t *keys = kept_keys_in_force(entry, file_keys), *value;
    json_t *given =
        file_keys ? copy_keys(file_keys, !params_has(keys, "scene") || same_scene(keys, file_keys))
                  : json_pack("{ss}", "name", name);
    int failed = !keys;
    const char *key;
    json_object_foreach(keys, key, value) {
        if (json_is_null(value))
            json_object_del(given, key);
        else
            failed |= json_object_set(given, key, value);
    }
    json_decref(keys);
    return unless_failed(given, failed);
}

static int add_if_running(json_t *streams, const json_t *kept, const char *name,
                          json_t *file_streams)
{
    json_t *entry = kept_entry(kept, name), *file_keys = json_object_get(file_streams, name);
    if (json_object_get(streams, name) || kept_entry_is(entry, "removed") ||
        (!file_keys && !kept_entry_is(entry, "added")))
        return 0;
    return json_object_set_new(streams, name, kept_apply(entry, name, file_keys));
}

json_t *kept_apply_all(const json_t *kept, json_t *file_streams)
{
    json_t *streams = json_object(), *value;
    int failed = 0;
    size_t i;
    const char *name;
    json_array_foreach(json_object_get(kept, "order"), i, value)
        failed |= add_if_running(streams, kept, json_string_value(value), file_streams);
    json_object_foreach(file_streams, name, value)
        failed |= add_if_running(streams, kept, name, file_streams);
    json_object_foreach(json_object_get(kept, "streams"), name, value)
        failed |= add_if_running(streams, kept, name, file_streams);
    return unless_failed(streams, failed);
}

/* Changing */

json_t *kept_entry_for(json_t *wanted, const json_t *pinned, json_t *file_keys)
{
    bool keeps_scene = same_scene(wanted, file_keys);
    json_t *below = copy_keys(file_keys, keeps_scene), *keys = json_object(), *value;
    int failed = !below || !keys;
    const char *key;
    json_object_foreach(wanted, key, value) {
        bool agrees = strcmp(key, "scene") == 0 ? keeps_scene
                                                : json_equal(value, json_object_get(below, key));
        if (!json_is_null(value) && (!agrees || json_object_get(pinned, key)))
            failed |= json_object_set(keys, key, value);
    }
    json_object_foreach(below, key, value)
        if (!params_has(wanted, key))
            failed |= json_object_set_new(keys, key, json_null());
    json_object_del(keys, "name");

    json_t *entry = json_object_size(keys) == 0
                        ? json_null()
                        : json_pack("{sO sO so*}", "scene", json_object_get(wanted, "scene"),
                                    "keys", keys, "added", file_keys ? NULL : json_true());
    json_decref(keys);
    json_decref(below);
    return unless_failed(entry, failed);
}

json_t *kept_entry_removed(json_t *entry, const json_t *file_keys)
{
    json_t *removed =
        entry ? json_copy(entry)
              : json_pack("{sO s{}}", "scene", json_object_get(file_keys, "scene"), "keys");
    return unless_failed(removed, json_object_set_new(removed, "removed", json_true()));
}

json_t *kept_with_entry(json_t *kept, const char *name, json_t *entry)
{
    json_t *copy = json_copy(kept), *streams = json_copy(json_object_get(kept, "streams"));
    int failed = 0;
    if (json_is_null(entry))
        json_object_del(streams, name);
    else
        failed = json_object_set(streams, name, entry);
    failed |= json_object_set_new(copy, "streams", streams);
    return unless_failed(copy, failed);
}

static json_t *names_of(json_t *streams)
{
    json_t *names = streams ? json_array() : NULL, *keys;
    int failed = 0;
    const char *name;
    json_object_foreach(streams, name, keys)
        failed |= json_array_append_new(names, json_string(name));
    return unless_failed(names, failed);
}

/* Records the order of `wanted_streams`, if the streams would otherwise run in another. */
static int add_order(json_t *kept, json_t *wanted_streams, json_t *file_streams)
{
    json_t *streams = kept_apply_all(kept, file_streams);
    json_t *usual = names_of(streams), *wanted = names_of(wanted_streams);
    int failed = json_equal(usual, wanted) ? 0 : json_object_set(kept, "order", wanted);
    json_decref(wanted);
    json_decref(usual);
    json_decref(streams);
    return failed;
}

json_t *kept_for_streams(json_t *wanted_streams, json_t *file_streams)
{
    json_t *kept = json_pack("{s{}}", "streams"), *entries = json_object_get(kept, "streams");
    int failed = 0;
    const char *name;
    json_t *keys;
    json_object_foreach(wanted_streams, name, keys) {
        json_t *entry = kept_entry_for(keys, NULL, json_object_get(file_streams, name));
        if (!json_is_null(entry))
            failed |= json_object_set_new(entries, name, entry);
    }
    json_object_foreach(file_streams, name, keys)
        if (!json_object_get(wanted_streams, name))
            failed |= json_object_set_new(entries, name, kept_entry_removed(NULL, keys));
    return unless_failed(kept, failed || add_order(kept, wanted_streams, file_streams));
}
