#include "clients/ctl/complete.h"

#include <stdio.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/keys.h"
#include "clients/shared/fields.h"
#include "common/names.h"
#include "common/text.h"

/* The words before the one that is being completed. */
struct line {
    struct peer daemon;
    const struct command *command; /* NULL until its whole name has been typed */
    char **operands;               /* those after the command's name, once there is one */
    int operand_count;
    const char *open_flag; /* the flag whose value is being completed, or NULL */
};

static const char *const own_switches[] = { "--json", "--help", "--version" };
static const char *const own_flags_with_values[] = { "--socket", "--instance", "--timeout" };

static bool takes_next_word(const char *flag)
{
    for (size_t i = 0; i < COUNT_OF(own_flags_with_values); i++)
        if (strcmp(flag, own_flags_with_values[i]) == 0)
            return true;
    for (size_t i = 0; command_at(i); i++) {
        const struct param *param = command_find_flag(command_at(i), flag);
        if (param)
            return flag_needs_value(param);
    }
    return strcmp(flag, "-o") == 0;
}

/* Unlike cli_parse(), this must accept a line that is unfinished or wrong. */
static struct line parse_line(char **words, int count)
{
    struct line line = { .daemon = { NULL, instance_or_default(NULL), 1 }, .operands = words };
    for (int i = 0; i < count; i++) {
        if (words[i][0] != '-' || !words[i][1]) {
            line.operands[line.operand_count++] = words[i];
            continue;
        }
        char *value = words[i];
        const char *flag = strsep(&value, "=");
        if (!value && takes_next_word(flag)) {
            value = ++i < count ? words[i] : NULL;
            line.open_flag = value ? NULL : flag;
        }
        if (value && strcmp(flag, "--socket") == 0)
            line.daemon.socket_path = value;
        if (value && strcmp(flag, "--instance") == 0)
            line.daemon.instance = value;
    }
    int used;
    line.command = command_find(line.operands, line.operand_count, &used);
    if (line.command) {
        line.operands += used;
        line.operand_count -= used;
    }
    return line;
}

/* Returns the array `member` of the reply to a method that takes no fields, or NULL. */
static json_t *fetch_list(const struct line *line, const char *method, const char *member)
{
    const struct call call = { method, .parameters = json_object() };
    struct reply reply;
    struct error ignored;
    varlink_call(&line->daemon, &call, &reply, &ignored);
    json_t *list = json_incref(json_object_get(reply.fields, member));
    reply_finish(&reply);
    json_decref(call.parameters);
    return list;
}

static void offer_names(const struct line *line, const char *method, const char *member)
{
    size_t i;
    json_t *list = fetch_list(line, method, member), *item;
    json_array_foreach(list, i, item)
        puts(text_field(item, "name"));
    json_decref(list);
}

static void offer_values(const struct line *line, const struct param *param)
{
    if (!param)
        return;
    for (const char *const *choice = param_choices(param); choice && *choice; choice++)
        puts(*choice);
    if (param_type_info(param) == &switch_type_info)
        puts("true\nfalse");
    if (strcmp(param_placeholder(param), "STREAM") == 0)
        offer_names(line, "Status", "streams");
    if (strcmp(param_placeholder(param), "SCENE") == 0)
        offer_names(line, "Describe", "scenes");
}

/* The keys of the scene that the line sets, or else of the scene that its stream has. */
static json_t *fetch_keys(const struct line *line)
{
    const char *scene = NULL;
    size_t i;
    json_t *streams = fetch_list(line, "Status", "streams"), *stream, *keys;
    json_array_foreach(streams, i, stream)
        if (strcmp(text_field(stream, "name"), line->operands[0]) == 0)
            scene = text_field(stream, "scene");
    for (int j = 1; j < line->operand_count; j++)
        if (text_starts_with(line->operands[j], "scene="))
            scene = line->operands[j] + strlen("scene=");

    struct error ignored;
    keys = NULL;
    if (streams)
        keys_fetch(&line->daemon, scene, &keys, &ignored);
    json_decref(streams);
    return keys;
}

/* Offers the values of the key `name`, or all the keys if that is NULL. */
static void offer_assignments(const struct line *line, const char *name)
{
    json_t *keys = fetch_keys(line), *each;
    if (name) {
        const json_t *key = json_object_get(keys, name);
        size_t i;
        json_array_foreach(json_object_get(key, "choices"), i, each)
            printf("%s\n", json_string_value(each));
        if (key_has_type(key, &switch_type_info))
            puts("true\nfalse");
    } else {
        json_object_del(keys, "name"); /* a running stream cannot be renamed */
        json_object_foreach(keys, name, each)
            printf("%s=\n", name);
    }
    json_decref(keys);
}

static void offer_key_names(const struct line *line)
{
    const char *name;
    json_t *keys = fetch_keys(line), *key;
    json_object_foreach(keys, name, key)
        puts(name);
    json_decref(keys);
}

static void offer_flags(const struct line *line)
{
    char name[FLAG_NAME_SIZE];
    const struct param *param;
    for (size_t i = 0; line->command && (param = command_flag_at(line->command, i)); i++)
        puts(flag_name(param->name, name));
    if (line->command && line->command->formats)
        puts("-o");
    for (size_t i = 0; i < COUNT_OF(own_switches); i++)
        puts(own_switches[i]);
    for (size_t i = 0; i < COUNT_OF(own_flags_with_values); i++)
        puts(own_flags_with_values[i]);
}

/* Offers the first word of each command, or the second word of those whose first was typed. */
static void offer_commands(const struct line *line)
{
    char typed[USAGE_SIZE] = "";
    for (int i = 0; i < line->operand_count; i++)
        text_append(typed, sizeof typed, "%s ", line->operands[i]);
    for (size_t i = 0; command_at(i); i++) {
        if (!text_starts_with(command_at(i)->name, typed))
            continue;
        const char *rest = command_at(i)->name + strlen(typed);
        printf("%.*s\n", (int)strcspn(rest, " "), rest);
    }
}

void complete(char **words, int count)
{
    if (count < 1)
        return;
    char *value = words[count - 1];
    const char *word = strsep(&value, "="); /* `value` is NULL unless the word has an '=' */
    struct line line = parse_line(words, count - 1);
    const char *flag = line.open_flag ? line.open_flag : *word == '-' && value ? word : NULL;

    if (flag) {
        offer_values(&line, line.command ? command_find_flag(line.command, flag) : NULL);
    } else if (*word == '-') {
        offer_flags(&line);
    } else if (!line.command) {
        offer_commands(&line);
    } else {
        const struct param *operand = command_operand(line.command, line.operand_count);
        if (operand && param_type_info(operand)->kind == VALUE_OBJECT)
            offer_assignments(&line, value ? word : NULL);
        else if (operand && strcmp(operand->name, "keys") == 0)
            offer_key_names(&line);
        else
            offer_values(&line, operand);
    }
}
