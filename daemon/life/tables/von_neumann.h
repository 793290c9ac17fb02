/* Von Neumann's automaton of 29 states, and Nobili's and Hutton's of 32. */
#pragma once

#include "daemon/life/tables/rule_table.h"

/* As rule_table_acquire(), but gives NULL if the name is not one of these rules. */
int von_neumann_acquire(const char *name, struct rule_table **table, struct error *err);
