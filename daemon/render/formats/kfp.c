/* Kalles Fraktaler's .kfp, and the same line of its .kfr: "Colors: B,G,R,B,G,R,". The colours are
 * evenly spaced round a circle, and are joined by half a cosine wave. */
#include <math.h>
#include <string.h>

#include "common/number.h"
#include "common/text.h"
#include "daemon/render/formats/formats.h"

#define KEY "Colors:"

static struct levels colour_at(const void *context, double share)
{
    const uint32_t *ends = context;
    return blend_levels(levels_of_pixel(ends[0]), levels_of_pixel(ends[1]),
                        (1 - cos(M_PI * share)) / 2);
}

static bool scan_bgr(const char **text, uint32_t *colour)
{
    *colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int64_t level;
        if (!scan_whole(text, &level) || level < 0 || level > 255)
            return false;
        *colour |= (uint32_t)level << shift;
        scan_mark(text, ",");
    }
    return true;
}

int kfp_read(struct lines *lines, struct palette *palette, struct error *err)
{
    const char *line;
    do
        line = lines_next(lines);
    while (line && !text_starts_with(line, KEY));

    uint32_t colours[PALETTE_STOPS_MAX] = { 0 };
    size_t count = 0;
    for (line = line ? line + strlen(KEY) : ""; *line; count++) {
        if (count == PALETTE_STOPS_MAX - 1)
            return stops_refuse_more(err);
        if (!scan_bgr(&line, &colours[count]))
            return FAIL(err, -EINVAL, "line %d: colour %zu is not three numbers from 0 to 255",
                        lines->number, count + 1);
    }
    colours[count] = colours[0];

    int r = 0;
    for (size_t i = 0; r == 0 && i < count; i++) {
        struct segment segment = { (double)i / (double)count, (double)(i + 1) / (double)count,
                                   colour_at, &colours[i] };
        r = stops_add_segment(palette, &segment, count - 1 - i, err);
    }
    return r;
}
