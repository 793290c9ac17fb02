#include "daemon/stream/stream_edit.h"

#include "common/params/files.h"
#include "daemon/scenes/playlist.h"
#include "daemon/stream/stream_keys.h"
#include "daemon/stream/stream_values.h"

struct resolver {
    const struct stream_config *config;
    json_t *files; /* the stream's, by description; NULL until one is asked for */
    struct error *err;
};

/* A file that is lost for lack of memory is reported as one that the stream does not hold. */
// NOLINTNEXTLINE(misc-no-recursion): nesting is limited on input
static void collect_files(json_t *files, const char *key, json_t *value)
{
    if (json_is_string(value) && stream_key_file(key).use != FILE_NEVER) {
        json_t *description = stream_value_describe(key, json_string_value(value));
        json_object_set(files, json_string_value(description), value);
        json_decref(description);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        collect_files(files, key, json_array_get(value, i));
    json_t *member;
    json_object_foreach(value, key, member)
        collect_files(files, key, member);
}

static json_t *find_file(struct resolver *resolver, const char *key, const char *description)
{
    if (!resolver->files) {
        const struct items *items = playlist_items_of(resolver->config);
        json_t *given = resolver->config->given;
        resolver->files = json_object();
        collect_files(resolver->files, "", given);
        if (items && items->given != json_object_get(given, "items")) /* it was given as text */
            collect_files(resolver->files, "", items->given);
    }
    json_t *file = json_object_get(resolver->files, description);
    if (!file) {
        error_set(resolver->err, "the stream no longer holds %.60s; send the file again",
                  description);
        error_blame(resolver->err, key);
    }
    return json_incref(file);
}

/* Returns a new copy that shares its strings with the value and the stream, or NULL. */
// NOLINTNEXTLINE(misc-no-recursion): nesting is limited on input
static json_t *restore_files(struct resolver *resolver, const char *key, json_t *value)
{
    const char *text = json_string_value(value);
    if (text && param_is_file_description(text) && stream_key_file(key).use != FILE_NEVER)
        return find_file(resolver, key, text);
    if (!json_is_array(value) && !json_is_object(value))
        return json_incref(value);

    json_t *copy = json_is_array(value) ? json_array() : json_object(), *part;
    int r = copy ? 0 : -1;
    for (size_t i = 0; r == 0 && (part = json_array_get(value, i)); i++)
        r = json_array_append_new(copy, restore_files(resolver, key, part));
    json_object_foreach(value, key, part)
        r = r < 0 ? r : json_object_set_new(copy, key, restore_files(resolver, key, part));
    if (r == 0)
        return copy;
    json_decref(copy);
    return NULL;
}

static int change_item(const struct stream_config *config, json_t *values, int64_t item,
                       struct account account, json_t **changes, struct error *err)
{
    const struct items *items = playlist_items_of(config);
    if (!items)
        return REFUSE(err, "item", "%s shows %s, which has no items; leave the item out",
                      config->name.text, config->scene->name);
    if ((size_t)item > items->count + 1 ||
        ((size_t)item > items->count && !params_has(values, "scene")))
        return REFUSE(err, "item", "the last is %zu; to add one, give %zu and a scene",
                      items->count, items->count + 1);

    json_t *list;
    struct meter meter;
    meter_start(&meter, account);
    int r = items_amend(items, config->given, (size_t)item - 1, values, &list, err);
    r = meter_stop(&meter, r, err);
    reservation_shrink(&meter.memory, 0);
    if (r == 0 && !(*changes = json_pack("{sO}", "items", list)))
        r = FAIL_MEMORY(err);
    json_decref(list);
    return r;
}

int stream_edit_resolve(const struct stream_config *config, json_t *values, int64_t item,
                        struct account account, json_t **changes, struct error *err)
{
    struct error failure = { 0 };
    struct resolver resolver = { config, .err = &failure };
    json_t *restored = restore_files(&resolver, "", values);
    json_decref(resolver.files);
    *changes = item ? NULL : restored;
    if (!restored) {
        *err = failure;
        return *failure.text ? -EINVAL : FAIL_MEMORY(err);
    }
    if (!item)
        return 0;
    int r = change_item(config, restored, item, account, changes, err);
    json_decref(restored);
    return r;
}
