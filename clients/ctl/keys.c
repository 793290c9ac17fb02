#include "clients/ctl/keys.h"

#include <string.h>

#include "clients/shared/fields.h"

int keys_fetch(const struct peer *daemon, const char *scene, json_t **keys, struct error *err)
{
    const struct call call = { "Describe", .parameters = json_pack("{ss*}", "scene", scene) };
    struct reply reply;
    int r = varlink_call(daemon, &call, &reply, err);

    *keys = json_object();
    size_t i, j;
    json_t *each, *key;
    json_array_foreach(json_object_get(reply.fields, "scenes"), i, each)
        json_array_foreach(json_object_get(each, "keys"), j, key)
            json_object_set(*keys, text_field(key, "name"), key);
    reply_finish(&reply);
    json_decref(call.parameters);
    return r;
}

struct file_handling key_file(const json_t *key)
{
    if (key_has_type(key, &rule_type_info))
        return type_file_handling(&rule_type_info);
    const char *name = text_field(key, "file");
    enum file_use use = strcmp(name, file_use_name(FILE_OR_CHOICE)) == 0 ? FILE_OR_CHOICE
                        : json_object_get(key, "choices")                ? FILE_OR_PATTERN
                                                                         : FILE_ALWAYS;
    return (struct file_handling){ *name ? use : FILE_NEVER, key_has_type(key, &image_type_info) };
}

bool key_has_type(const json_t *key, const struct type_info *type)
{
    return strcmp(text_field(key, "type"), type->name) == 0;
}
