/* Rules of Life, as people and pattern files write them. */
#pragma once

#include "common/params/types.h"
#include "common/schema/life.h"
#include "daemon/life/rule_string.h"
#include "daemon/life/tables/rule_table.h"
#include "daemon/life/topology.h"
#include "gpu/life/life.h"

struct rule {
    struct life_rule counts;
    bool history; /* as in LifeHistory, whose patterns mark cells: the odd states are alive */
    struct topology suffix;   /* as in ":T80,60" */
    struct rule_table *owned; /* the table of `counts`, if a parameter must release it */
};

/* Room for a rule as rule_format() writes it, and as anyone else may. */
enum { RULE_TEXT_SIZE = RULE_NAME_SIZE, RULE_WRITTEN_SIZE = 256 };

/* The member `rule` of a board_config: a rule's text, or a .rule file. The text may name the rule
 * of the member `rule_file`, whose row must therefore come first. */
extern const struct param_type rule_type, rule_file_type;

/* Parses a rule string or a common name, with an optional board suffix. Returns 0, -EINVAL or
 * -ENOMEM. The second also knows the name of a table, which may be NULL and stays the caller's. */
int rule_parse(const char *text, struct rule *rule, struct error *err);
int rule_parse_with(const struct rule_table *table, const char *text, struct rule *rule,
                    struct error *err);

/* Writes the rule as Golly does: B3/S23, or 345/2/4 for a Generations rule. */
void rule_format(struct life_rule counts, char text[RULE_TEXT_SIZE]);

static inline int rule_states(struct life_rule counts)
{
    return 2 + counts.dying_states;
}
