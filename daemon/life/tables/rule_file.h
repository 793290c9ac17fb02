/* Golly's .rule files. */
#pragma once

#include "daemon/life/tables/rule_table.h"

/* Gives the table of a file parameter, which the caller releases. Returns 0, -EINVAL or -ENOMEM. */
int rule_file_acquire(const char *file_param, struct rule_table **table, struct error *err);
