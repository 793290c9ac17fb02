/* Finding the .rule file for a rule that the daemon does not know. The daemon opens no path that a
 * client names, so whoever read the pattern looks for the file and sends it as `rule_file`. */
#pragma once

#include <limits.h>

#include "common/bytes.h"

enum { RULE_FILE_NAME_MAX = 100 };

/* The start of the daemon's refusal, for the rule as it was written. */
#define RULE_UNKNOWN_BEFORE "the rule \""
#define RULE_UNKNOWN_AFTER "\" is not supported"

/* Such a name has no '/' or '.', so it cannot lead out of a folder. */
bool rule_name_is_valid(const char *name, size_t length);

/* If `refusal` is of a rule with a valid name, looks for NAME.rule beside the file `beside`, which
 * may be NULL, and then in Golly's folders. Appends it as a file parameter, and writes its path.
 * Returns 1, or 0 if there is no such file, or a negative errno. */
int rule_search(const char *refusal, const char *beside, struct bytes *packed, char path[PATH_MAX],
                struct error *err);
