/* The readers of palettes, one to a file, and what they share. Each adds its stops to a palette
 * that has none. */
#pragma once

#include <stdio.h>

#include "common/params/lines.h"
#include "daemon/render/palette.h"

/* CSS hex colours with optional positions, between commas or as the strings of a list. */
bool colour_list_is(const char *text);
int colour_list_read(const char *text, struct palette *palette, struct error *err);
void colour_list_write(const struct palette *palette, FILE *file);

/* Reads a file parameter in any of the formats below, which it tells apart by their content. */
int palette_file_read(const char *file_param, struct palette *palette, struct error *err);

/* Each is given a file from its first line. */
int map_read(struct lines *lines, struct palette *palette, struct error *err);
int gpl_read(struct lines *lines, struct palette *palette, struct error *err);
int ggr_read(struct lines *lines, struct palette *palette, struct error *err);
int ugr_read(struct lines *lines, struct palette *palette, struct error *err);
int kfp_read(struct lines *lines, struct palette *palette, struct error *err);
int cpt_read(struct lines *lines, struct palette *palette, struct error *err);

void map_write(const struct palette *palette, FILE *file);

/* Adds the colour of a line of "R G B" and any remark, with no position. */
int map_add_line(const char *line, int number, struct palette *palette, struct error *err);

/* Whether a file is a .cpt, from its first two lines that are not comments. `second` may be NULL.
 */
bool cpt_is(const char *first, const char *second);

/* Building a palette */

/* `place` is from 0 to 1, and is raised to the previous stop's if it is less. */
int stops_add(struct palette *palette, double place, uint32_t colour, struct error *err);

/* Gives the stops evenly spaced positions. */
void stops_spread(struct palette *palette);

/* A stretch of a gradient that its own program does not blend in Oklab. */
struct segment {
    double start, end;                                             /* places, from 0 to 1 */
    struct levels (*colour_at)(const void *context, double share); /* from 0 to 1 of the way */
    const void *context;
};

/* Adds as many stops as it takes to follow a segment. `later` is how many more segments may come,
 * for which room is kept. */
int stops_add_segment(struct palette *palette, const struct segment *segment, size_t later,
                      struct error *err);

/* Refuses a file that has too many colours. */
int stops_refuse_more(struct error *err);
