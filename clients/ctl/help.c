#include "clients/ctl/help.h"

#include <stdio.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "common/text.h"

enum { TEXT_COLUMN = 21 }; /* the same as for the flags that every program has */

/* The text starts on the next line if the label reaches into its column. */
static void print_entry(int indent, const char *label, const char *text)
{
    int column = printf("%*s%s", indent, "", label);
    if (column + 2 > TEXT_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", TEXT_COLUMN - column, "");
    print_wrapped(text, TEXT_COLUMN);
}

static void print_field(const char *label, const struct param *param)
{
    char text[512] = "";
    text_append(text, sizeof text, "%s", param->help);
    const char *const *choices = param_choices(param);
    for (size_t i = 0; choices && choices[i]; i++)
        text_append(text, sizeof text, "%s %s",
                    i == 0           ? ":"
                    : choices[i + 1] ? ","
                                     : " or",
                    choices[i]);
    enum value_kind kind = param_type_info(param)->kind;
    if (kind == VALUE_INTEGER || kind == VALUE_NUMBER)
        append_range(text, sizeof text, param->low, param->high);
    const char *fallback = param->default_help ? param->default_help : param->fallback;
    if (fallback)
        text_append(text, sizeof text, " (default: %s)", fallback);
    print_entry(4, label, text);
}

static void print_command(const struct command *command)
{
    char label[USAGE_SIZE], name[FLAG_NAME_SIZE];
    command_usage(command, label);
    print_entry(2, label, command->summary);

    const struct param *param;
    for (int i = 0; i < OPERANDS_MAX && (param = command_operand(command, i)); i++)
        if (!param->required)
            print_field(param_placeholder(param), param);
    for (size_t i = 0; (param = command_flag_at(command, i)); i++) {
        snprintf(label, sizeof label, flag_needs_value(param) ? "%s %s" : "%s[=%s]",
                 flag_name(param->name, name), param_placeholder(param));
        print_field(label, param);
    }
}

void help_print(void)
{
    puts("Usage: shimmerctl COMMAND [OPTION]...\n"
         "Commands the Shimmer daemon.\n");
    for (size_t i = 0; command_at(i); i++) {
        if (command_flag_at(command_at(i), 0))
            putchar('\n');
        print_command(command_at(i));
    }
    printf("\n"
           "  --json             print the result as one JSON object\n"
           "  --socket PATH      the daemon's socket (default: $SHIMMER_SOCKET, else\n"
           "                     shimmer/INSTANCE.sock in $XDG_RUNTIME_DIR or /run)\n"
           "  --timeout SECONDS  how long to wait for a daemon that says nothing (default: %d)\n",
           DEFAULT_TIMEOUT_SECONDS);
}
