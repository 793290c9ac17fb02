/* Reads a Life pattern file: decompresses it, detects its format and runs that format's reader. */
#pragma once

#include "daemon/life/pattern.h"

#define PATTERN_UNPACKED_MAX_BYTES (64 * MIB)

/* Parses RLE, plaintext, Life 1.05, Life 1.06, MCell or macrocell, gzipped or not. A NUL must
 * follow `content`, and `pattern` must start as zeros. Returns 0, -EINVAL or -ENOMEM; in every case
 * the caller frees the pattern with pattern_finish(). */
int pattern_parse(const char *content, size_t size, struct pattern *pattern, struct error *err);
