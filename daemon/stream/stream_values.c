#include "daemon/stream/stream_values.h"

#include <string.h>
#include <zlib.h>

#include "common/bytes.h"
#include "common/params/files.h"
#include "common/socket.h"
#include "common/text.h"
#include "daemon/stream/stream_keys.h"

static size_t content_bytes(const char *text)
{
    if (!text_starts_with(text, BASE64_PREFIX))
        return strlen(text);
    return strcspn(text + strlen(BASE64_PREFIX), "=") * 3 / 4;
}

/* The checksum lets a subscriber see that one file has replaced another of the same size. It is of
 * the file in base64, however that was sent. */
json_t *stream_value_describe(const char *key, const char *text)
{
    enum file_use use = stream_key_file(key).use;
    bool has_other_forms = use == FILE_OR_CHOICE || use == FILE_IF_RULE;
    if (!*text || use == FILE_NEVER || param_names_pattern(use, text) ||
        (has_other_forms && !param_is_file_content(text)))
        return json_string(text);
    struct bytes packed = { 0 };
    const char *summed = text;
    if (!text_starts_with(text, BASE64_PREFIX) &&
        bytes_append(&packed, BASE64_PREFIX, strlen(BASE64_PREFIX)) == 0 &&
        bytes_append_base64(&packed, text, strlen(text)) == 0)
        summed = packed.data;
    json_t *description =
        json_sprintf(FILE_DESCRIPTION_PREFIX "%zu bytes, checksum %08lx>", content_bytes(text),
                     crc32_z(0, (const Bytef *)summed, strlen(summed)));
    bytes_finish(&packed);
    return description;
}

static json_t *describe_if_file(UNUSED void *context, const char *key, const char *text)
{
    return stream_value_describe(key, text);
}

json_t *stream_values_describe_files(const char *key, const json_t *value)
{
    return param_map_strings(key, value, describe_if_file, NULL);
}

/* For a type that cannot format its field. A list that was given as text is reported as a list. */
static json_t *given_or_default(const struct param *param, const json_t *given)
{
    const json_t *value = json_object_get(given, param->name);
    const char *text = params_has(given, param->name) ? json_string_value(value) : param->fallback;
    if (!text)
        return value ? stream_values_describe_files(param->name, value) : json_null();

    json_t *list;
    struct error ignored;
    if (param_type_info(param)->kind != VALUE_LIST || param_parse_list(text, &list, &ignored) < 0)
        return describe_if_file(NULL, param->name, text);
    json_t *described = stream_values_describe_files(param->name, list);
    json_decref(list);
    return described;
}

static int add_values(json_t *values, const struct param *table, const void *fields,
                      const json_t *given)
{
    int r = 0;
    for (const struct param *param = table; r == 0 && param && param->name; param++) {
        json_t *value = param->type->format
                            ? param->type->format(param, (const char *)fields + param->offset)
                            : given_or_default(param, given);
        r = json_object_set_new(values, param->name, value);
    }
    return r;
}

json_t *stream_config_values(const struct stream_config *config)
{
    const struct scene *scene = config->scene;
    json_t *values = json_object();
    /* The scene's name may have been given in capitals, so it is set again from the scene. */
    if (add_values(values, stream_params, config, config->given) == 0 &&
        json_object_set_new(values, "scene", json_string(scene->name)) == 0 &&
        add_values(values, scene->params, config->settings, config->given) == 0 &&
        add_values(values, scene->shared_params, config->settings, config->given) == 0)
        return values;
    json_decref(values);
    return NULL;
}
