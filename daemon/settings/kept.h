/* Kept settings, and how they lie over the configuration file. They are JSON:
 *
 *     { "streams": { NAME: ENTRY, ... }, "order": [ NAME, ... ] }
 *
 * An entry has `keys`, which override the file's, and among which a null stands for the default.
 * Its `scene` is the one for which they were kept. It may be `added`, so that the stream exists
 * whether or not the file has it, or `removed`. Only an import gives an `order`.
 *
 * No function changes its arguments. Each returns new JSON, which shares their values, or NULL if
 * memory runs out. `file_keys` is a stream as the file gives it, or NULL if the file lacks it. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Whether a key stays when the stream's scene changes. */
bool key_outlasts_scene(const char *key);

/* Returns NULL if the stream has no entry. The result is borrowed. */
json_t *kept_entry(const json_t *kept, const char *name);

static inline bool kept_entry_is(const json_t *entry, const char *flag)
{
    return json_is_true(json_object_get(entry, flag));
}

/* The entry's keys that are in force. If the file has since given the stream another scene, those
 * of the earlier scene are not. The entry may be NULL. */
json_t *kept_keys_in_force(const json_t *entry, const json_t *file_keys);

/* A stream's keys, with its entry, which may be NULL, laid over the file's. */
json_t *kept_apply(const json_t *entry, const char *name, json_t *file_keys);

/* Maps the name of each stream that should run to its keys, in order. `file_streams` is such a map.
 */
json_t *kept_apply_all(const json_t *kept, json_t *file_streams);

/* The entry that turns the file's keys into `wanted`, or a JSON null if none is needed. The keys of
 * the object `pinned`, which may be NULL, are kept even where the file agrees at present. */
json_t *kept_entry_for(json_t *wanted, const json_t *pinned, json_t *file_keys);

/* The entry, which may be NULL, of a stream of the file, marked as removed. */
json_t *kept_entry_removed(json_t *entry, const json_t *file_keys);

/* The settings with one entry replaced, or removed if `entry` is a JSON null. */
json_t *kept_with_entry(json_t *kept, const char *name, json_t *entry);

/* The settings for which kept_apply_all() gives `wanted_streams`. */
json_t *kept_for_streams(json_t *wanted_streams, json_t *file_streams);
