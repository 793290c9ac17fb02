#include "daemon/scenes/playlist_items.h"

#include <strings.h>

static const struct param item_params[] = {
    { PARAM(struct item, duration, duration), NULL, "how long the scene stays", 0.1,
      ITEM_SECONDS_MAX },
    { PARAM(struct item, exclusive, switch), "false",
      "whether, within its hours, it shuts out the items that are not exclusive" },
    { 0 },
};

static void finish_items(void *field)
{
    struct items *items = field;
    while (items->count > 0)
        stream_config_destroy(items->at[--items->count].config);
    json_decref(items->given);
}

const struct param_type items_type = { .finish = finish_items, .info = &list_type_info };

static int read_item(struct item *item, const json_t *stream, json_t *given, struct error *err)
{
    const char *scene = json_string_value(json_object_get(given, "scene"));
    if (scene && strcasecmp(scene, "playlist") == 0)
        return REFUSE(err, "scene", "a playlist cannot hold another; list its items here");
    int r = params_read(item_params, given, item, err);
    if (r < 0)
        return r;
    if (item->exclusive && !params_has(given, "hours"))
        return REFUSE(err, "exclusive", "the other items would never show; give this one hours");

    json_t *keys = json_copy(given), *outer = json_copy((json_t *)stream);
    json_t *hours = json_object_get(given, "hours");
    json_object_del(keys, "hours");
    for (const struct param *param = item_params; param->name; param++)
        json_object_del(keys, param->name);
    r = keys && json_object_set(outer, "hours", hours ? hours : json_null()) == 0
            ? stream_config_create_within(outer, keys, &item->config, err)
            : FAIL_MEMORY(err);
    json_decref(keys);
    json_decref(outer);
    return r;
}

static int read_list(struct items *items, const struct param *param, const json_t *stream,
                     struct error *err)
{
    json_t *value = json_object_get(stream, param->name);
    const char *text = params_has(stream, param->name) ? json_string_value(value) : param->fallback;
    int r = text ? param_parse_list(text, &items->given, err) : 0;
    if (r < 0)
        return r;
    if (!text)
        items->given = json_incref(value);
    size_t count = json_array_size(items->given);
    bool good = count >= 1 && count <= ITEMS_MAX;
    for (size_t i = 0; i < count; i++)
        good &= json_is_object(json_array_get(items->given, i));
    return good ? 0
                : FAIL(err, -EINVAL,
                       "give a list of 1 to %d groups, as in ( { scene = \"life\"; } )", ITEMS_MAX);
}

int items_read(struct items *items, const struct param *param, const json_t *stream,
               double duration, struct error *err)
{
    int r = read_list(items, param, stream, err);
    for (size_t i = 0; r == 0 && i < json_array_size(items->given); i++) {
        items->at[i].duration = duration;
        r = read_item(&items->at[i], stream, json_array_get(items->given, i), err);
        items->count += r == 0;
        if (r < 0)
            error_prefix(err, "item %zu", i + 1);
    }
    if (r < 0)
        error_blame(err, param->name);
    return r;
}

static void remove_keys(json_t *keys, const struct param *table)
{
    for (const struct param *param = table; param && param->name; param++)
        json_object_del(keys, param->name);
}

/* Changes `keys`, which are those of an item that shows `scene`, or of a new one if that is NULL.
 * Returns 0, or anything else if memory runs out. */
static int amend_keys(json_t *keys, const struct scene *scene, json_t *changes)
{
    const char *named = json_string_value(json_object_get(changes, "scene")), *key;
    if (scene && named && strcasecmp(named, scene->name) != 0) {
        remove_keys(keys, scene->params);
        remove_keys(keys, scene->shared_params);
        scene = NULL;
    }
    json_t *complete = stream_config_complete_changes(scene, changes), *value;
    int r = !complete;
    json_object_foreach(complete, key, value) {
        if (json_is_null(value))
            json_object_del(keys, key);
        else
            r |= json_object_set(keys, key, value);
    }
    json_decref(complete);
    return r;
}

int items_amend(const struct items *items, const json_t *stream, size_t index, json_t *changes,
                json_t **out, struct error *err)
{
    bool appends = index == items->count;
    json_t *keys = appends ? json_object() : json_copy(json_array_get(items->given, index));
    int r = keys && amend_keys(keys, appends ? NULL : items->at[index].config->scene, changes) == 0
                ? 0
                : FAIL_MEMORY(err);
    struct item trial = { 0 };
    if (r == 0)
        r = read_item(&trial, stream, keys, err);
    stream_config_destroy(trial.config);

    json_t *list = json_copy(items->given);
    if (r == 0 && (appends ? json_array_append(list, keys) : json_array_set(list, index, keys)) < 0)
        r = FAIL_MEMORY(err);
    *out = r == 0 ? json_incref(list) : NULL;
    json_decref(list);
    json_decref(keys);
    return r;
}

item_set items_all(const struct items *items)
{
    return (item_set)(((uint64_t)1 << items->count) - 1);
}

item_set items_due(const struct items *items, time_t time)
{
    item_set due = 0, exclusive = 0;
    for (size_t i = 0; i < items->count; i++) {
        item_set bit = hours_include(&items->at[i].config->hours, time) ? item_bit(i) : 0;
        due |= bit;
        exclusive |= items->at[i].exclusive ? bit : 0;
    }
    return exclusive ? exclusive : due ? due : item_bit(0);
}
