/* Run-length encoded patterns: comment lines, an optional header, then cells up to a '!'. */
#include <ctype.h>

#include "common/number.h"
#include "common/text.h"
#include "daemon/life/formats/formats.h"

static void skip_space(struct pattern_builder *builder)
{
    while (*builder->at && strchr(" \t\r\n", *builder->at))
        builder->at++;
}

/* "#CXRLE Pos=-3,5 Gen=100" */
static void read_position(struct pattern *pattern, const char *line)
{
    const char *text = memmem(line, line_length(line), "Pos", strlen("Pos"));
    if (!text)
        return;
    text += strlen("Pos");
    pattern->placed = scan_mark(&text, "=") && scan_whole(&text, &pattern->place_x) &&
                      scan_mark(&text, ",") && scan_whole(&text, &pattern->place_y);
}

static void read_comments(struct pattern_builder *builder)
{
    for (skip_space(builder); *builder->at == '#'; skip_space(builder)) {
        size_t length = line_length(builder->at);
        if (text_starts_with(builder->at, "#r ")) /* how XLife gave the rule */
            pattern_builder_set_rule(builder, builder->at + 3, length - 3);
        if (text_starts_with(builder->at, "#CXRLE"))
            read_position(builder->pattern, builder->at);
        builder->at += length;
    }
}

/* A value ends with its line or at a comma, unless no key follows, as in ":T80,60". */
static size_t value_length(const char *text)
{
    size_t length = strcspn(text, ",\r\n");
    while (text[length] == ',') {
        const char *rest = text + length + 1;
        size_t more = strcspn(rest, "=,\r\n");
        if (rest[more] == '=' || more == strspn(rest, " \t"))
            break;
        length += 1 + more;
    }
    return length;
}

static int read_header(struct pattern_builder *builder, struct bounds *declared, struct error *err)
{
    const char *probe = builder->at;
    if (!scan_mark(&probe, "xX") || !scan_mark(&probe, "="))
        return 0;

    while (*builder->at && !strchr("\r\n", *builder->at)) {
        const char *key = builder->at;
        size_t key_length = strcspn(key, " \t=,\r\n");
        builder->at += key_length;
        if (!scan_mark(&builder->at, "="))
            return FAIL(err, -EINVAL, "the header should read like x = 3, y = 3, rule = B3/S23");

        int letter = key_length == 1 ? tolower((unsigned char)*key) : 0;
        if (letter == 'x' || letter == 'y') {
            int64_t *side = letter == 'x' ? &declared->right : &declared->bottom;
            if (!scan_whole(&builder->at, side) || *side < 0 || *side > PATTERN_COORDINATE_MAX)
                return FAIL(err, -EINVAL, "the header's x and y must be from 0 to %d",
                            PATTERN_SIDE_MAX);
        } else {
            size_t length = value_length(builder->at);
            if (key_length == 4 && strncasecmp(key, "rule", 4) == 0)
                pattern_builder_set_rule(builder, builder->at, length);
            builder->at += length;
        }
        scan_mark(&builder->at, ",");
    }
    return 0;
}

/* Long lines are sometimes wrapped in the middle of a number. */
static int read_count(struct pattern_builder *builder)
{
    int64_t count = 0;
    for (; isdigit((unsigned char)*builder->at); skip_space(builder)) {
        int digit = *builder->at++ - '0';
        count = MIN(count * 10 + digit, PATTERN_SIDE_MAX + 1);
    }
    return (int)MAX(count, 1);
}

/* The states from 1 are A to X, then pA to pX, and so on. Any other small letter but b is alive.
 * Leaves the reader on the last letter, and returns -1 if this is no cell. */
static int read_state(struct pattern_builder *builder)
{
    char tag = builder->at[0], next = builder->at[1];
    if (tag >= 'p' && tag <= 'y' && next >= 'A' && next <= 'X') {
        int state = STATE_LETTERS * (tag - 'o') + next - 'A' + 1;
        builder->at += state < LIFE_STATES_MAX;
        return state < LIFE_STATES_MAX ? state : -1;
    }
    if (tag >= 'A' && tag <= 'X')
        return tag - 'A' + 1;
    if (tag == 'b' || tag == '.' || tag == '$')
        return 0;
    return tag >= 'a' && tag <= 'z' ? 1 : -1;
}

/* The '!' may be missing once the `rows` that the header promises have come. */
static int read_cells(struct pattern_builder *builder, int64_t rows, struct error *err)
{
    for (int64_t x = 0, y = 0;; builder->at++) {
        read_comments(builder);
        if (*builder->at == '\0' && rows > 0 && y + (x > 0) >= rows)
            return 0;
        int count = read_count(builder);
        char tag = *builder->at;
        if (tag == '!')
            return 0;
        if (tag == '\0')
            return FAIL(err, -EINVAL, "the pattern ends with no '!'; is the file cut short?");
        if (count > PATTERN_SIDE_MAX)
            return FAIL(err, -EINVAL, "a run is over the limit of %d cells across",
                        PATTERN_SIDE_MAX);

        int state = read_state(builder);
        if (state < 0)
            return pattern_builder_syntax_error(builder, "RLE, whose cells are b, o, $ and numbers",
                                                err);
        int r = state ? pattern_builder_add(builder, x, y, count, state, err) : 0;
        if (r < 0)
            return r;
        x = tag == '$' ? 0 : x + count;
        y += tag == '$' ? count : 0;
    }
}

int read_rle(struct pattern_builder *builder, struct error *err)
{
    read_comments(builder);
    if (*builder->at == '\0') {
        builder->at = NULL;
        return FAIL(err, -EINVAL, "the file holds no pattern");
    }
    struct bounds declared = { 0 };
    if (read_header(builder, &declared, err) < 0)
        return -EINVAL;
    pattern_builder_add_margin(builder, declared);
    return pattern_builder_check_size(builder, err) < 0 ? -EINVAL
                                                        : read_cells(builder, declared.bottom, err);
}
