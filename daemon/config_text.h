/* Writes a configuration file. */
#pragma once

#include <jansson.h>

#include "common/bytes.h"

/* Appends the text that config_load() reads back as `given`, in which each file is its content.
 * Keys that are null are left out. */
int config_text_write(struct bytes *text, json_t *given, struct error *err);
