/* The command that prints the scenes' keys and the methods' fields as tables. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "clients/shared/fields.h"
#include "common/text.h"

enum { NAME_WIDTH = 11, TYPE_WIDTH = 9, DEFAULT_WIDTH = 11, MEANING_SIZE = 1024 };

static void print_row(const char *name, const char *type, const char *fallback, const char *meaning)
{
    print_wrapped(meaning, printf("  %-*s %-*s %-*s ", NAME_WIDTH, name, TYPE_WIDTH, type,
                                  DEFAULT_WIDTH, fallback));
}

static void append_limits(char meaning[MEANING_SIZE], const json_t *param)
{
    const json_t *range = json_object_get(param, "range"), *choice;
    if (range)
        append_range(meaning, MEANING_SIZE, real_field(range, "min"), real_field(range, "max"));
    size_t i;
    json_array_foreach(json_object_get(param, "choices"), i, choice)
        text_append(meaning, MEANING_SIZE, "%s %s", i ? "," : ":", json_string_value(choice));
}

/* A default that is too long for its column, or that needs words, goes after the meaning. */
static void print_param(const json_t *param)
{
    char meaning[MEANING_SIZE] = "", *value = value_text(json_object_get(param, "default"));
    text_append(meaning, sizeof meaning, "%s", text_field(param, "help"));
    append_limits(meaning, param);

    const char *fallback = json_is_true(json_object_get(param, "required")) ? "required" : value;
    const char *remark = text_field(param, "default_help");
    if (!*remark && strlen(value) > DEFAULT_WIDTH)
        remark = value;
    if (*remark)
        text_append(meaning, sizeof meaning, " (default: %s)", remark);
    print_row(text_field(param, "name"), text_field(param, "type"),
              *remark || !*fallback ? "-" : fallback, meaning);
    free(value);
}

/* `member` is the name under which each owner lists its parameters. */
static void print_tables(const char *title, const json_t *owners, const char *member)
{
    size_t i, j;
    const json_t *owner, *param;
    json_array_foreach(owners, i, owner) {
        const json_t *params = json_object_get(owner, member);
        if (json_array_size(params) > 0)
            printf("\n%s %s\n", title, text_field(owner, "name"));
        json_array_foreach(params, j, param)
            print_param(param);
    }
}

static int print_description(const struct request *request, const struct reply *reply,
                             UNUSED struct error *err)
{
    print_row("NAME", "TYPE", "DEFAULT", "MEANING");
    print_tables("Scene", json_object_get(reply->fields, "scenes"), "keys");
    if (request->operand_count == 0)
        print_tables("Method", json_object_get(reply->fields, "methods"), "fields");
    return 0;
}

const struct command describe_command = {
    "describe",
    "Describe",
    "list the keys that set takes, with their defaults and limits",
    { "scene" },
    .print = print_description,
};
