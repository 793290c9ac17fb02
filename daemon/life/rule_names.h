/* The names by which people know rules. */
#pragma once

/* The rule string that a name stands for, or else `text` itself. */
const char *rule_names_expand(const char *text);
