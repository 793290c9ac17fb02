/* Finds .rule files for the configuration, as shimmerctl does for its commands. */
#pragma once

#include <jansson.h>

#include "common/error.h"

/* `keys` are those of a stream or a playlist's item, with the content of their files. If they name
 * a rule that needs a file, this looks for it beside the file `beside` and in Golly's folders, and
 * sets the key rule_file. Any mistake in the keys is left for the stream to report. */
int rule_lookup_add_file(json_t *keys, const char *beside, struct error *err);
