#include "clients/ctl/arguments.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/help.h"
#include "common/cli.h"
#include "common/text.h"

enum { OWN_FLAGS = 4, FIELD_FLAGS_MAX = 256, TIMEOUT_SECONDS_MAX = 86400 };

/* Flags may come before the command's name, so those of every command are parsed together. */
struct all_flags {
    struct flag list[OWN_FLAGS + FIELD_FLAGS_MAX + 1];
    char names[FIELD_FLAGS_MAX][FLAG_NAME_SIZE];
    const char *values[FIELD_FLAGS_MAX];
    size_t field_count;
};

static void add_field_flags(struct all_flags *flags, const struct command *command)
{
    const struct param *param;
    for (size_t i = 0; (param = command_flag_at(command, i)); i++) {
        size_t slot = flags->field_count++;
        if (slot == FIELD_FLAGS_MAX)
            abort(); /* every run would show this, so raise the limit */
        flags->list[OWN_FLAGS + slot] =
            (struct flag){ flag_name(param->name, flags->names[slot]), &flags->values[slot],
                           flag_needs_value(param) ? FLAG_VALUE : FLAG_OPTIONAL };
    }
}

static struct command_line parse_line(int argc, char **argv, struct all_flags *flags)
{
    for (size_t i = 0; command_at(i); i++)
        add_field_flags(flags, command_at(i));
    return cli_parse_with(argc, argv, flags->list, help_print);
}

_Noreturn static void refuse_command(const struct command_line *line)
{
    char typed[64] = "";
    if (line->operand_count > 0)
        text_append(typed, sizeof typed, "%s", line->operands[0]);
    if (line->operand_count > 1 && strcmp(typed, "life") == 0)
        text_append(typed, sizeof typed, " %s", line->operands[1]);

    struct hint hint = { .typed = typed };
    for (size_t i = 0; command_at(i); i++)
        hint_offer(&hint, command_at(i)->name);
    if (line->operand_count == 0)
        cli_refuse("no command was given; choose from %s, or see --help", hint.all);
    cli_refuse("unknown command \"%s\"; %s", typed, hint_text(&hint));
}

/* Removes the command's name from the front of the operands. */
static const struct command *take_command(struct command_line *line)
{
    int words;
    const struct command *command = command_find(line->operands, line->operand_count, &words);
    if (!command)
        refuse_command(line);
    line->operands += words;
    line->operand_count -= words;
    return command;
}

static void check_usage(const struct command *command, const struct command_line *line,
                        const char *output_name)
{
    for (int i = 0; i < line->operand_count; i++)
        if (!command_operand(command, i))
            cli_limit_operands(line, i);

    bool incomplete = command->needs_output && !output_name;
    for (int i = line->operand_count; i < OPERANDS_MAX && command->operands[i]; i++)
        incomplete |= command_operand(command, i)->required;
    char usage[USAGE_SIZE];
    command_usage(command, usage);
    if (incomplete)
        cli_refuse("%s needs more: shimmerctl %s", command->name, usage);
    if (output_name && !command->formats)
        cli_refuse("%s takes no -o; redirect its output instead", command->name);
}

/* The text is not checked for UTF-8 yet, since a file's name need not be. */
static json_t *typed_fields(const struct command *command, const struct command_line *line,
                            const struct all_flags *flags)
{
    for (size_t i = 0; i < flags->field_count; i++)
        if (flags->values[i] && !command_find_flag(command, flags->names[i]))
            cli_refuse("%s takes no %s; see --help", command->name, flags->names[i]);

    json_t *typed = json_object();
    for (size_t i = 0; i < flags->field_count; i++)
        if (flags->values[i])
            json_object_set_new(typed, command_find_flag(command, flags->names[i])->name,
                                json_string_nocheck(flags->values[i]));
    for (int i = 0; i < line->operand_count; i++) {
        const struct param *param = command_operand(command, i);
        if (param_type_info(param)->kind != VALUE_OBJECT)
            json_object_set_new(typed, param->name, json_string_nocheck(line->operands[i]));
    }
    return typed;
}

struct invocation arguments_parse(int argc, char **argv)
{
    const char *json = NULL, *socket_path = NULL, *timeout = NULL, *output_name = NULL;
    struct all_flags flags = { .list = {
                                   { "--json", &json, FLAG_SWITCH },
                                   { "--socket", &socket_path, FLAG_VALUE },
                                   { "--timeout", &timeout, FLAG_VALUE },
                                   { "-o", &output_name, FLAG_VALUE },
                               } };
    struct command_line line = parse_line(argc, argv, &flags);
    const struct command *command = take_command(&line);
    check_usage(command, &line, output_name);
    int timeout_seconds =
        (int)cli_whole("--timeout", timeout, 1, TIMEOUT_SECONDS_MAX, DEFAULT_TIMEOUT_SECONDS);
    json_t *typed = typed_fields(command, &line, &flags);

    return (struct invocation){
        .command = command,
        .request = { .daemon = { socket_path, line.instance, timeout_seconds },
                     .operands = line.operands,
                     .operand_count = line.operand_count,
                     .parameters = json_object(),
                     .paths = json_object(),
                     .json = json != NULL },
        .output_name = output_name,
        .typed = typed,
    };
}

void invocation_finish(struct invocation *invocation)
{
    json_decref(invocation->typed);
    json_decref(invocation->request.parameters);
    json_decref(invocation->request.paths);
}

int invocation_fill_parameters(struct invocation *invocation, struct error *err)
{
    struct request *request = &invocation->request;
    const char *field;
    json_t *text;
    json_object_foreach(invocation->typed, field, text) {
        const struct param *param = params_find(command_fields(invocation->command), field);
        struct file_handling file =
            type_file_handling(param ? param_type_info(param) : &text_type_info);
        const char *value = json_string_value(text);
        if (!*value && param && param_type_info(param) == &switch_type_info)
            value = "true";
        if (request_set(request, request->parameters, field, file, value, err) < 0)
            return -EIO;
    }
    return 0;
}
