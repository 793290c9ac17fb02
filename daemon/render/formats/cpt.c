/* The .cpt of the Generic Mapping Tools. A line is a slice, "Z0 COLOUR Z1 COLOUR", or a category,
 * "KEY COLOUR". A colour is one word or, in older files, a column for each of its numbers. The
 * values of Z are scaled to the palette's length. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "common/number.h"
#include "common/text.h"
#include "daemon/render/formats/formats.h"

enum { WORDS_MAX = 11, COLOUR_SIZE = 128 };

struct words {
    int count;
    const char *starts[WORDS_MAX];
};

struct cpt_end {
    double z;
    struct levels levels;
    struct hsv hsv;
};

struct slice {
    struct cpt_end ends[2];
    bool blends_hsv;
};

struct table {
    struct slice *slices; /* room for PALETTE_STOPS_MAX */
    size_t count;
    bool is_hsv, is_cyclic;
};

/* Leaves out a label, which follows ';', and a last word that says which end is annotated. */
static struct words split(const char *line)
{
    struct words words = { 0 };
    while (*line && *line != ';' && words.count < WORDS_MAX) {
        size_t length = strcspn(line, " \t;");
        if (length > 1 || !strchr("LUB", *line))
            words.starts[words.count++] = line;
        line += length + strspn(line + length, " \t");
    }
    return words;
}

static bool word_is_number(const char *word, double *value)
{
    const char *rest = word;
    return scan_real(&rest, value) && (size_t)(rest - word) >= strcspn(word, " \t;");
}

static bool are_numbers(const struct words *words, double values[WORDS_MAX])
{
    for (int i = 0; i < words->count; i++)
        if (!word_is_number(words->starts[i], &values[i]))
            return false;
    return true;
}

bool cpt_is(const char *first, const char *second)
{
    struct words words = split(first), next = split(second ? second : "");
    double values[WORDS_MAX] = { 0 }, value;
    if (words.count < 2 || !word_is_number(words.starts[0], &value))
        return false;
    if (!word_is_number(words.starts[1], &value))
        return words.count % 2 == 0 && !strchr(first, ',');
    if (words.count == 4 && !word_is_number(words.starts[3], &value))
        return strchr(words.starts[3], '/') && next.count == 4 &&
               word_is_number(words.starts[2], &values[2]) &&
               word_is_number(next.starts[0], &value) && value == values[2];
    if (words.count % 2 != 0 || !are_numbers(&words, values))
        return false;

    /* A .map may have numbers as its remarks, but its lines do not join up as slices do. */
    double end = values[words.count / 2];
    if (next.count == 0 || !word_is_number(next.starts[0], &value))
        return words.count >= 4 && end > values[0];
    return words.count >= 4 && end > values[0] && (words.count >= 8 || value == end);
}

static bool scan_name(const char *text, struct levels *levels)
{
    static const char *const corners[] = { "black", "blue",    "green",  "cyan",
                                           "red",   "magenta", "yellow", "white" };
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        if (strcasecmp(text, corners[i]) == 0) {
            *levels = (struct levels){ (double)(i >> 2), (double)(i >> 1 & 1), (double)(i & 1) };
            return true;
        }
    }
    if (strncasecmp(text, "gray", 4) != 0 && strncasecmp(text, "grey", 4) != 0)
        return false;
    text += 4;
    int64_t percent = 0;
    if (*text && (!scan_whole(&text, &percent) || *text || percent < 0 || percent > 100))
        return false;
    double level = text[-1] > '9' ? 190.0 / 255 : (double)percent / 100;
    *levels = (struct levels){ level, level, level };
    return true;
}

/* A gray level, "R/G/B", "H-S-V" or "C/M/Y/K" in percent. In columns, three numbers are in the
 * table's own model. */
static bool scan_numbers(const char *text, bool is_hsv, struct cpt_end *end)
{
    double numbers[4];
    int count = 0;
    for (; *text && count < 4; count++) {
        if (!scan_real(&text, &numbers[count]) || numbers[count] < 0 || numbers[count] > 360)
            return false;
        is_hsv = *text == '-' || (is_hsv && *text != '/');
        scan_mark(&text, "/-");
    }
    if (*text || count == 0 || count == 2)
        return false;
    if (count == 3 && is_hsv) {
        end->hsv = (struct hsv){ numbers[0] / 360, numbers[1], numbers[2] };
        end->levels = levels_of_hsv(end->hsv);
        return numbers[1] <= 1 && numbers[2] <= 1;
    }
    double levels[3];
    for (int i = 0; i < 3; i++) {
        levels[i] = count == 4 ? MAX(1 - (numbers[i] + numbers[3]) / 100, 0)
                               : numbers[count == 1 ? 0 : i] / 255;
        if (levels[i] > 1)
            return false;
    }
    end->levels = (struct levels){ levels[0], levels[1], levels[2] };
    end->hsv = hsv_of_levels(end->levels);
    return true;
}

/* Reads Z and a colour from `count` words. Transparency, which follows '@', is ignored. */
static bool scan_end(const char *const *words, int count, bool is_hsv, struct cpt_end *end)
{
    char colour[COLOUR_SIZE] = "";
    for (int i = 1; i < count; i++)
        text_append(colour, sizeof colour, "%s%.*s", i > 1 ? " " : "",
                    (int)strcspn(words[i], " \t;@"), words[i]);
    if (!word_is_number(words[0], &end->z) || fabs(end->z) > 1e100)
        return false;

    const char *rest = colour;
    uint32_t pixel;
    if (scan_hex_colour(&rest, &pixel) && !*rest)
        end->levels = levels_of_pixel(pixel);
    else if (!scan_name(colour, &end->levels))
        return scan_numbers(colour, is_hsv, end);
    end->hsv = hsv_of_levels(end->levels);
    return true;
}

static bool scan_slice(const char *line, const struct table *table, struct slice *slice)
{
    struct words words = split(line);
    slice->blends_hsv = table->is_hsv;
    if (words.count == 2) {
        bool good = scan_end(words.starts, 2, table->is_hsv, &slice->ends[0]);
        slice->ends[0].z = (double)table->count;
        slice->ends[1] = slice->ends[0];
        slice->ends[1].z++;
        return good;
    }
    int half = words.count / 2;
    return words.count > 2 && words.count % 2 == 0 &&
           scan_end(words.starts, half, table->is_hsv, &slice->ends[0]) &&
           scan_end(words.starts + half, half, table->is_hsv, &slice->ends[1]);
}

static int read_line(const char *line, int number, struct table *table, struct error *err)
{
    if (*line == '#' && strstr(line, "COLOR_MODEL"))
        table->is_hsv = strcasestr(line, "hsv") != NULL;
    table->is_cyclic |= *line == '#' && strcmp(line + strspn(line, "# \t"), "CYCLIC") == 0;
    if (strchr("#;BFN", *line)) /* The letters give colours for values that are out of range. */
        return 0;
    if (table->count == PALETTE_STOPS_MAX - 1)
        return stops_refuse_more(err);

    struct slice *slice = &table->slices[table->count];
    if (!scan_slice(line, table, slice))
        return FAIL(err, -EINVAL,
                    "line %d: \"%.50s\" is not Z0 R/G/B Z1 R/G/B; if it names a colour, write "
                    "that as R/G/B",
                    number, line);
    if (slice->ends[1].z < slice->ends[0].z ||
        (table->count > 0 && slice->ends[0].z < slice[-1].ends[0].z))
        return FAIL(err, -EINVAL, "line %d: Z falls; put the slices in rising order", number);
    table->count++;
    return 0;
}

static struct levels colour_at(const void *context, double share)
{
    const struct slice *slice = context;
    return slice->blends_hsv ? blend_hsv(slice->ends[0].hsv, slice->ends[1].hsv, share)
                             : blend_levels(slice->ends[0].levels, slice->ends[1].levels, share);
}

static int add_stops(const struct table *table, struct palette *palette, struct error *err)
{
    double low = table->slices[0].ends[0].z;
    double range = table->count > 0 ? table->slices[table->count - 1].ends[1].z - low : 0;
    if (range <= 0)
        return FAIL(err, -EINVAL, "the slices cover no range of Z");
    int r = 0;
    for (size_t i = 0; r == 0 && i < table->count; i++) {
        const struct slice *slice = &table->slices[i];
        struct segment segment = { MIN((slice->ends[0].z - low) / range, 1),
                                   MIN((slice->ends[1].z - low) / range, 1), colour_at, slice };
        r = stops_add_segment(palette, &segment, table->count - i, err);
    }
    return r == 0 && table->is_cyclic ? stops_add(palette, 1, palette->stops[0], err) : r;
}

int cpt_read(struct lines *lines, struct palette *palette, struct error *err)
{
    struct table table = { .slices = calloc(PALETTE_STOPS_MAX, sizeof *table.slices) };
    if (!table.slices)
        return FAIL_MEMORY(err);
    int r = 0;
    for (const char *line; r == 0 && (line = lines_next_nonblank(lines));)
        r = read_line(line, lines->number, &table, err);
    if (r == 0)
        r = add_stops(&table, palette, err);
    free(table.slices);
    return r;
}
