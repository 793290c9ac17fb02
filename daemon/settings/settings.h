/* The settings in force: the configuration file, with the kept settings over it. What `set` does
 * lies over both, in each stream. All of this belongs to the stream manager's thread. */
#pragma once

#include "daemon/config.h"
#include "daemon/state/settings_file.h"
#include "daemon/stream/stream.h"

struct settings {
    struct stream_list *list;
    struct config *config; /* as the file gives it; a reload replaces its content */
    json_t *kept;          /* see kept.h */
    struct settings_file file;
    struct reservation memory; /* for `kept`, on the account of the daemon's own user */
    struct error problem;      /* why stored settings are not in force; otherwise empty */
};

void settings_init(struct settings *settings, struct stream_list *list, struct config *config,
                   struct budget *budget);
void settings_finish(struct settings *settings);

/* A stream's keys as the file gives them, or NULL if it has no such stream. */
static inline json_t *settings_file_keys(const struct settings *settings, const char *name)
{
    return json_object_get(settings->config->stream_keys, name);
}

/* Stores `kept` and makes it the kept settings, unless it already is. It changes no stream. */
int settings_store(struct settings *settings, json_t *kept, struct error *err);

/* The rest start, change and end streams, and return as reconfigure() does. */

/* Reads the kept settings, and starts the streams. Settings that cannot be used are left out. */
int settings_start(struct settings *settings, const json_t *handover, struct error *err);

/* Reads the configuration file again. Appends "STREAM.KEY" to `overridden` for each change that a
 * kept value overrides. */
int settings_reload(struct settings *settings, json_t *overridden, struct error *err);

/* Stores `kept` and brings the streams into line with it, or does neither. If `drops_set`, every
 * stream also loses what `set` did. The account pays for what the streams grow by. */
int settings_replace(struct settings *settings, json_t *kept, bool drops_set,
                     struct account account, struct error *err);
