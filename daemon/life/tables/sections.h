/* The readers of the sections of a .rule file. */
#pragma once

#include "common/params/lines.h"
#include "daemon/life/tables/rule_table.h"

struct section {
    struct lines lines;
    char *next_title; /* the line that ended the section, or NULL at the end of the file */
};

/* Returns the next line that is not blank, without its comment; or NULL at the section's end. */
char *section_next_line(struct section *section);

/* If the line is `key`, ':' or '=', and a value, returns that value; otherwise NULL. */
const char *section_value(const char *line, const char *key);

/* Reads a whole number from `least` to `most`. `what` is the subject of the refusal. */
int section_number(const char *text, const char *what, int least, int most, struct error *err);

/* Each reads to the end of its section, and sets the table's states, neighbourhood and tree. On
 * failure, the line that was read last is at fault. */
int read_table_section(struct section *section, struct rule_table *table, struct error *err);
int read_tree_section(struct section *section, struct rule_table *table, struct error *err);
