/* The commands that get, set, keep and reset the values of a stream's keys. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/keys.h"
#include "clients/ctl/print.h"
#include "clients/shared/fields.h"
#include "common/cli.h"
#include "common/params/files.h"
#include "common/params/types.h"

static const struct param get_flags[] = {
    { PARAM_UNREAD("sources", switch), .help = "also say where each value comes from",
      .default_help = "on a terminal", .flag = PARAM_FLAG_OPTIONAL },
    { PARAM_UNREAD("as_config", switch), .help = "print a configuration file, as export does",
      .flag = PARAM_FLAG_OPTIONAL },
    { 0 },
};

static void print_values(const json_t *fields, bool with_sources)
{
    enum { SOURCE_COLUMN = 32 };
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(fields, "values"), key, value) {
        char *text = value_text(value);
        int column = printf("%s=%s", key, text);
        for (const char *c = text; *c; c++)
            column -= (*c & 0xc0) == 0x80; /* a further byte of one UTF-8 character */
        if (with_sources)
            printf("%*s # %s", MAX(SOURCE_COLUMN - column, 0), "",
                   text_field(json_object_get(fields, "sources"), key));
        putchar('\n');
        free(text);
    }
}

/* Removes one of the command's own flags from the parameters, and returns its value. */
static bool take_switch(json_t *parameters, const char *name, bool fallback)
{
    const char *text = json_string_value(json_object_get(parameters, name));
    bool value = text ? true : fallback;
    struct error err;
    if (text && *text && switch_type.parse(params_find(get_flags, name), text, &value, &err) < 0)
        cli_refuse("%s", err.text);
    json_object_del(parameters, name);
    return value;
}

static int run_get(const struct request *request, struct error *err)
{
    bool with_sources = take_switch(request->parameters, "sources", isatty(STDOUT_FILENO));
    bool as_config = take_switch(request->parameters, "as_config", false);
    if (as_config && request->json)
        cli_refuse("--as-config prints a configuration file, which is not JSON; leave one out");
    const struct call call = { as_config ? export_command.method : get_command.method,
                               .parameters = request->parameters };
    struct reply reply;
    int r = varlink_call(&request->daemon, &call, &reply, err);
    if (r == 0 && as_config)
        r = export_command.print(request, &reply, err);
    else if (r == 0 && request->json)
        print_json(reply.fields, true);
    else if (r == 0)
        print_values(reply.fields, with_sources);
    reply_finish(&reply);
    return r == 0 ? print_flush(err) : r;
}

const struct command get_command = {
    "get",
    "Get",
    "print every key of a stream, defaults included",
    { "stream" },
    .own_flags = get_flags,
    .run = run_get,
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
    named |= param_is_hidden_by_file(file.use, text, text);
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

const struct command add_command = {
    "add",
    "AddStream",
    "add a stream and keep it, or bring back one that was removed",
    { "stream", "values" },
    .prepare = prepare_set,
};

/* The operands after the stream's name become a list. */
static int prepare_key_names(struct request *request, struct error *err)
{
    if (request->operand_count < 2)
        return 0;
    json_t *names = json_array();
    for (int i = 1; i < request->operand_count; i++)
        json_array_append_new(names, typed_text("keys", request->operands[i]));
    return json_object_set_new(request->parameters, "keys", names) < 0 ? FAIL_MEMORY(err) : 0;
}

const struct command keep_command = {
    "keep",
    "Keep",
    "make what has been set outlive the daemon",
    { "stream", "keys" },
    .repeats_operand = true,
    .prepare = prepare_key_names,
};

const struct command reset_command = {
    "reset",
    "Reset",
    "drop what was set or kept, and return to the configuration file",
    { "stream", "keys" },
    .repeats_operand = true,
    .prepare = prepare_key_names,
};

const struct command undo_command = {
    "undo",
    "Undo",
    "take back a stream's last set, life load, keep or reset",
    .operands = { "stream" },
};
