/* The commands that get and set the values of a stream's keys. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/keys.h"
#include "clients/ctl/print.h"
#include "common/cli.h"
#include "common/params/files.h"
#include "common/params/types.h"

static int print_values(UNUSED const struct request *request, const struct reply *reply,
                        UNUSED struct error *err)
{
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(reply->fields, "values"), key, value) {
        char *text = value_text(value);
        printf("%s=%s\n", key, text);
        free(text);
    }
    return 0;
}

const struct command get_command = {
    "get",
    "Get",
    "print every key of a stream, defaults included",
    { "stream" },
    .exact_numbers = true,
    .print = print_values,
};

struct attacher {
    const json_t *keys; /* from keys_fetch() */
    struct error *err;
};

/* Inside a list, a file may also be written out in place. An RLE pattern can be a single line,
 * which ends in '!'. */
static json_t *attach_if_file(void *context, const char *key, const char *text)
{
    const struct attacher *attacher = context;
    struct file_handling file = key_file(json_object_get(attacher->keys, key));
    bool named = param_names_file(file.use, text) && !param_is_file_content(text) &&
                 text[strlen(text) - 1] != '!';
    return named ? read_file_param(text, file.is_image, attacher->err) : typed_text(key, text);
}

static json_t *split_at_commas(char *text)
{
    json_t *list = json_array();
    for (const char *part; (part = strsep(&text, ","));)
        json_array_append_new(list, json_string_nocheck(part));
    return list;
}

/* Returns NULL if the value is to travel as text. Some lists also have looser forms, such as
 * sources=0.2,0.5, so text that does not parse here is left for the daemon to judge. */
static json_t *parse_list(const json_t *key, char *text)
{
    bool is_files = key_has_type(key, &files_type_info);
    if (!is_files && !key_has_type(key, &list_type_info))
        return NULL;
    json_t *list;
    struct error ignored;
    if (param_parse_list(text, &list, &ignored) == 0)
        return list;
    return is_files && *text ? split_at_commas(text) : NULL;
}

static int add_value(struct request *request, const json_t *keys, char *assignment,
                     struct error *err)
{
    json_t *values = json_object_get(request->parameters, "values");
    const char *name = strsep(&assignment, "=");
    const json_t *key = json_object_get(keys, name);
    json_t *list = parse_list(key, assignment);
    if (!list)
        return request_set(request, values, name, key_file(key), assignment, err);

    error_set(err, "out of memory"); /* unless a file fails, and says why */
    struct attacher attacher = { keys, err };
    int r =
        json_object_set_new(values, name, param_map_strings(name, list, attach_if_file, &attacher));
    json_decref(list);
    return r < 0 ? -EIO : 0;
}

static int prepare_set(struct request *request, struct error *err)
{
    for (int i = 1; i < request->operand_count; i++) {
        const char *assignment = request->operands[i];
        if (!strchr(assignment, '=') || *assignment == '=')
            cli_refuse("\"%.40s\" is not KEY=VALUE; write it as in speed=2, with no spaces",
                       assignment);
    }
    if (json_object_set_new(request->parameters, "values", json_object()) < 0)
        return FAIL_MEMORY(err);

    json_t *keys;
    int r = keys_fetch(&request->daemon, NULL, &keys, err);
    for (int i = 1; r == 0 && i < request->operand_count; i++)
        r = add_value(request, keys, request->operands[i], err);
    json_decref(keys);
    return r;
}

const struct command set_command = {
    "set",
    "Set",
    "change keys of a stream, all or none; KEY= restores a default",
    { "stream", "values" },
    .prepare = prepare_set,
};
