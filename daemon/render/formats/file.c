/* Telling the formats apart. A file arrives without its name. */
#include <ctype.h>
#include <string.h>

#include "common/text.h"
#include "daemon/render/formats/formats.h"

typedef int (*palette_reader)(struct lines *lines, struct palette *palette, struct error *err);

/* Returns NULL for a file in none of the formats. */
static palette_reader find_reader(struct lines *lines)
{
    const char *first = lines_next(lines);
    if (!first)
        return map_read;
    if (text_starts_with(first, "GIMP Palette"))
        return gpl_read;
    if (text_starts_with(first, "GIMP Gradient"))
        return ggr_read;
    if (!strchr(first, '{') && (isdigit((unsigned char)*first) || strchr("+-.", *first)))
        return cpt_is(first, lines_next(lines)) ? cpt_read : map_read;
    for (const char *line = first; line; line = lines_next(lines)) {
        if (text_starts_with(line, "Colors:"))
            return kfp_read;
        if (text_starts_with(line, "gradient:"))
            return ugr_read;
    }
    return isdigit((unsigned char)*first) ? map_read : NULL;
}

int palette_file_read(const char *file_param, struct palette *palette, struct error *err)
{
    struct lines lines;
    int r = lines_init(&lines, file_param, err);
    palette_reader reader = r == 0 ? find_reader(&lines) : NULL;
    lines_finish(&lines);
    if (r < 0)
        return r;

    r = lines_init(&lines, file_param, err);
    if (r == 0 && reader) {
        r = reader(&lines, palette, err);
    } else if (r == 0) {
        const char *first = lines_next(&lines);
        r = FAIL(err, -EINVAL,
                 "line %d: \"%.40s\" is not R G B, nor the start of a .gpl, .ggr, .ugr, .kfp or "
                 ".cpt file",
                 lines.number, first);
    }
    lines_finish(&lines);
    return r;
}
