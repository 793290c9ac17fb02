/* Building a palette's stops from another program's gradient. */
#include <math.h>

#include "daemon/render/formats/formats.h"

#define TOLERANCE (1.5 / 255)

enum { HALVINGS_MAX = 10 };

int stops_refuse_more(struct error *err)
{
    return FAIL(err, -EINVAL,
                "a palette has at most %d colours, and a sharp step takes two; use fewer",
                PALETTE_STOPS_MAX - 1);
}

int stops_add(struct palette *palette, double place, uint32_t colour, struct error *err)
{
    size_t count = palette->count;
    if (count == PALETTE_STOPS_MAX)
        return stops_refuse_more(err);
    long position = lround(CLAMP(place, 0, 1) * PALETTE_LENGTH);
    palette->positions[count] = (uint16_t)MAX(position, count ? palette->positions[count - 1] : 0);
    palette->stops[count] = colour & ~OPAQUE_BLACK;
    palette->count++;
    return 0;
}

void stops_spread(struct palette *palette)
{
    for (size_t i = 1; i < palette->count; i++)
        palette->positions[i] =
            (uint16_t)lround((double)i * PALETTE_LENGTH / (double)(palette->count - 1));
}

static struct levels colour_at(const struct segment *segment, double share)
{
    struct levels exact = segment->colour_at(segment->context, share);
    return (struct levels){ CLAMP(exact.red, 0, 1), CLAMP(exact.green, 0, 1),
                            CLAMP(exact.blue, 0, 1) };
}

/* Whether a blend in Oklab is close to the segment between two shares of it. */
static bool is_straight(const struct segment *segment, double from, double to)
{
    enum { PARTS = 6 };
    struct levels first = colour_at(segment, from), last = colour_at(segment, to);
    for (int i = 1; i < PARTS; i++) {
        struct levels exact = colour_at(segment, from + (to - from) * i / PARTS);
        struct levels blended = blend_oklab(first, last, (double)i / PARTS);
        if (fabs(exact.red - blended.red) > TOLERANCE ||
            fabs(exact.green - blended.green) > TOLERANCE ||
            fabs(exact.blue - blended.blue) > TOLERANCE)
            return false;
    }
    return true;
}

static int add_share(struct palette *palette, const struct segment *segment, double share,
                     struct error *err)
{
    return stops_add(palette, segment->start + (segment->end - segment->start) * share,
                     levels_pixel(colour_at(segment, share)), err);
}

/* Adds the stops after `from`, up to and with `to`. It adds at most `room`, or else one. */
// NOLINTNEXTLINE(misc-no-recursion)
static int add_part(struct palette *palette, const struct segment *segment, double from, double to,
                    size_t room, struct error *err)
{
    if (room < 2 || to - from <= 1.0 / (1 << HALVINGS_MAX) || is_straight(segment, from, to))
        return add_share(palette, segment, to, err);
    size_t before = palette->count;
    double middle = (from + to) / 2;
    int r = add_part(palette, segment, from, middle, room - room / 4 - (room < 4), err);
    return r < 0 ? r
                 : add_part(palette, segment, middle, to, room - (palette->count - before), err);
}

int stops_add_segment(struct palette *palette, const struct segment *segment, size_t later,
                      struct error *err)
{
    uint32_t first = levels_pixel(colour_at(segment, 0)) & ~OPAQUE_BLACK;
    bool joins = palette->count > 0 && palette->stops[palette->count - 1] == first;
    int r = joins ? 0 : add_share(palette, segment, 0, err);

    /* A segment may take a few times its even share of what the others can spare. */
    size_t left = PALETTE_STOPS_MAX - palette->count, spare = left - MIN(left, 2 * later);
    return r < 0 ? r : add_part(palette, segment, 0, 1, MIN(spare, 4 * spare / (later + 1)), err);
}
