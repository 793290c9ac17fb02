/* Location files: a PNG that records its request, or a view saved by another fractal program. */
#pragma once

#include <jansson.h>

#include "common/error.h"

/* Sets `*keys` to a new JSON object with the file's request keys, whose values are not yet checked.
 * The format is told from the content. On failure, `*keys` is NULL. */
int location_read(const char *file_param, json_t **keys, struct error *err);
