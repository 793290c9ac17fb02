#include "daemon/life/formats/pattern_builder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_within_limit(struct bounds bounds)
{
    return MAX(bounds.right - bounds.left, bounds.bottom - bounds.top) <= PATTERN_SIDE_MAX;
}

int pattern_builder_check_size(struct pattern_builder *builder, struct error *err)
{
    struct bounds bounds = builder->bounds;
    if (bounds_are_empty(bounds) || is_within_limit(bounds))
        return 0;
    builder->at = NULL;
    return FAIL(err, -EINVAL,
                "it has %" PRId64 "x%" PRId64
                " cells, and the limit is %d across; save it as a macrocell file",
                bounds.right - bounds.left, bounds.bottom - bounds.top, PATTERN_SIDE_MAX);
}

int pattern_builder_check_runs(double runs, struct error *err)
{
    if (runs <= PATTERN_RUNS_MAX)
        return 0;
    return FAIL(err, -EINVAL, "it has more than the limit of %d runs of cells", PATTERN_RUNS_MAX);
}

void pattern_builder_add_margin(struct pattern_builder *builder, struct bounds margin)
{
    if (bounds_are_empty(builder->bounds)) {
        builder->origin_x = margin.left;
        builder->origin_y = margin.top;
    }
    builder->bounds = bounds_join(builder->bounds, margin);
}

static struct run *runs_of(struct pattern *pattern, size_t *count)
{
    return (struct run *)pattern_runs(pattern, count);
}

int pattern_builder_add(struct pattern_builder *builder, int64_t x, int64_t y, int length,
                        int state, struct error *err)
{
    if (length > BOARD_SIDE_MAX)
        return FAIL(err, -EINVAL, "a run of live cells is over the limit of %d cells across",
                    BOARD_SIDE_MAX);
    pattern_builder_add_margin(builder, (struct bounds){ x, y, x + length, y + 1 });
    if (!is_within_limit(builder->bounds))
        return 0; /* reading goes on, to learn the size that it needs */

    struct pattern *pattern = builder->pattern;
    pattern->top_state = MAX(pattern->top_state, state);
    size_t count;
    struct run *runs = runs_of(pattern, &count), *last = count ? &runs[count - 1] : NULL;
    struct run run = { (int)(x - builder->origin_x), (int)(y - builder->origin_y), 0,
                       (uint8_t)state };
    if (last && last->y == run.y && last->x + last->length == run.x && last->state == run.state &&
        last->length + length <= BOARD_SIDE_MAX) {
        run.x = last->x;
        length += last->length;
        pattern->runs.size -= sizeof run;
    } else if (pattern_builder_check_runs((double)count + 1, err) < 0) {
        return -EINVAL;
    }
    run.length = (unsigned)length & 0xffffff;
    return bytes_append(&pattern->runs, &run, sizeof run) < 0 ? FAIL_MEMORY(err) : 0;
}

void pattern_builder_set_rule(struct pattern_builder *builder, const char *text, size_t length)
{
    size_t spaces = MIN(strspn(text, " \t"), length);
    snprintf(builder->pattern->rule, sizeof builder->pattern->rule, "%.*s", (int)(length - spaces),
             text + spaces);
}

int pattern_builder_syntax_error(const struct pattern_builder *builder, const char *expected,
                                 struct error *err)
{
    return FAIL(err, -EINVAL, "\"%.*s\" is not %s", (int)MIN(line_length(builder->at), 12),
                builder->at, expected);
}

void pattern_builder_next_line(struct pattern_builder *builder)
{
    builder->at += line_length(builder->at);
    builder->at += *builder->at == '\r';
    builder->at += *builder->at == '\n';
}

static int compare_rows(const void *a, const void *b)
{
    return ((const struct run *)a)->y - ((const struct run *)b)->y;
}

/* A counting sort, so that the time stays proportional to the pattern's size, unless there are too
 * many rows to count. */
static int sort_by_row(struct pattern *pattern, struct error *err)
{
    size_t count;
    struct run *runs = runs_of(pattern, &count);
    if (pattern->size.height > BOARD_SIDE_MAX) {
        qsort(runs, count, sizeof *runs, compare_rows);
        return 0;
    }
    struct bytes unsorted = { 0 };
    uint32_t *starts = calloc((size_t)pattern->size.height + 1, sizeof *starts);
    int r = starts && bytes_append(&unsorted, runs, pattern->runs.size) == 0 ? 0 : FAIL_MEMORY(err);
    if (r == 0) {
        const struct run *copy = (const void *)unsorted.data;
        for (size_t i = 0; i < count; i++)
            starts[copy[i].y + 1]++;
        for (int y = 1; y < pattern->size.height; y++)
            starts[y] += starts[y - 1];
        for (size_t i = 0; i < count; i++)
            runs[starts[copy[i].y]++] = copy[i];
    }
    bytes_finish(&unsorted);
    free(starts);
    return r;
}

int pattern_builder_finish(const struct pattern_builder *builder, struct error *err)
{
    struct pattern *pattern = builder->pattern;
    struct bounds bounds = builder->bounds;
    if (bounds_are_empty(bounds))
        return 0;
    pattern->size =
        (struct size){ (int)(bounds.right - bounds.left), (int)(bounds.bottom - bounds.top) };

    size_t count;
    struct run *runs = runs_of(pattern, &count);
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        runs[i].x += (int)(builder->origin_x - bounds.left);
        runs[i].y += (int)(builder->origin_y - bounds.top);
        sorted &= i == 0 || runs[i - 1].y <= runs[i].y;
    }
    return sorted ? 0 : sort_by_row(pattern, err);
}

static int line_number(const char *text, const char *at)
{
    int line = 1;
    for (const char *c = text; c < at; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return line;
}

int pattern_builder_read(const char *text, pattern_builder_reader reader, struct pattern *pattern,
                         struct error *err)
{
    struct pattern_builder builder = { text + strspn(text, "\r\n"), pattern, BOUNDS_NONE, 0, 0 };
    int r = reader(&builder, err);
    if (r == 0)
        r = pattern_builder_check_size(&builder, err);
    if (r == -EINVAL && builder.at)
        error_prefix(err, "line %d", line_number(text, builder.at));
    return r < 0 ? r : pattern_builder_finish(&builder, err);
}
