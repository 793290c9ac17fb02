#include "clients/ctl/command.h"

#include <stdio.h>
#include <string.h>

#include "common/schema/methods.h"
#include "common/text.h"

const struct param *command_fields(const struct command *command)
{
    return command->method ? method_fields(command->method) : command->own_fields;
}

const struct param *command_operand(const struct command *command, int index)
{
    for (int i = 0; i < OPERANDS_MAX && command->operands[i]; i++) {
        const struct param *param = params_find(command_fields(command), command->operands[i]);
        if (i == index || param_type_info(param)->kind == VALUE_OBJECT ||
            (command->repeats_operand && i == OPERANDS_MAX - 1))
            return param;
    }
    return NULL;
}

static bool is_flag(const struct command *command, const struct param *param)
{
    for (int i = 0; i < OPERANDS_MAX; i++)
        if (command_operand(command, i) == param)
            return false;
    return param->flag != PARAM_FLAG_NONE;
}

const struct param *command_flag_at(const struct command *command, size_t index)
{
    const struct param *const tables[] = { command_fields(command), command->own_flags };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct param *param = tables[i]; param && param->name; param++)
            if (is_flag(command, param) && index-- == 0)
                return param;
    return NULL;
}

const struct param *command_find_flag(const struct command *command, const char *name)
{
    char own[FLAG_NAME_SIZE];
    const struct param *param;
    for (size_t i = 0; (param = command_flag_at(command, i)); i++)
        if (strcmp(flag_name(param->name, own), name) == 0)
            return param;
    return NULL;
}

void command_usage(const struct command *command, char usage[USAGE_SIZE])
{
    snprintf(usage, USAGE_SIZE, "%s", command->name);
    for (int i = 0; i < OPERANDS_MAX && command->operands[i]; i++) {
        const struct param *param = command_operand(command, i);
        text_append(usage, USAGE_SIZE, param->required ? " %s" : " [%s]", param_placeholder(param));
    }
    char endings[ENDINGS_SIZE];
    if (command->formats)
        text_append(usage, USAGE_SIZE, command->needs_output ? " -o FILE%s" : " [-o FILE%s]",
                    output_endings(command->formats, "|", endings));
}

const char *flag_name(const char *field, char name[FLAG_NAME_SIZE])
{
    snprintf(name, FLAG_NAME_SIZE, "--%.*s", FLAG_NAME_SIZE - (int)sizeof "--", field);
    for (char *underscore; (underscore = strchr(name, '_'));)
        *underscore = '-';
    return name;
}

bool flag_needs_value(const struct param *param)
{
    return param->flag != PARAM_FLAG_OPTIONAL;
}

const char *param_placeholder(const struct param *param)
{
    return param->placeholder ? param->placeholder : param_type_info(param)->placeholder;
}
