/* The file in the state folder that holds the kept settings. docs/settings.md describes its format,
 * and daemon/settings/kept.h its content. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "common/bytes.h"
#include "daemon/state/state_dir.h"

#define SETTINGS_FILE_MAX_BYTES (64 * MIB)

struct settings_file {
    const struct state_dir *dir;
    /* If the file is not the one whose settings are in force: the suffix with which it must be set
     * aside before anything is stored. Otherwise NULL. */
    const char *aside_suffix;
};

/* Gives new JSON of the right shape, whose keys have yet to be validated.
 *
 * -EBADMSG  the text is damaged
 * -ESTALE   it is of a later format */
int settings_file_parse(const struct bytes *text, json_t **kept, struct error *err);

/* Likewise, and fails with -ENOENT if there is no file. */
int settings_file_read(const struct settings_file *file, json_t **kept, struct error *err);

/* Replaces the file in one step that survives a power cut. After a failure, the old one is there.
 */
int settings_file_store(struct settings_file *file, const json_t *kept, struct error *err);

/* Gives the file the further name that `aside_suffix` asks for, and returns that in `new_path`. If
 * `stays`, it also keeps its own name, until something is stored. */
int settings_file_set_aside(struct settings_file *file, bool stays, char new_path[PATH_MAX],
                            struct error *err);
