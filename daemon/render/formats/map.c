/* Fractint's .map: a line of "R G B" and any remark for each colour. */
#include <string.h>

#include "common/number.h"
#include "daemon/render/formats/formats.h"

/* Some programs write 256 for full brightness. */
static bool scan_rgb(const char *line, uint32_t *colour)
{
    *colour = 0;
    for (int channel = 0; channel < 3; channel++) {
        size_t digits = strspn(line, "0123456789");
        unsigned long level = strtoul(line, NULL, 10);
        if (digits == 0 || level > 256 || line[digits] == '.')
            return false;
        *colour = *colour << 8 | (uint32_t)MIN(level, 255);
        line += digits;
        scan_mark(&line, ",");
    }
    return true;
}

int map_add_line(const char *line, int number, struct palette *palette, struct error *err)
{
    uint32_t colour;
    if (!scan_rgb(line, &colour))
        return FAIL(err, -EINVAL, "line %d: \"%.40s\" is not R G B, each from 0 to 255", number,
                    line);
    return stops_add(palette, 0, colour, err);
}

int map_read(struct lines *lines, struct palette *palette, struct error *err)
{
    enum { FRACTINT_COLOURS = 256 }; /* it reads no further, so notes may follow them */
    palette->is_spline = true;
    int r = 0;
    uint32_t colour;
    for (const char *line; r == 0 && (line = lines_next(lines));) {
        if (palette->count == FRACTINT_COLOURS && !scan_rgb(line, &colour))
            break;
        r = map_add_line(line, lines->number, palette, err);
    }
    return r;
}

void map_write(const struct palette *palette, FILE *file)
{
    for (size_t i = 0; i < palette->count; i++)
        fprintf(file, "%u %u %u\n", palette->stops[i] >> 16, palette->stops[i] >> 8 & 255,
                palette->stops[i] & 255);
}
