/* The keys of streams. Each scene defines its own in the daemon, so they are asked for. */
#pragma once

#include "clients/shared/varlink.h"
#include "common/params/type_info.h"

/* Calls Describe, and gives an object that maps each key's name to its description. `scene` may be
 * NULL for the keys of all scenes. The caller releases `*keys`, even on failure. */
int keys_fetch(const struct peer *daemon, const char *scene, json_t **keys, struct error *err);

/* These take a key's description, or NULL for an unknown key. */
struct file_handling key_file(const json_t *key);
bool key_has_type(const json_t *key, const struct type_info *type);
