#include "clients/kms/config.h"

#include <linux/vt.h>
#include <stdlib.h>
#include <string.h>

#include "common/names.h"
#include "common/number.h"
#include "common/params/flags.h"
#include "common/params/syntax.h"
#include "common/text.h"

static const char help[] =
    "Usage: shimmer-kms [STREAM] [OPTION]... [--output NAME [OPTION]...]...\n"
    "Shows a stream (default: the first) on every screen of every graphics card, with no desktop.\n"
    "Options that follow --output are for that output alone.\n"
    "\n"
    "  --list             name the cards, outputs, modes, touch screens and mice, and stop\n"
    "  --config FILE      take the options from a file; flags go before its top-level keys\n"
    "  --check            only check the options\n"
    "  --card CARD        use only this card: an address such as 0000:01:00.0, or a path\n"
    "  --vt N             show the picture on this virtual terminal, or with 0 on all of them;\n"
    "                     default: the one it is started from, or else 1\n"
    "  --output NAME      such as HDMI-A-1, or 0000:01:00.0/HDMI-A-1 for that card's first\n"
    "  --stream NAME      what to show\n"
    "  --input DEVICE     its touch screen or mouse: a name or port from --list, or none\n"
    "  --covers AREA      what that touch screen covers: its screen (the default), or the wall\n"
    "  --mode WxH[@HZ]    or off; default: the screen's preferred mode\n" TRANSFORM_HELP;

static int parse_mode(const struct param *param, const char *text, void *field, struct error *err)
{
    struct mode *mode = field;
    *mode = (struct mode){ .off = strcasecmp(text, "off") == 0 };
    char size[32];
    const char *rest = strchrnul(text, '@');
    snprintf(size, sizeof size, "%.*s", (int)MIN(rest - text, 31), text);
    if (mode->off ||
        (size_type.parse(param, size, &mode->size, err) == 0 &&
         (!scan_mark(&rest, "@") || (scan_real(&rest, &mode->hertz) && mode->hertz > 0)) && !*rest))
        return 0;
    return param_misfit(param, text, err, "WxH, WxH@HZ or off");
}

static const struct param_type mode_type = { .parse = parse_mode };

static int parse_output_name(const struct param *param, const char *text, void *field,
                             struct error *err)
{
    struct output_name *name = field;
    const char *slash = strchr(text, '/');
    if (slash == text || !name_is_valid(slash ? slash + 1 : text) ||
        strlen(text) >= sizeof name->text)
        return param_misfit(param, text, err,
                            "a name from --list, such as DP-1 or 0000:01:00.0/DP-1");
    snprintf(name->text, sizeof name->text, "%s", text);
    return 0;
}

static const struct param_type output_name_type = { .parse = parse_output_name };

static int parse_device_pattern(const struct param *param, const char *text, void *field,
                                struct error *err)
{
    struct device_pattern *pattern = field;
    if (strlen(text) >= sizeof pattern->text)
        return param_misfit(param, text, err, "a name or port from --list, of up to %zu bytes",
                            sizeof pattern->text - 1);
    snprintf(pattern->text, sizeof pattern->text, "%s", text);
    return 0;
}

static const struct param_type device_pattern_type = { .parse = parse_device_pattern };

static const struct param display_params[] = {
    { PARAM(struct output_config, stream, name), .help = "what to show" },
    { PARAM(struct output_config, mode, mode), NULL, "the screen's size and rate", 1, UINT16_MAX },
    { PARAM(struct output_config, input, device_pattern), .help = "its touch screen or mouse" },
    { PARAM(struct output_config, covers, choice), "screen", "what its touch screen covers",
      CHOICES("screen", "wall") },
    { 0 },
};

static const struct param output_params[] = {
    { PARAM(struct output_config, name, output_name), "", "an output, such as HDMI-A-1" },
    { 0 },
};

static const struct param top_params[] = {
    { PARAM(struct kms_config, card, text), .help = "a card's address or path" },
    { PARAM(struct kms_config, vt, whole), NULL, "the picture's virtual terminal", 0,
      MAX_NR_CONSOLES },
    { "outputs", &unread_type, .help = "a list of outputs" },
    { 0 },
};

/* Reads the keys that any output may have. `own` lists further keys that `given` may hold. Keys
 * that `given` lacks are taken from `defaults`, which may be NULL. */
static int read_output(struct output_config *output, json_t *given, const struct param *own,
                       json_t *defaults, struct error *err)
{
    int r = params_check_keys(
        given, (const struct param *const[]){ own, display_params, transform_params, NULL }, err);
    if (r == 0 && defaults && json_object_update_missing(given, defaults) < 0)
        r = FAIL_MEMORY(err);
    if (r == 0)
        r = params_read(display_params, given, output, err);
    if (r == 0)
        r = params_read(transform_params, given, output, err);
    return r < 0 ? r : transform_check(&output->transform, err);
}

static int add_output(struct kms_config *config, json_t *given, json_t *defaults, struct error *err)
{
    struct output_config *output = &config->named[config->named_count];
    int r = read_output(output, given, output_params, defaults, err);
    if (r == 0)
        r = params_read(output_params, given, output, err);
    for (int i = 0; r == 0 && i < config->named_count; i++)
        if (strcasecmp(config->named[i].name.text, output->name.text) == 0)
            r = REFUSE(err, "name", "%s is named twice", output->name.text);
    config->named_count++;
    return r;
}

/* Removes "outputs" from `given`, so that the remaining keys can serve as each output's
 * defaults. */
static int read_config(struct kms_config *config, json_t *given, struct error *err)
{
    int r = read_output(&config->defaults, given, top_params, NULL, err);
    if (r == 0)
        r = params_read(top_params, given, config, err);
    json_t *outputs = json_incref(json_object_get(given, "outputs"));
    json_object_del(given, "outputs");
    if (r == 0 && outputs && (!json_is_array(outputs) || json_array_size(outputs) > OUTPUTS_MAX))
        r = REFUSE(err, "outputs", "give up to %d, as in ( { name = \"DP-1\"; }, { ... } )",
                   OUTPUTS_MAX);
    for (size_t i = 0; r == 0 && i < json_array_size(outputs); i++) {
        json_t *output = json_array_get(outputs, i);
        r = json_is_object(output)
                ? add_output(config, output, given, err)
                : FAIL(err, -EINVAL, "it should be a group, as in { name = \"DP-1\"; }");
        if (r < 0)
            error_prefix(err, "output %zu", i + 1);
    }
    json_decref(outputs);
    return r;
}

/* Adds the file's keys to `given`, except those that flags have already set. */
static int read_file(const char *path, json_t *given, struct error *err)
{
    struct bytes text = { 0 };
    config_t tree;
    config_init(&tree);
    int line, r = bytes_read_file(&text, path, MIB, err);
    if (r == 0 && (r = syntax_parse(&text, &tree, &line, err)) < 0)
        error_prefix(err, "%s:%d", path, line);
    json_t *keys = r == 0 ? syntax_to_json(config_root_setting(&tree)) : NULL;
    if (r == 0 && json_object_update_missing(given, keys) < 0)
        r = FAIL_MEMORY(err);
    json_decref(keys);
    config_destroy(&tree);
    bytes_finish(&text);
    return r;
}

static bool starts_output(const char *argument)
{
    return strcmp(argument, "--output") == 0 || text_starts_with(argument, "--output=");
}

/* Reads one group of flags: those before the first --output, or one --output and the flags that
 * follow it. Skips argv[0], and returns how many arguments it has read. */
static int read_flags(struct kms_config *config, char **argv, json_t *given, const char **path)
{
    int end = argv[1] && json_object_get(given, "outputs") ? 2 : 1;
    while (argv[end] && !starts_output(argv[end]))
        end++;
    const char *output = NULL, *card = NULL, *vt = NULL, *check = NULL, *list = NULL;
    struct param_flags flags = { .list = { { "--output", &output, FLAG_VALUE },
                                           { "--card", &card, FLAG_VALUE },
                                           { "--vt", &vt, FLAG_VALUE },
                                           { "--config", path, FLAG_VALUE },
                                           { "--check", &check, FLAG_SWITCH },
                                           { "--list", &list, FLAG_SWITCH } } };
    param_flags_add(&flags, display_params);
    param_flags_add(&flags, transform_params);
    struct command_line line = cli_parse(end, argv, flags.list, help);
    cli_limit_operands(&line, 1);

    json_t *keys = output ? json_pack("{so}", "name", json_string_nocheck(output)) : given;
    if (output)
        json_array_append_new(json_object_get(given, "outputs"), keys);
    if (line.operand_count > 0)
        json_object_set_new(keys, "stream", json_string_nocheck(line.operands[0]));
    param_flags_collect(&flags, keys);
    if (card)
        json_object_set_new(given, "card", json_string_nocheck(card));
    if (vt)
        json_object_set_new(given, "vt", json_string_nocheck(vt));
    if (!config->instance || strcmp(line.instance, instance_or_default(NULL)) != 0)
        config->instance = line.instance;
    config->check_only |= check != NULL;
    config->list_only |= list != NULL;
    return end - 1;
}

int kms_config_init(struct kms_config *config, char **argv, struct error *err)
{
    *config = (struct kms_config){ .vt = VT_DEFAULT };
    const char *path = NULL;
    json_t *given = json_object();
    argv += read_flags(config, argv, given, &path);
    if (argv[1])
        json_object_set_new(given, "outputs", json_array());
    while (argv[1])
        argv += read_flags(config, argv, given, &path);

    int r = path ? read_file(path, given, err) : 0;
    if (r == 0 && (r = read_config(config, given, err)) < 0 && path)
        error_prefix(err, "%s", path);
    json_decref(given);
    if (r == -EINVAL && !path)
        cli_refuse("%s", err->text);
    return r;
}

void kms_config_finish(struct kms_config *config)
{
    params_finish(top_params, config);
}

bool output_refuses_input(const struct output_config *output)
{
    return strcasecmp(output->input.text, "none") == 0;
}

bool outputs_share_a_wall(const struct output_config *a, const struct output_config *b)
{
    return !a->mode.off && strcmp(a->stream.text, b->stream.text) == 0 &&
           memcmp(&a->transform.wall, &b->transform.wall, sizeof a->transform.wall) == 0;
}
