/* Run-length encoded patterns: comment lines, an optional header, then cells up to a '!'. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "common/number.h"
#include "common/text.h"
#include "daemon/life/pattern.h"

struct reader {
    const char *start, *at;
    struct pattern *pattern;
    int x, y;
};

static size_t line_length(const char *text)
{
    return strcspn(text, "\r\n");
}

static int line_number(const struct reader *reader)
{
    int line = 1;
    for (const char *c = reader->start; c < reader->at; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return line;
}

static void skip_space(struct reader *reader)
{
    reader->at += strspn(reader->at, " \t\r\n");
}

static void keep_rule(struct pattern *pattern, const char *text, size_t length)
{
    snprintf(pattern->rule, sizeof pattern->rule, "%.*s", (int)length, text);
}

static void read_comments(struct reader *reader)
{
    for (skip_space(reader); *reader->at == '#'; skip_space(reader)) {
        size_t length = line_length(reader->at);
        if (text_starts_with(reader->at, "#r ")) /* how XLife gave the rule */
            keep_rule(reader->pattern, reader->at + 3, length - 3);
        reader->at += length;
    }
}

/* A value ends with its line or at a comma, unless that comma is the one in ":T80,60". */
static size_t value_length(const char *text)
{
    size_t length = strcspn(text, ",\r\n");
    while (text[length] == ',' && isdigit((unsigned char)text[length + 1]))
        length += 1 + strcspn(text + length + 1, ",\r\n");
    return length;
}

static int read_side(struct reader *reader, int *side, struct error *err)
{
    int64_t value;
    if (!scan_whole(&reader->at, &value) || value < 0 || value > BOARD_SIDE_MAX)
        return FAIL(err, -EINVAL, "the header's x and y must be from 0 to %d", BOARD_SIDE_MAX);
    *side = (int)value;
    return 0;
}

static int read_header(struct reader *reader, struct error *err)
{
    struct pattern *pattern = reader->pattern;
    const char *probe = reader->at;
    if (!scan_mark(&probe, "xX") || !scan_mark(&probe, "="))
        return 0;

    while (*reader->at && !strchr("\r\n", *reader->at)) {
        const char *key = reader->at;
        size_t key_length = strcspn(key, " \t=,\r\n");
        reader->at += key_length;
        if (!scan_mark(&reader->at, "="))
            return FAIL(err, -EINVAL, "the header should read like x = 3, y = 3, rule = B3/S23");

        int letter = key_length == 1 ? tolower((unsigned char)*key) : 0;
        if (letter == 'x' || letter == 'y') {
            if (read_side(reader, letter == 'x' ? &pattern->size.width : &pattern->size.height,
                          err) < 0)
                return -EINVAL;
        } else {
            size_t length = value_length(reader->at);
            if (key_length == 4 && strncasecmp(key, "rule", 4) == 0)
                keep_rule(pattern, reader->at, length);
            reader->at += length;
        }
        scan_mark(&reader->at, ",");
    }
    return 0;
}

/* Long lines are sometimes wrapped in the middle of a number. */
static int read_count(struct reader *reader)
{
    int count = 0;
    for (; isdigit((unsigned char)*reader->at); skip_space(reader)) {
        int digit = *reader->at++ - '0';
        count = MIN(count * 10 + digit, BOARD_SIDE_MAX + 1);
    }
    return MAX(count, 1);
}

static int add_run(struct reader *reader, int length, struct error *err)
{
    struct pattern *pattern = reader->pattern;
    struct run run = { reader->x, reader->y, length };
    pattern->size.width = MAX(pattern->size.width, run.x + length);
    pattern->size.height = MAX(pattern->size.height, run.y + 1);
    return bytes_append(&pattern->runs, &run, sizeof run) < 0 ? FAIL_MEMORY(err) : 0;
}

static int read_item(struct reader *reader, struct error *err)
{
    int count = read_count(reader);
    unsigned char tag = (unsigned char)*reader->at;
    if (tag == '!' || tag == '\0')
        return 0;
    bool prefixed = tag >= 'p' && tag <= 'y' && isupper((unsigned char)reader->at[1]);
    if (prefixed || (tag >= 'B' && tag <= 'X'))
        return FAIL(err, -EINVAL, "'%c' is a cell of a rule with more than two states%s%.60s", tag,
                    *reader->pattern->rule ? ", " : "", reader->pattern->rule);

    bool alive = tag == 'A' || (islower(tag) && tag != 'b');
    if (!alive && !strchr("b.$", tag))
        return FAIL(err, -EINVAL, "\"%.*s\" is not RLE, whose cells are b, o, $ and numbers",
                    (int)MIN(line_length(reader->at), 12), reader->at);
    if (alive && add_run(reader, count, err) < 0)
        return -ENOMEM;

    reader->x = tag == '$' ? 0 : reader->x + count;
    reader->y += tag == '$' ? count : 0;
    if (MAX(reader->x, reader->y) > BOARD_SIDE_MAX)
        return FAIL(err, -EINVAL, "the pattern is more than %d cells across", BOARD_SIDE_MAX);
    reader->at++;
    return 0;
}

static int read_cells(struct reader *reader, struct error *err)
{
    int r = 0;
    for (read_comments(reader); r == 0 && *reader->at != '!';) {
        if (*reader->at == '\0')
            return FAIL(err, -EINVAL, "the pattern ends with no '!'; is the file cut short?");
        r = read_item(reader, err);
        if (r == 0)
            read_comments(reader);
    }
    return r;
}

int rle_parse(const char *text, struct pattern *pattern, struct error *err)
{
    struct reader reader = { .start = text, .at = text, .pattern = pattern };
    read_comments(&reader);
    if (*reader.at == '\0')
        return FAIL(err, -EINVAL, "the file holds no pattern");

    int r = read_header(&reader, err);
    if (r == 0)
        r = read_cells(&reader, err);
    if (r == -EINVAL)
        error_prefix(err, "line %d", line_number(&reader));
    return r;
}
