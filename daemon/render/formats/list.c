/* A list of colours, with the rules of a CSS gradient for their positions. */
#include <math.h>
#include <string.h>

#include "common/number.h"
#include "daemon/render/formats/formats.h"

#define NO_PLACE (-1.0)

struct list {
    struct palette *palette;
    double places[PALETTE_STOPS_MAX]; /* as they were given */
};

bool colour_list_is(const char *text)
{
    return scan_mark(&text, "#[(");
}

static int add(struct list *list, uint32_t colour, double place, struct error *err)
{
    int r = stops_add(list->palette, 0, colour, err);
    if (r == 0)
        list->places[list->palette->count - 1] = place;
    return r;
}

/* Reads one colour and the comma after it. With two positions, it fills the range between them. */
static int read_colour(const char **text, struct list *list, struct error *err)
{
    const char *start = *text + strspn(*text, " \t");
    int length = (int)MIN(strcspn(start, ","), 40);
    uint32_t colour;
    if (!scan_hex_colour(text, &colour))
        return FAIL(err, -EINVAL, "\"%.*s\" is not a colour such as #0b1d51 or #fff", length,
                    start);
    if (!**text || **text == '#' || scan_mark(text, ","))
        return add(list, colour, NO_PLACE, err);

    int r = 0;
    for (int i = 0; r == 0 && **text && **text != '#' && !scan_mark(text, ","); i++) {
        double place;
        bool is_number = scan_real(text, &place);
        place /= scan_mark(text, "%") ? 100 : 1;
        if (!is_number || i == 2 || place < 0 || place > 1)
            return FAIL(err, -EINVAL,
                        "\"%.*s\": a colour's position is from 0%% to 100%%, or from 0 to 1",
                        length, start);
        r = add(list, colour, place, err);
    }
    return r;
}

static int read_text(const char *text, struct list *list, struct error *err)
{
    int r = 0;
    while (r == 0 && *text)
        r = read_colour(&text, list, err);
    return r;
}

static int read_strings(const char *text, struct list *list, struct error *err)
{
    json_t *strings;
    int r = param_parse_list(text, &strings, err);
    for (size_t i = 0; r == 0 && i < json_array_size(strings); i++) {
        const char *string = json_string_value(json_array_get(strings, i));
        r = string ? read_text(string, list, err)
                   : FAIL(err, -EINVAL, "item %zu is not a string such as \"#fff 30%%\"", i + 1);
    }
    json_decref(strings);
    return r;
}

/* Colours without a position share the room between those that have one. */
static void set_positions(struct list *list)
{
    struct palette *palette = list->palette;
    double *places = list->places;
    size_t last = palette->count - 1;
    places[0] = MAX(places[0], 0);
    places[last] = places[last] == NO_PLACE ? 1 : places[last];
    for (size_t from = 0, to = 1; to <= last; to++) {
        if (places[to] == NO_PLACE)
            continue;
        double start = places[from], end = places[to] = MAX(places[to], start);
        for (size_t i = from; i <= to; i++) {
            double share = (double)(i - from) / (double)(to - from);
            palette->positions[i] =
                (uint16_t)lround((start * (1 - share) + end * share) * PALETTE_LENGTH);
            if (i > 0) /* in case of rounding */
                palette->positions[i] = MAX(palette->positions[i], palette->positions[i - 1]);
        }
        from = to;
    }
}

int colour_list_read(const char *text, struct palette *palette, struct error *err)
{
    struct list list = { .palette = palette };
    bool is_text = text[strspn(text, " \t")] == '#';
    int r = is_text ? read_text(text, &list, err) : read_strings(text, &list, err);
    if (r == 0 && palette->count > 1)
        set_positions(&list);
    return r;
}

void colour_list_write(const struct palette *palette, FILE *file)
{
    bool is_even = true;
    for (size_t i = 0; i < palette->count; i++)
        is_even &= palette->positions[i] * (palette->count - 1) == i * PALETTE_LENGTH;
    for (size_t i = 0; i < palette->count; i++) {
        fprintf(file, "%s#%06x", i > 0 ? "," : "", palette->stops[i]);
        if (!is_even)
            fprintf(file, " %.5g%%", 100.0 * palette->positions[i] / PALETTE_LENGTH);
    }
}
