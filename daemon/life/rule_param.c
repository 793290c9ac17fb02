/* The parameters `rule` and `rule_file`. */
#include "common/params/files.h"
#include "daemon/life/board.h"
#include "daemon/life/tables/rule_file.h"

static int parse_rule(UNUSED const struct param *param, const char *text, void *field,
                      struct error *err)
{
    struct board_config *config = CONTAINER_OF(field, struct board_config, rule);
    struct rule *rule = field;
    if (!param_is_file_content(text) && !param_names_file(FILE_IF_RULE, text))
        return rule_parse_with(config->rule_file, text, rule, err);
    int r = rule_file_acquire(text, &rule->owned, err);
    if (r == 0)
        rule->counts = rule_table_rule(rule->owned);
    return r;
}

static void finish_rule(void *field)
{
    rule_table_release(((struct rule *)field)->owned);
}

/* A suffix such as ":T80,60" is left out, since the keys board and edges report all that it said.
 * They cannot say which sides are twisted or shifted. */
static json_t *format_rule(UNUSED const struct param *param, const void *field)
{
    const struct rule *rule = field;
    char text[RULE_TEXT_SIZE], suffix[TOPOLOGY_TEXT_SIZE] = "";
    rule_format(rule->counts, text);
    if (!topology_is_plain(&rule->suffix))
        topology_format(&rule->suffix, suffix);
    return json_sprintf("%s%s%s%s", text, rule->history ? "History" : "", *suffix ? ":" : "",
                        suffix);
}

const struct param_type rule_type = {
    .parse = parse_rule,
    .finish = finish_rule,
    .format = format_rule,
    .info = &rule_type_info,
};

static int parse_rule_file(UNUSED const struct param *param, const char *text, void *field,
                           struct error *err)
{
    return rule_file_acquire(text, field, err);
}

static void finish_rule_file(void *field)
{
    rule_table_release(*(struct rule_table **)field);
}

const struct param_type rule_file_type = { parse_rule_file, finish_rule_file,
                                           .info = &rule_file_type_info };
