/* A Life pattern, read from a file's content into runs of cells. */
#pragma once

#include "common/bytes.h"
#include "daemon/life/rule.h"

#define PATTERN_UNPACKED_MAX_BYTES (64 * MIB)
enum { PATTERN_RUNS_MAX = 1 << 24 };

struct run {
    int x, y;
    unsigned length : 24, state : 8;
};

struct pattern {
    bool loaded;
    struct size size;
    char rule[96];     /* as the file names it, or empty */
    int top_state;     /* the highest of any cell */
    struct bytes runs; /* of struct run, from the top row down */

    /* Where Golly would put the top-left cell, from the middle of the board, if the file says. */
    bool placed;
    int64_t place_x, place_y;
};

/* struct pattern, from a file's text or from BASE64_PREFIX and its bytes. */
extern const struct param_type pattern_type;

/* Takes RLE, plaintext, Life 1.05 and 1.06, and macrocell, gzipped or not. `content` is followed by
 * a NUL. The pattern starts as zeros, and is finished even on failure. */
int pattern_parse(const char *content, size_t size, struct pattern *pattern, struct error *err);
void pattern_finish(struct pattern *pattern);

bool pattern_equal(const struct pattern *a, const struct pattern *b);

static inline const struct run *pattern_runs(const struct pattern *pattern, size_t *count)
{
    *count = pattern->runs.size / sizeof(struct run);
    return (const struct run *)(const void *)pattern->runs.data;
}
