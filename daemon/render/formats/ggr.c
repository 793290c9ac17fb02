/* GIMP's .ggr: a heading, the number of segments, and a line for each segment. What is transparent
 * is taken to lie over black. */
#include <math.h>

#include "common/number.h"
#include "common/text.h"
#include "daemon/render/formats/formats.h"

enum curve { LINEAR, CURVED, SINE, SPHERE_INCREASING, SPHERE_DECREASING, STEP };
enum model { RGB, HUE_RISING, HUE_FALLING };

struct ggr_end {
    struct levels colour;
    double alpha;
};

struct ggr_segment {
    double left, middle, right;
    struct ggr_end ends[2];
    int64_t curve, model;
};

/* How far the colour has gone from the left end's to the right end's. */
static double progress_at(const struct ggr_segment *segment, double share)
{
    double length = segment->right - segment->left;
    double middle = length > 0 ? (segment->middle - segment->left) / length : 0.5;
    middle = CLAMP(middle, 1e-9, 1 - 1e-9);
    double linear = share <= middle ? share / middle / 2 : 1 - (1 - share) / (1 - middle) / 2;
    switch (segment->curve) {
    case CURVED:
        return pow(share, log(0.5) / log(middle));
    case SINE:
        return (1 - cos(M_PI * linear)) / 2;
    case SPHERE_INCREASING:
        return sqrt(linear * (2 - linear));
    case SPHERE_DECREASING:
        return 1 - sqrt(1 - linear * linear);
    case STEP:
        return share >= middle;
    default:
        return linear;
    }
}

static struct levels colour_at(const void *context, double share)
{
    const struct ggr_segment *segment = context;
    const struct ggr_end *left = &segment->ends[0], *right = &segment->ends[1];
    double progress = progress_at(segment, share);
    struct levels colour = blend_levels(left->colour, right->colour, progress);
    if (segment->model != RGB) {
        struct hsv from = hsv_of_levels(left->colour), to = hsv_of_levels(right->colour);
        to.hue += segment->model == HUE_RISING ? to.hue <= from.hue : -(to.hue >= from.hue);
        colour = blend_hsv(from, to, progress);
    }
    return blend_levels((struct levels){ 0 }, colour,
                        left->alpha + (right->alpha - left->alpha) * progress);
}

/* GIMP's own files stray a little outside 0 to 1. */
static bool scan_share(const char **text, double *share)
{
    if (!scan_real(text, share) || fabs(*share - 0.5) > 0.6)
        return false;
    *share = CLAMP(*share, 0, 1);
    return true;
}

static bool scan_end(const char **text, struct ggr_end *end)
{
    return scan_share(text, &end->colour.red) && scan_share(text, &end->colour.green) &&
           scan_share(text, &end->colour.blue) && scan_share(text, &end->alpha);
}

/* Two more numbers may follow, which tie an end to one of the painter's present colours. */
static bool scan_segment(const char *line, struct ggr_segment *segment)
{
    return scan_share(&line, &segment->left) && scan_share(&line, &segment->middle) &&
           scan_share(&line, &segment->right) && scan_end(&line, &segment->ends[0]) &&
           scan_end(&line, &segment->ends[1]) && scan_whole(&line, &segment->curve) &&
           scan_whole(&line, &segment->model) && segment->curve >= LINEAR &&
           segment->curve <= STEP && segment->model >= RGB && segment->model <= HUE_FALLING;
}

int ggr_read(struct lines *lines, struct palette *palette, struct error *err)
{
    lines_next(lines);
    const char *line = lines_next(lines);
    if (line && text_starts_with(line, "Name:"))
        line = lines_next(lines);
    int64_t count;
    if (!line || !scan_whole(&line, &count) || *line || count < 1)
        return FAIL(err, -EINVAL, "line %d: the number of segments should be here", lines->number);

    int r = 0;
    for (int64_t i = 1; r == 0 && i <= count; i++) {
        struct ggr_segment read;
        if (!(line = lines_next(lines)))
            return FAIL(err, -EINVAL, "the file ends before segment %lld of %lld; save it again",
                        (long long)i, (long long)count);
        if (!scan_segment(line, &read))
            return FAIL(err, -EINVAL, "line %d: \"%.40s\" is not a segment of a GIMP gradient",
                        lines->number, line);
        r = stops_add_segment(palette, &(struct segment){ read.left, read.right, colour_at, &read },
                              (size_t)MIN(count - i, PALETTE_STOPS_MAX), err);
    }
    return r;
}
