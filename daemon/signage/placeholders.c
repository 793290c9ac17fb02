#include "daemon/signage/placeholders.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "common/text.h"
#include "daemon/pi/figures.h"

enum { WORDS_SIZE = 64, NAME_LENGTH_MAX = 40 };

#define WHOLE_SET_SPAN 4.0     /* the height of the view that counts as not magnified */
#define PLAIN_ZOOM_LOG10_MAX 9 /* a larger magnification is written with a power of ten */

/* Unicode's isolates keep a figure in left-to-right order within Arabic or Hebrew. */
#define LEFT_TO_RIGHT_ISOLATE "\xe2\x81\xa6"
#define END_OF_ISOLATE "\xe2\x81\xa9"

/* Figures in words */

static void write_count(uint128_t count, char *words)
{
    char digits[FIGURE_TEXT_SIZE];
    snprintf(words, WORDS_SIZE, "%s",
             count == ~(uint128_t)0 ? ">\u00a010³⁸" : format_with_commas(count, digits));
}

static void write_generation(const struct figures *figures, char *words)
{
    write_count(figures->generation, words);
}

static void write_population(const struct figures *figures, char *words)
{
    write_count(figures->population, words);
}

static void write_zoom(const struct figures *figures, char *words)
{
    static const char *const raised[] = { "⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹" };
    double zoom_log10 = MAX(log10(WHOLE_SET_SPAN) - figures->span_log2 * log10(2), 0);
    if (zoom_log10 < PLAIN_ZOOM_LOG10_MAX) {
        write_count((uint128_t)llround(pow(10, zoom_log10)), words);
        return;
    }
    double exponent = floor(zoom_log10 - log10(0.995)); /* 9.95 would be rounded to 10.0 */
    char digits[WORDS_SIZE];
    snprintf(digits, sizeof digits, "%.0f", exponent);
    snprintf(words, WORDS_SIZE, "%.1f\u00a0×\u00a010", pow(10, zoom_log10 - exponent));
    for (const char *digit = digits; isdigit((unsigned char)*digit); digit++)
        text_append(words, WORDS_SIZE, "%s", raised[*digit - '0']);
}

static void write_depth(const struct figures *figures, char *words)
{
    double depth = -figures->span_log2 * log10(2);
    snprintf(words, WORDS_SIZE, "%.1f", depth > 0 ? depth : 0);
}

static void write_radius(const struct figures *figures, char *words)
{
    write_count(figures->radius, words);
}

static void write_points(const struct figures *figures, char *words)
{
    write_count(figures->points, words);
}

static void write_pi(const struct figures *figures, char *words)
{
    char digits[FIGURE_TEXT_SIZE];
    format_proven_pi((struct circle_count){ (int64_t)figures->radius, figures->points }, digits);
    snprintf(words, WORDS_SIZE, "%s…", digits);
}

static void write_digits(const struct figures *figures, char *words)
{
    char digits[FIGURE_TEXT_SIZE];
    format_proven_pi((struct circle_count){ (int64_t)figures->radius, figures->points }, digits);
    const char *point = strchr(digits, '.');
    write_count(point ? strlen(point + 1) : 0, words);
}

static struct tm local_time(const struct figures *figures)
{
    struct tm local = { 0 };
    tzset();
    localtime_r(&(time_t){ figures->minute * 60 }, &local);
    return local;
}

static void write_time(const struct figures *figures, char *words)
{
    struct tm local = local_time(figures);
    strftime(words, WORDS_SIZE, "%H:%M", &local);
}

static void write_date(const struct figures *figures, char *words)
{
    struct tm local = local_time(figures);
    strftime(words, WORDS_SIZE, "%F", &local);
}

static const struct placeholder {
    const char *name;
    unsigned figure;
    void (*write)(const struct figures *figures, char *words); /* of WORDS_SIZE */
} placeholders[] = {
    { "generation", FIGURE_GENERATION, write_generation },
    { "population", FIGURE_POPULATION, write_population },
    { "zoom", FIGURE_ZOOM, write_zoom },
    { "depth", FIGURE_ZOOM, write_depth },
    { "pi", FIGURE_CIRCLE, write_pi },
    { "digits", FIGURE_CIRCLE, write_digits },
    { "radius", FIGURE_CIRCLE, write_radius },
    { "points", FIGURE_CIRCLE, write_points },
    { "time", FIGURE_CLOCK, write_time },
    { "date", FIGURE_CLOCK, write_date },
};

/* Reading the text */

/* One byte to show, or a name between braces. */
struct token {
    const char *end;
    char name[NAME_LENGTH_MAX + 1];        /* empty for a byte, which is the last before `end` */
    const struct placeholder *placeholder; /* NULL for a byte, and for an unknown name */
};

static struct token token_at(const char *text)
{
    struct token token = { .end = text + 1 };
    if ((*text == '{' || *text == '}') && text[1] == *text)
        token.end++;
    if (*text != '{' || !isalpha((unsigned char)text[1]))
        return token;
    const char *end = text + 1;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '-')
        end++;
    if (*end != '}')
        return token;

    token.end = end + 1;
    memcpy(token.name, text + 1, (size_t)MIN(end - text - 1, NAME_LENGTH_MAX));
    for (size_t i = 0; i < COUNT_OF(placeholders); i++)
        if (strcasecmp(token.name, placeholders[i].name) == 0)
            token.placeholder = &placeholders[i];
    return token;
}

int placeholders_check(const char *text, unsigned offered, struct error *err)
{
    for (struct token token; *text; text = token.end) {
        token = token_at(text);
        if (!*token.name || (token.placeholder && token.placeholder->figure & offered))
            continue;
        struct hint hint = { .typed = token.name };
        for (size_t i = 0; i < COUNT_OF(placeholders); i++)
            if (placeholders[i].figure & offered)
                hint_offer(&hint, placeholders[i].name);
        if (token.placeholder)
            return FAIL(err, -EINVAL, "this scene has no {%s}; %s", token.name, hint_text(&hint));
        return FAIL(err, -EINVAL, "{%s} is no placeholder (write {{%s}} to show it as it is); %s",
                    token.name, token.name, hint_text(&hint));
    }
    return 0;
}

static unsigned figures_between(const char *text, const char *end)
{
    unsigned figures = 0;
    for (struct token token; text < end; text = token.end) {
        token = token_at(text);
        figures |= token.placeholder ? token.placeholder->figure : 0;
    }
    return figures;
}

unsigned placeholders_figures(const char *text)
{
    return figures_between(text, text + strlen(text));
}

int placeholders_select_lines(const char *text, unsigned offered, struct bytes *out)
{
    int r = bytes_append(out, "", 0);
    for (const char *end; r == 0 && *text; text = end) {
        end = strchrnul(text, '\n');
        end += *end == '\n';
        if (!(figures_between(text, end) & ~offered))
            r = bytes_append(out, text, (size_t)(end - text));
    }
    return r;
}

static int append_figure(const struct placeholder *placeholder, const struct figures *figures,
                         struct bytes *out)
{
    char words[WORDS_SIZE], isolated[WORDS_SIZE + sizeof LEFT_TO_RIGHT_ISOLATE END_OF_ISOLATE];
    placeholder->write(figures, words);
    snprintf(isolated, sizeof isolated, LEFT_TO_RIGHT_ISOLATE "%s" END_OF_ISOLATE, words);
    return bytes_append(out, isolated, strlen(isolated));
}

int placeholders_expand(const char *text, const struct figures *figures, struct bytes *out)
{
    int r = bytes_append(out, "", 0);
    for (struct token token; r == 0 && *text; text = token.end) {
        token = token_at(text);
        r = token.placeholder ? append_figure(token.placeholder, figures, out)
                              : bytes_append(out, token.end - 1, 1);
    }
    return r;
}
