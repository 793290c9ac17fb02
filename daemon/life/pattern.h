/* A Life pattern, read from a file's content into runs of live cells. */
#pragma once

#include "common/bytes.h"
#include "daemon/life/rule.h"

struct run {
    int x, y, length;
};

struct pattern {
    bool loaded;
    struct size size;
    char rule[96];     /* as the file names it, or empty */
    struct bytes runs; /* of struct run, in reading order */
};

/* struct pattern, from a file's text or from BASE64_PREFIX and its bytes. */
extern const struct param_type pattern_type;

/* `content` is followed by a NUL. The pattern starts as zeros, and is finished even on failure. */
int pattern_parse(const char *content, size_t size, struct pattern *pattern, struct error *err);
void pattern_finish(struct pattern *pattern);

bool pattern_equal(const struct pattern *a, const struct pattern *b);

static inline const struct run *pattern_runs(const struct pattern *pattern, size_t *count)
{
    *count = pattern->runs.size / sizeof(struct run);
    return (const struct run *)(const void *)pattern->runs.data;
}

/* In rle.c. */
int rle_parse(const char *text, struct pattern *pattern, struct error *err);
