/* The values that a stream is running with, as Get and Subscribe report them. */
#pragma once

#include "daemon/stream/stream_config.h"

/* Returns a new object with every key of the stream and its scene, or NULL if memory runs out.
 * Defaults are included as they were worked out, and a key with no value is null. A file's content
 * is replaced by a short description, which takes time in proportion to its size. The result
 * shares nothing with `config`, so it may be passed to another thread. */
json_t *stream_config_values(const struct stream_config *config);

/* Returns a new string: the description of `text` if it is a file's content, or else a copy. */
json_t *stream_value_describe(const char *key, const char *text);

/* Likewise for every string within `value`, of which this returns a deep copy. */
json_t *stream_values_describe_files(const char *key, const json_t *value);
