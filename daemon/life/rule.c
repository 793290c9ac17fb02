#include "daemon/life/rule.h"

#include <ctype.h>
#include <string.h>

#include "daemon/life/rule_names.h"

#define HISTORY "history"

static bool parse_counts(char *bare, struct rule *rule)
{
    char *ending = strcasestr(bare, HISTORY);
    rule->history = ending && strcasecmp(ending, HISTORY) == 0;
    if (rule->history)
        *ending = '\0';
    return rule_string_parse(rule_names_expand(bare), &rule->counts) &&
           !(rule->history && rule->counts.dying_states);
}

int rule_parse(const char *text, struct rule *rule, struct error *err)
{
    char bare[RULE_WRITTEN_SIZE] = "";
    const char *suffix = strchrnul(text, ':');
    size_t length = 0;
    for (const char *c = text; c < suffix && length < sizeof bare - 1; c++)
        if (!isspace((unsigned char)*c))
            bare[length++] = *c;

    *rule = (struct rule){ 0 };
    if (strlen(text) >= sizeof bare - 1 || !parse_counts(bare, rule))
        return FAIL(err, -EINVAL,
                    "the rule \"%.60s\" is not supported; give one such as B3/S23, B2-a/S12, "
                    "B2/S34H, 345/2/4 or a MAP string",
                    text);
    return *suffix ? topology_parse(suffix + 1, &rule->suffix, err) : 0;
}

void rule_format(struct life_rule counts, char text[RULE_TEXT_SIZE])
{
    rule_string_format(&counts, text);
}

static int parse_rule(UNUSED const struct param *param, const char *text, void *field,
                      struct error *err)
{
    return rule_parse(text, field, err);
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
    .format = format_rule,
    .info = &rule_type_info,
};
