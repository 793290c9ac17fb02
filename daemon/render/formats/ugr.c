/* Ultra Fractal's .ugr, which Apophysis also writes. Under "gradient:" come pairs such as
 * "index=200 color=255", which place colours of the form 0xBBGGRR round a circle. A file may hold
 * many gradients, and this reads the first. */
#include <string.h>

#include "common/number.h"
#include "common/text.h"
#include "daemon/render/formats/formats.h"

#define SECTION "gradient:"

enum { INDICES = 400 };

struct gradient {
    uint32_t colours[INDICES]; /* opaque pixels, or 0 at an index that has no colour */
    bool is_smooth;
    int index; /* the latest that was read, or -1 */
    bool has_ended;
};

/* The colour at an index, which may be any number of turns round the circle. */
static uint32_t colour_of(const struct gradient *gradient, int index)
{
    return gradient->colours[(index % INDICES + INDICES) % INDICES];
}

/* The nearest index with a colour, in the direction 1 or -1. */
static int neighbour(const struct gradient *gradient, int index, int direction)
{
    do
        index += direction;
    while (!colour_of(gradient, index));
    return index;
}

/* The indices from `start` to `end`, which lie between the middle two of four knots. */
struct stretch {
    const struct gradient *gradient;
    int start, end;
    int knots[4];
};

/* A smooth gradient is a Catmull-Rom spline, here in the form of repeated blends. */
static struct levels colour_at(const void *context, double share)
{
    const struct stretch *stretch = context;
    const int *knots = stretch->knots;
    double index = stretch->start + (stretch->end - stretch->start) * share;
    struct levels lines[3], curves[2];
    for (int i = 0; i < 3; i++)
        lines[i] = blend_levels(levels_of_pixel(colour_of(stretch->gradient, knots[i])),
                                levels_of_pixel(colour_of(stretch->gradient, knots[i + 1])),
                                (index - knots[i]) / (knots[i + 1] - knots[i]));
    if (!stretch->gradient->is_smooth)
        return lines[1];
    for (int i = 0; i < 2; i++)
        curves[i] =
            blend_levels(lines[i], lines[i + 1], (index - knots[i]) / (knots[i + 2] - knots[i]));
    return blend_levels(curves[0], curves[1], (index - knots[1]) / (knots[2] - knots[1]));
}

static bool scan_key(const char **text, const char *key)
{
    bool found = text_starts_with(*text, key);
    *text += found ? strlen(key) : 0;
    return found;
}

/* Skips a word, in which a quoted part may have spaces. */
static const char *after_word(const char *text)
{
    for (bool quoted = false; *text && (quoted || !strchr(" \t", *text)); text++)
        quoted ^= *text == '"';
    return text + strspn(text, " \t");
}

static bool scan_line(const char *line, struct gradient *gradient)
{
    while (*line && !gradient->has_ended) {
        int64_t value;
        if (scan_key(&line, "index=")) {
            if (!scan_whole(&line, &value))
                return false;
            gradient->index = (int)(value % INDICES + INDICES) % INDICES;
        } else if (scan_key(&line, "color=")) {
            if (!scan_whole(&line, &value) || gradient->index < 0)
                return false;
            gradient->colours[gradient->index] =
                OPAQUE_BLACK | __builtin_bswap32((uint32_t)value) >> 8;
        } else {
            gradient->is_smooth |= text_starts_with(line, "smooth=yes");
            gradient->has_ended = *line == '}' || text_starts_with(line, "opacity:");
            line = after_word(line);
        }
    }
    return true;
}

static int add_stops(const struct gradient *gradient, struct palette *palette, struct error *err)
{
    size_t later = 0;
    for (int index = 0; index < INDICES; index++)
        later += gradient->colours[index] != 0;
    if (later == 0)
        return FAIL(err, -EINVAL, "the gradient has no colours, such as \"index=0 color=255\"");

    int r = 0;
    for (int from = neighbour(gradient, 1, -1), to; r == 0 && from < INDICES; from = to, later--) {
        to = neighbour(gradient, from, 1);
        struct stretch stretch = {
            gradient,
            MAX(from, 0),
            MIN(to, INDICES),
            { neighbour(gradient, from, -1), from, to, neighbour(gradient, to, 1) },
        };
        struct segment segment = { (double)stretch.start / INDICES, (double)stretch.end / INDICES,
                                   colour_at, &stretch };
        r = stops_add_segment(palette, &segment, later, err);
    }
    if (r == 0) /* The two ends could have been rounded differently. */
        palette->stops[palette->count - 1] = palette->stops[0];
    return r;
}

int ugr_read(struct lines *lines, struct palette *palette, struct error *err)
{
    const char *line;
    do
        line = lines_next(lines);
    while (line && !text_starts_with(line, SECTION));

    struct gradient gradient = { .index = -1 };
    for (; line && !gradient.has_ended; line = lines_next(lines))
        if (!scan_line(line, &gradient))
            return FAIL(err, -EINVAL, "line %d: \"%.40s\" is not \"index=N color=N\"",
                        lines->number, line);
    if (!gradient.has_ended)
        return FAIL(err, -EINVAL, "the file ends before the gradient's \"}\"; save it again");
    return add_stops(&gradient, palette, err);
}
