#include "daemon/settings/list_commands.h"

#include "common/file_param.h"
#include "daemon/config_text.h"
#include "daemon/settings/kept.h"
#include "daemon/settings/settings.h"

/* Takes ownership of `kept`. */
static int replace_kept(struct stream_command *command, json_t *kept, bool drops_set)
{
    int r = settings_replace(command->settings, kept, drops_set, command->outcome.memory.account,
                             &command->outcome.err);
    json_decref(kept);
    return r > 0 ? -EIO : r;
}

/* Takes ownership of `entry`. */
static int replace_entry(struct stream_command *command, json_t *entry)
{
    json_t *kept = kept_with_entry(command->settings->kept, command->stream.text, entry);
    json_decref(entry);
    return replace_kept(command, kept, false);
}

static bool is_tuio_stream(const struct stream_command *command, const char *name)
{
    return strcmp(command->settings->config->tuio.stream.text, name) == 0;
}

/* Adding and removing */

/* The config to which the call's values are applied. A stream that was removed comes back as it was
 * kept or, if that no longer goes with the file, as the file gives it. */
static int create_base(struct stream_command *command, json_t *values, struct stream_config **out)
{
    const char *name = command->stream.text;
    struct error *err = &command->outcome.err;
    json_t *file_keys = settings_file_keys(command->settings, name);
    json_t *given =
        file_keys ? kept_apply(kept_entry(command->settings->kept, name), name, file_keys)
                  : json_pack("{ss sO*}", "name", name, "scene", json_object_get(values, "scene"));
    int r = given ? stream_config_create(given, out, err) : FAIL_MEMORY(err);
    json_decref(given);
    return r == -EINVAL && file_keys ? stream_config_create(file_keys, out, err) : r;
}

static int make_added_entry(struct stream_command *command, json_t *values, json_t **entry)
{
    const char *name = command->stream.text;
    struct error *err = &command->outcome.err;
    const char *other_name = json_string_value(json_object_get(values, "name"));
    if (other_name && strcmp(other_name, name) != 0)
        return REFUSE(err, "name", "the stream is to be called %s; leave this key out", name);
    struct stream_config *base = NULL, *wanted = NULL;
    int r = create_base(command, values, &base);
    if (r == 0)
        r = stream_config_amend(base, values, &wanted, err);
    if (r == 0) {
        json_t *file_keys = settings_file_keys(command->settings, name);
        json_t *pinned = kept_keys_in_force(kept_entry(command->settings->kept, name), file_keys);
        json_object_update(pinned, values);
        *entry = kept_entry_for(wanted->given, pinned, file_keys);
        json_decref(pinned);
    }
    stream_config_destroy(wanted);
    stream_config_destroy(base);
    return r;
}

int command_add_stream(struct stream_command *command)
{
    struct error *err = &command->outcome.err;
    const char *name = command->stream.text;
    struct stream *stream = NULL;
    if (stream_list_find(command->list, name, &stream, err) == 0)
        return REFUSE(err, "stream", "there already is a stream called %s; choose another name",
                      name);
    json_t *values = params_has(command->parameters, "values")
                         ? json_incref(json_object_get(command->parameters, "values"))
                         : json_object();
    json_t *entry = NULL;
    struct meter meter;
    meter_start(&meter, command->outcome.memory.account);
    int r = json_is_object(values)
                ? make_added_entry(command, values, &entry)
                : REFUSE(err, "values", "give an object of keys and their values");
    r = meter_stop(&meter, r, err);
    reservation_shrink(&meter.memory, 0);
    json_decref(values);

    if (r == 0)
        r = replace_entry(command, entry);
    if (r == 0)
        r = stream_list_find(command->list, name, &stream, err);
    return r < 0 ? r : command_reply_with_stream(command, stream);
}

int command_remove_stream(struct stream_command *command)
{
    struct error *err = &command->outcome.err;
    const char *name = command->stream.text;
    json_t *entry = kept_entry(command->settings->kept, name);
    const json_t *file_keys = settings_file_keys(command->settings, name);
    bool is_left_over = entry && !file_keys; /* It may be of a stream that the file once had. */
    struct stream *stream = NULL;
    if (stream_list_find(command->list, name, &stream, err) < 0 && !is_left_over)
        return -ENODEV;
    if (stream && stream == stream_list_next(command->list, NULL) &&
        !stream_list_next(command->list, stream))
        return REFUSE(err, "stream", "%s is the only stream; add another first", name);
    if (is_tuio_stream(command, name))
        return REFUSE(err, "stream", "the configuration names %s as tuio_stream; change that first",
                      name);
    if (!(command->outcome.reply = json_object()))
        return FAIL_MEMORY(err);
    return replace_entry(command, file_keys ? kept_entry_removed(entry, file_keys) : json_null());
}

/* Exporting */

/* The keys of a configuration that starts `only` or, if that is NULL, all the streams. */
static json_t *running_config(const struct stream_command *command, const struct stream *only)
{
    json_t *config = only ? json_object() : json_copy(command->settings->config->given);
    json_t *streams = json_array();
    int failed = 0;
    for (const struct stream *stream = NULL; (stream = stream_list_next(command->list, stream));)
        if (!only || stream == only)
            failed |= json_array_append(streams, stream->renderer->config->given);
    json_object_del(config, "streams"); /* so that they come last */
    failed |= json_object_set_new(config, "streams", streams);
    if (!failed)
        return config;
    json_decref(config);
    return NULL;
}

static int reply_with_text(struct stream_command *command, const struct bytes *text)
{
    struct result_buffer buffer = { "uint8", (int)text->size, 1, .stride_bytes = text->size };
    int r = command_allocate_result(command, &buffer, "the export");
    if (r == 0) {
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the text has its heading
        memcpy(buffer.data, text->data, text->size);
        command->outcome.reply = json_object();
        r = result_buffer_attach(&buffer, command->in_line, &command->outcome);
    }
    result_buffer_finish(&buffer);
    return r;
}

int command_export(struct stream_command *command)
{
    struct error *err = &command->outcome.err;
    struct stream *only = NULL;
    if (*command->stream.text &&
        stream_list_find(command->list, command->stream.text, &only, err) < 0)
        return -ENODEV;
    json_t *config = running_config(command, only);
    struct bytes text = { 0 };
    struct meter meter;
    meter_start(&meter, command->outcome.memory.account);
    int r =
        meter_stop(&meter, config ? config_text_write(&text, config, err) : FAIL_MEMORY(err), err);
    if (r == 0)
        r = reply_with_text(command, &text);
    bytes_finish(&text);
    reservation_shrink(&meter.memory, 0);
    json_decref(config);
    return r;
}

/* Importing */

static int read_import(const struct stream_command *command, struct config *config,
                       struct error *err)
{
    const char *param = json_string_value(json_object_get(command->parameters, "settings"));
    if (!param)
        return FAIL(err, -EINVAL, "give the content of a file that export wrote");
    struct bytes text = { 0 };
    int r = file_param_unpack(&text, param, err);
    if (r == 0)
        r = config_import(&text, config, err);
    bytes_finish(&text);
    const char *tuio_stream = command->settings->config->tuio.stream.text;
    if (r == 0 && *tuio_stream && !json_object_get(config->stream_keys, tuio_stream))
        r = FAIL(err, -EINVAL, "it has no stream %s, which the configuration names as tuio_stream",
                 tuio_stream);
    return file_param_explain(param, r, err);
}

static int reply_to_import(struct stream_command *command, const struct config *imported)
{
    json_t *streams = json_array(), *ignored = json_array(), *value;
    for (const struct stream *stream = NULL; (stream = stream_list_next(command->list, stream));)
        json_array_append_new(streams, stream_describe(stream));
    const char *key;
    json_object_foreach(imported->given, key, value)
        if (strcmp(key, "streams") != 0 &&
            !json_equal(value, json_object_get(command->settings->config->given, key)))
            json_array_append_new(ignored, json_string(key));
    command->outcome.reply = json_pack("{so so}", "streams", streams, "ignored", ignored);
    return command->outcome.reply ? 0 : FAIL_MEMORY(&command->outcome.err);
}

int command_import(struct stream_command *command)
{
    enum { COPIES = 2 }; /* that the parser makes of the text, which no meter sees */
    struct outcome *outcome = &command->outcome;
    struct error *err = &outcome->err;
    size_t bytes = json_string_length(json_object_get(command->parameters, "settings"));
    int r = reservation_resize(&outcome->memory, COPIES * bytes, "the import", err);
    if (r < 0)
        return r;
    struct config imported = { 0 };
    struct meter meter;
    meter_start(&meter, outcome->memory.account);
    r = meter_stop(&meter, read_import(command, &imported, err), err);
    config_drop_streams(&imported);
    reservation_shrink(&meter.memory, 0);
    reservation_shrink(&outcome->memory, 0);
    if (r == -EINVAL)
        error_blame(err, "settings");

    if (r == 0)
        r = replace_kept(
            command, kept_for_streams(imported.stream_keys, command->settings->config->stream_keys),
            true);
    if (r == 0)
        r = reply_to_import(command, &imported);
    config_finish(&imported);
    return r;
}
