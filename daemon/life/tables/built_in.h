/* The rule tables that need no file. */
#pragma once

#include "daemon/life/tables/rule_table.h"

/* Gives WireWorld, JvN29, Nobili32 or Hutton32, or NULL for any other name. Each is made when it is
 * first asked for, and then kept. Returns 0 or -ENOMEM. */
int built_in_table(const char *name, const struct rule_table **table, struct error *err);

enum { HISTORY_BOUNDARY = 6 };

/* Gives the table that adds the boundary cells of LifeHistory to a two-state rule. The caller
 * releases it. Its cells are dead, alive or HISTORY_BOUNDARY. */
int history_table_acquire(const struct life_rule *rule, struct rule_table **table,
                          struct error *err);
