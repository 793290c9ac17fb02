/* GIMP's .gpl, which Inkscape and Krita also write: a heading, then lines of "R G B NAME". */
#include "common/text.h"
#include "daemon/render/formats/formats.h"

int gpl_read(struct lines *lines, struct palette *palette, struct error *err)
{
    lines_next(lines);
    int r = 0;
    for (const char *line; r == 0 && (line = lines_next(lines));)
        if (!text_starts_with(line, "Name:") && !text_starts_with(line, "Columns:") &&
            !text_starts_with(line, "Channels:"))
            r = map_add_line(line, lines->number, palette, err);
    stops_spread(palette);
    return r;
}
