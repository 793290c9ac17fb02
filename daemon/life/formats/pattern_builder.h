/* Collects the cells that a format's reader finds, checks the limits, and makes a struct pattern.
 * Functions that take `err` return 0, -EINVAL or -ENOMEM. */
#pragma once

#include <string.h>

#include "daemon/life/pattern.h"

/* No reader gives a coordinate beyond this, so that a difference of two cannot overflow. */
#define PATTERN_COORDINATE_MAX (INT64_C(1) << 61)

/* A rectangle of cells. `right` and `bottom` are exclusive. */
struct bounds {
    int64_t left, top, right, bottom;
};

#define BOUNDS_NONE ((struct bounds){ INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN })

struct pattern_builder {
    const char *at; /* the reader's position; unless it is NULL, errors give its line */
    struct pattern *pattern;
    struct bounds bounds;       /* of what has been added */
    int64_t origin_x, origin_y; /* the origin of the runs until the bounds are known */
};

typedef int (*pattern_builder_reader)(struct pattern_builder *builder, struct error *err);

/* Runs a reader over a text, and makes a pattern of what it adds. */
int pattern_builder_read(const char *text, pattern_builder_reader reader, struct pattern *pattern,
                         struct error *err);

/* For a builder that is used with no reader: makes a pattern of what has been added. */
int pattern_builder_finish(const struct pattern_builder *builder, struct error *err);

/* Adds a horizontal run of cells. Runs may come in any order. */
int pattern_builder_add(struct pattern_builder *builder, int64_t x, int64_t y, int length,
                        int state, struct error *err);

/* Enlarges the pattern to include a rectangle, which need hold no live cells. */
void pattern_builder_add_margin(struct pattern_builder *builder, struct bounds margin);

/* Fails, naming its size, if the pattern is too large to have runs. */
int pattern_builder_check_size(struct pattern_builder *builder, struct error *err);
int pattern_builder_check_runs(double runs, struct error *err);

void pattern_builder_set_rule(struct pattern_builder *builder, const char *text, size_t length);

/* Fails with a message that quotes the text at the reader's position and says what was expected. */
int pattern_builder_syntax_error(const struct pattern_builder *builder, const char *expected,
                                 struct error *err);

void pattern_builder_next_line(struct pattern_builder *builder);

static inline size_t line_length(const char *text)
{
    return strcspn(text, "\r\n");
}

static inline bool bounds_are_empty(struct bounds bounds)
{
    return bounds.left > bounds.right;
}

static inline struct bounds bounds_join(struct bounds a, struct bounds b)
{
    return (struct bounds){ MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                            MAX(a.bottom, b.bottom) };
}
