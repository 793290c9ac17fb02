/* The built-in palettes, for a client to show. */
#pragma once

#include <jansson.h>

/* Returns a new { "palettes" }. Each has "name", "colours" and "colour_blind_safe". */
json_t *palette_list(void);
