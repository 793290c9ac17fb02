#include "clients/ctl/arguments.h"

#include <stdio.h>
#include <string.h>

#include "common/cli.h"
#include "common/text.h"

static const char help[] =
    "Usage: shimmerctl COMMAND [OPTION]...\n"
    "Commands the Shimmer daemon.\n"
    "\n"
    "  status                             the back end and each stream\n"
    "  reload                             read the configuration again\n"
    "  snapshot STREAM -o FILE.png|.npy   save a stream's newest frame\n"
    "  set STREAM KEY=VALUE...            change a stream; KEY= restores a default\n"
    "  pause STREAM, resume STREAM\n"
    "  next STREAM                        move a playlist or a zoom on\n"
    "  jobs, cancel ID                    list the running jobs, or end one\n"
    "\n"
    "  fractal [KIND]     mandelbrot, tricorn, burning-ship, multibrot, multicorn or julia\n"
    "    --center RE,IM  --span HEIGHT    the view; or --corners RE0,IM0,RE1,IM1\n"
    "    --location FILE.png|.kfr         the view of a saved picture or location\n"
    "    --points FILE                    a count for each line of RE,IM, in place of a grid\n"
    "    --size WxH  --iterations N       default: 1920x1080, and as suits the view\n"
    "    --power D  --c RE,IM             the exponent, and a Julia set's constant\n"
    "    --c-scale A,B  --radius R        factors for the added point; the escape radius\n"
    "    --values counts|log|smooth  --precision auto|single|double|deep\n"
    "    --palette NAME|FILE.map  --samples N    the colours; N x N samples in each pixel\n"
    "    -o FILE.png|.npy  --show[=STREAM] [--for 30s]    with neither, it draws here\n"
    "\n"
    "  pi [--radius R]    count the lattice points in a circle, and bound pi (default: 1e9)\n"
    "    --show[=STREAM] [--for 30s]      show the circle growing\n"
    "  pi --digits N      print pi to N decimals, up to 1e6\n"
    "\n"
    "  life run [PATTERN] run a pattern file (- is standard input), or else a soup\n"
    "    --board WxH  --generations N     default: 1024x1024, 100\n"
    "    --edges torus|dead  --rule RULE  --at X,Y\n"
    "    --density P  --seed S  --region X,Y,WxH\n"
    "    -o FILE.rle|.npy|.png\n"
    "  life load STREAM PATTERN [--at X,Y]       start a stream afresh from a pattern\n"
    "  life save STREAM -o FILE.rle|.npy|.png    save a stream's board\n"
    "\n"
    "  --json             print one JSON object\n"
    "  --socket PATH      the daemon's socket (default: $SHIMMER_SOCKET, else\n"
    "                     shimmer/INSTANCE.sock in $XDG_RUNTIME_DIR or /run)\n";

static const struct command *const commands[] = {
    &status_command, &reload_command,   &snapshot_command,  &set_command,       &pause_command,
    &resume_command, &next_command,     &jobs_command,      &cancel_command,    &fractal_command,
    &pi_command,     &life_run_command, &life_load_command, &life_save_command,
};

enum { FLAGS_MAX = 64, FIELD_SIZE = 32 };

/* Flags may come before the command's name, so those of every command are read together. */
struct field_flags {
    struct flag *list;
    const char *values[FLAGS_MAX];
};

static bool takes_flag(const struct command *command, const char *name)
{
    for (const char *const *flag = command->flags; flag && *flag; flag++)
        if (strcmp(*flag, name) == 0)
            return true;
    return false;
}

static void gather_flags(struct field_flags *flags)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        for (const char *const *name = commands[i]->flags; name && *name; name++, count++) {
            enum flag_kind kind = strcmp(*name, "--show") == 0 ? FLAG_OPTIONAL : FLAG_VALUE;
            flags->list[count] = (struct flag){ *name, &flags->values[count], kind };
        }
    }
}

/* "--c-scale" is the field "c_scale". */
static char *field_of(const char *flag, char field[FIELD_SIZE])
{
    snprintf(field, FIELD_SIZE, "%s", flag + strlen("--"));
    for (char *hyphen; (hyphen = strchr(field, '-'));)
        *hyphen = '_';
    return field;
}

const char *arguments_flag_for(const struct command *command, const char *field)
{
    char own[FIELD_SIZE];
    for (const char *const *flag = command->flags; flag && *flag; flag++)
        if (strcmp(field_of(*flag, own), field) == 0)
            return *flag;
    return NULL;
}

static json_t *parameters_from(const struct flag *flags, const struct command *command)
{
    json_t *parameters = json_object();
    for (const struct flag *flag = flags; flag->name; flag++) {
        char field[FIELD_SIZE];
        if (*flag->value && !takes_flag(command, flag->name))
            cli_refuse("%s takes no %s; see --help", command->name, flag->name);
        if (*flag->value)
            set_text(parameters, field_of(flag->name, field), *flag->value);
    }
    return parameters;
}

/* Takes the one or two words of a command's name off the front of the operands. */
static const struct command *take_command(struct command_line *line)
{
    char typed[64] = "";
    int words = line->operand_count > 1 && strcmp(line->operands[0], "life") == 0 ? 2 : 1;
    for (int i = 0; i < MIN(words, line->operand_count); i++)
        text_append(typed, sizeof typed, "%s%s", i ? " " : "", line->operands[i]);

    struct hint hint = { .typed = typed };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i]->name, typed) == 0) {
            line->operands += words;
            line->operand_count -= words;
            return commands[i];
        }
        hint_offer(&hint, commands[i]->name);
    }
    if (line->operand_count == 0)
        cli_refuse("no command was given; choose from %s, or see --help", hint.all);
    cli_refuse("unknown command \"%s\"; %s", typed, hint_text(&hint));
}

struct invocation arguments_parse(int argc, char **argv)
{
    enum { OWN_FLAGS = 3 };
    struct invocation invocation = { 0 };
    const char *json = NULL;
    struct flag flags[OWN_FLAGS + FLAGS_MAX] = {
        { "--json", &json, FLAG_SWITCH },
        { "--socket", &invocation.socket_path, FLAG_VALUE },
        { "-o", &invocation.output_name, FLAG_VALUE },
    };
    struct field_flags fields = { .list = flags + OWN_FLAGS };
    gather_flags(&fields);

    struct command_line line = cli_parse(argc, argv, flags, help);
    const struct command *command = take_command(&line);
    cli_limit_operands(&line, command->operands_max);
    if (line.operand_count < command->operands_min ||
        (command->needs_output && !invocation.output_name))
        cli_refuse("%s needs more: shimmerctl %s %s", command->name, command->name, command->usage);
    if (invocation.output_name && !command->formats)
        cli_refuse("%s takes no -o; redirect its output instead", command->name);

    invocation.command = command;
    invocation.instance = line.instance;
    invocation.request = (struct request){
        .operands = line.operands,
        .operand_count = line.operand_count,
        .parameters = parameters_from(fields.list, command),
        .paths = json_object(),
        .json = json != NULL,
    };
    return invocation;
}
