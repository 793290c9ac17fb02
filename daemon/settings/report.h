/* What Get, Status and Subscribe say of the settings. The stream manager makes it anew after each
 * command, so that the event loop has only to take a reference. */
#pragma once

#include "daemon/settings/settings.h"

/* Returns a new object, or NULL if memory runs out. Its `streams` maps each name to the reply of
 * Get, and its `removed` lists the streams of the file that are left out. */
json_t *settings_report(const struct settings *settings);
