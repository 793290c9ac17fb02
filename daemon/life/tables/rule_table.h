/* A rule that is given by its transitions: one of Golly's .rule files, or one that is built in.
 * Equal rules share one table, which is not changed once it is made. */
#pragma once

#include <sys/queue.h>

#include "common/bytes.h"
#include "daemon/life/rule_string.h"

enum { RULE_NAME_SIZE = RULE_STRING_SIZE + sizeof "History" };

struct rule_table {
    struct life_tree tree;
    struct bytes nodes; /* which the tree points to */
    int states;
    enum life_neighbourhood neighbourhood;
    char name[RULE_NAME_SIZE];
    bool has_colours; /* otherwise it is drawn as a Generations rule would be */
    uint32_t colours[LIFE_STATES_MAX];
    uint32_t checksum; /* of a file's transitions; 0 for a rule that is built in */

    LIST_ENTRY(rule_table) link;
    size_t users;
    struct bytes source;
};

/* Fills in a table that starts as zeros, up to its checksum. */
typedef int (*rule_table_maker)(const void *context, struct rule_table *table, struct error *err);

/* Gives the table that is known by the text `source`, and makes it first if there is none. The
 * caller releases it. Any thread may call these two. */
int rule_table_acquire(const char *source, rule_table_maker make, const void *context,
                       struct rule_table **table, struct error *err);
void rule_table_release(struct rule_table *table); /* accepts NULL */

size_t rule_table_memory_bytes(const struct rule_table *table); /* accepts NULL */

struct life_rule rule_table_rule(const struct rule_table *table);

/* The table that a rule came from, or NULL. */
static inline const struct rule_table *rule_table_of(const struct life_rule *rule)
{
    return rule->tree ? CONTAINER_OF(rule->tree, const struct rule_table, tree) : NULL;
}
