#include "daemon/life/rule.h"

#include <ctype.h>
#include <string.h>

#include "common/rule_search.h"
#include "daemon/life/larger_string.h"
#include "daemon/life/rule_names.h"
#include "daemon/life/tables/built_in.h"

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

/* Returns -ENOENT if the rule is of no known kind. */
static int parse_bare(const struct rule_table *table, char *bare, struct rule *rule,
                      struct error *err)
{
    if ((!table || strcasecmp(bare, table->name) != 0) && built_in_table(bare, &table, err) < 0)
        return -ENOMEM;
    if (table) {
        rule->counts = rule_table_rule(table);
        return 0;
    }
    if (larger_string_is_meant(bare))
        return larger_string_parse(bare, &rule->counts, err);
    return parse_counts(bare, rule) ? 0 : -ENOENT;
}

static int refuse_unknown(const struct rule_table *table, const char *text, struct error *err)
{
    if (table)
        return FAIL(err, -EINVAL,
                    RULE_UNKNOWN_BEFORE "%.128s" RULE_UNKNOWN_AFTER
                                        ", and the .rule file is for %s; give its own",
                    text, table->name);
    return FAIL(err, -EINVAL,
                RULE_UNKNOWN_BEFORE "%.128s" RULE_UNKNOWN_AFTER
                                    "; give its .rule file, or a rule such as B3/S23, B2-a/S12, "
                                    "B2/S34H, 345/2/4 or a MAP string",
                text);
}

int rule_parse(const char *text, struct rule *rule, struct error *err)
{
    return rule_parse_with(NULL, text, rule, err);
}

int rule_parse_with(const struct rule_table *table, const char *text, struct rule *rule,
                    struct error *err)
{
    char bare[RULE_WRITTEN_SIZE] = "";
    const char *suffix = strchrnul(text, ':');
    size_t length = 0;
    for (const char *c = text; c < suffix && length < sizeof bare - 1; c++)
        if (!isspace((unsigned char)*c))
            bare[length++] = *c;

    *rule = (struct rule){ 0 };
    int r = strlen(text) < sizeof bare - 1 ? parse_bare(table, bare, rule, err) : -ENOENT;
    if (r < 0)
        return r == -ENOENT ? refuse_unknown(table, text, err) : r;
    return *suffix ? topology_parse(suffix + 1, &rule->suffix, err) : 0;
}

void rule_format(struct life_rule counts, char text[RULE_TEXT_SIZE])
{
    if (counts.tree)
        memcpy(text, rule_table_of(&counts)->name, RULE_TEXT_SIZE);
    else if (counts.larger.range)
        larger_string_format(&counts, text);
    else
        rule_string_format(&counts, text);
}
