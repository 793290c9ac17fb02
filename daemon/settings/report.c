#include "daemon/settings/report.h"

#include "daemon/settings/kept.h"

static const char *source_of(const struct stream *stream, const char *key, const json_t *kept_keys,
                             const json_t *file_keys)
{
    const struct stream_config *running = stream->renderer->config, *below = stream->configured;
    bool is_given = params_has(running->given, key);
    if (running->scene != below->scene && !key_outlasts_scene(key))
        return is_given ? "set" : "default";
    if (is_given != params_has(below->given, key) ||
        (is_given &&
         !json_equal(json_object_get(running->given, key), json_object_get(below->given, key))))
        return "set";
    if (!is_given)
        return json_object_get(kept_keys, key) && params_has(file_keys, key) ? "kept" : "default";
    return json_object_get(kept_keys, key) || !file_keys ? "kept" : "file";
}

static json_t *report_stream(const struct settings *settings, const struct stream *stream)
{
    const json_t *file_keys = settings_file_keys(settings, stream->name.text);
    json_t *kept_keys =
        kept_keys_in_force(kept_entry(settings->kept, stream->name.text), file_keys);
    json_t *values = stream->renderer->values, *sources = json_object(), *value;
    const char *key;
    json_object_foreach(values, key, value)
        json_object_set_new(sources, key,
                            json_string(source_of(stream, key, kept_keys, file_keys)));
    json_decref(kept_keys);
    return json_pack("{sO so sI}", "values", values, "sources", sources, "undo_steps",
                     (json_int_t)stream->history.count);
}

json_t *settings_report(const struct settings *settings)
{
    json_t *streams = json_object(), *removed = json_array(), *keys;
    for (struct stream *stream = NULL; (stream = stream_list_next(settings->list, stream));)
        json_object_set_new(streams, stream->name.text, report_stream(settings, stream));
    const char *name;
    json_object_foreach(settings->config->stream_keys, name, keys)
        if (kept_entry_is(kept_entry(settings->kept, name), "removed"))
            json_array_append_new(removed, json_string(name));
    return json_pack("{so so}", "streams", streams, "removed", removed);
}
