/* A pattern file as a parameter. Parameters that are given the same file share one parsed pattern,
 * so changing another key of a stream neither parses its pattern again nor holds it twice. */
#pragma once

#include "daemon/life/pattern.h"

/* The field is a struct pattern, whose runs must not be changed. Any thread may parse one. */
extern const struct param_type pattern_type;

/* These take a pattern that came from pattern_type, or one that was never loaded. */

/* Gives a pattern its runs if it is a tree, as a board needs them. Returns 0, -ENOMEM, or -EINVAL
 * if they would be past a limit. */
int pattern_flatten(struct pattern *pattern, struct error *err);

/* Undoes any change to `placed`, `place_x` and `place_y`. */
void pattern_restore_place(struct pattern *pattern);

/* The CRC-32 of the cells, which does not depend on the file's comments or compression. */
uint32_t pattern_checksum(const struct pattern *pattern);
size_t pattern_memory_bytes(const struct pattern *pattern);
