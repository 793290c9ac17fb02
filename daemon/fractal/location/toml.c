/* Fraktaler 3's .toml files. This reads the part of TOML that they use: tables, dotted keys, and
 * strings that may run over several lines. A key that has its default value is left out. */
#include <math.h>
#include <string.h>

#include "common/text.h"
#include "daemon/fractal/location/format.h"

#define BLANKS " \t"
#define SPACES " \t\r\n"

enum { KEY_SIZE = 64, POWER_MAX = 63 };

/* One [[formula]] table: the absolute values, then the negations, then the power. */
struct step {
    bool abs_x, abs_y, neg_x, neg_y;
    double power;
    const char *opcodes; /* if not NULL, they take the place of the rest */
};

struct toml {
    const char *re, *im, *zoom;
    double iterations, rotate, stretch_angle, stretch_amount;
    bool reflect, vertical_flip, exponential_map;
    struct step first, step;
    int steps;
};

static bool is_typical(const char *line)
{
    return text_starts_with(line, "location.") || text_starts_with(line, "[location]") ||
           (text_starts_with(line, "program") && strstr(line, "fraktaler-3"));
}

/* Syntax */

/* Unquotes a string in place, and returns what follows it, or NULL if it does not end. */
static char *unquote(char *text)
{
    char quote[4] = { 0 }, *out = text;
    size_t length = text[1] == *text && text[2] == *text ? 3 : 1;
    memcpy(quote, text, length);
    text += length;
    text += strspn(text, "\r\n");
    while (*text && !text_starts_with(text, quote)) {
        size_t skipped = 0;
        if (*text == '\\' && *quote == '"')
            skipped = strspn(++text, SPACES);
        text += skipped;
        if (!skipped && *text)
            *out++ = *text++;
    }
    if (!*text)
        return NULL;
    *out = '\0';
    return text + length;
}

static char *next_line(char *text)
{
    text += strcspn(text, "\r\n");
    return text + (*text != '\0');
}

/* Makes a C string of the value at `text`, and returns the next line, or NULL as unquote() does. */
static char *cut_value(char *text)
{
    if (*text == '"' || *text == '\'') {
        char *rest = unquote(text);
        return rest ? next_line(rest) : NULL;
    }
    char *rest = next_line(text), *out = text;
    for (; *text && !strchr("#\r\n", *text); text++)
        if (!strchr("_" BLANKS, *text))
            *out++ = *text;
    *out = '\0';
    return rest;
}

/* Formulas */

/* Opcodes are understood if they have the form of a step: changes of sign, a power, and "add". */
static bool read_opcodes(struct step *step)
{
    const char *text = step->opcodes;
    double stored = 0;
    *step = (struct step){ .power = 1 };
    for (size_t length; text += strspn(text, SPACES), (length = strcspn(text, SPACES));) {
        char word[8];
        snprintf(word, sizeof word, "%.*s", (int)MIN(length, sizeof word), text);
        text += length;
        bool early = step->power == 1 && stored == 0;
        if (early && !step->neg_x && strcmp(word, "absx") == 0)
            step->abs_x = true;
        else if (early && !step->neg_y && strcmp(word, "absy") == 0)
            step->abs_y = true;
        else if (early && strcmp(word, "negx") == 0)
            step->neg_x ^= true;
        else if (early && strcmp(word, "negy") == 0)
            step->neg_y ^= true;
        else if (strcmp(word, "store") == 0)
            stored = step->power;
        else if (step->power < POWER_MAX && strcmp(word, "sqr") == 0)
            step->power *= 2;
        else if (step->power < POWER_MAX && stored > 0 && strcmp(word, "mul") == 0)
            step->power += stored;
        else
            return strcmp(word, "add") == 0 && !text[strspn(text, SPACES)];
    }
    return false;
}

/* NULL if Shimmer lacks the formula. An even power hides a negation of both parts. */
static const char *formula_of(const struct step *step)
{
    bool conjugate = step->neg_x != step->neg_y;
    if (step->abs_x != step->abs_y || (step->neg_x && fmod(step->power, 2) != 0))
        return NULL;
    if (step->abs_x)
        return step->power == 2 && !conjugate ? "burning-ship" : NULL;
    return conjugate ? "tricorn" : "mandelbrot";
}

static int end_step(struct toml *toml, struct error *err)
{
    struct step *step = &toml->step;
    const char *opcodes = step->opcodes && *step->opcodes ? step->opcodes : NULL;
    if ((opcodes && !read_opcodes(step)) || !formula_of(step))
        return location_refuse(opcodes ? "opcodes" : "formula",
                               opcodes ? opcodes : "its use of abs and neg",
                               "a formula other than Mandelbrot, Mandelbar and the quadratic "
                               "Burning Ship",
                               err);
    if (toml->steps <= 1)
        toml->first = *step;
    if (strcmp(formula_of(step), formula_of(&toml->first)) != 0 || step->power != toml->first.power)
        return location_refuse("formula", "a second table", "a hybrid formula", err);
    *step = (struct step){ .power = 2 };
    return 0;
}

/* Keys */

static int read_key(struct toml *toml, const char *key, const char *value, struct error *err)
{
    const struct {
        const char *key, **text;
        double *number;
        bool *flag;
    } fields[] = {
        { "location.real", .text = &toml->re },
        { "location.imag", .text = &toml->im },
        { "location.zoom", .text = &toml->zoom },
        { "bailout.iterations", .number = &toml->iterations },
        { "transform.rotate", .number = &toml->rotate },
        { "transform.stretch_angle", .number = &toml->stretch_angle },
        { "transform.stretch_amount", .number = &toml->stretch_amount },
        { "transform.reflect", .flag = &toml->reflect },
        { "transform.vertical_flip", .flag = &toml->vertical_flip },
        { "transform.exponential_map", .flag = &toml->exponential_map },
        { "formula.abs_x", .flag = &toml->step.abs_x },
        { "formula.abs_y", .flag = &toml->step.abs_y },
        { "formula.neg_x", .flag = &toml->step.neg_x },
        { "formula.neg_y", .flag = &toml->step.neg_y },
        { "formula.power", .number = &toml->step.power },
        { "formula.opcodes", .text = &toml->step.opcodes },
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        size_t length = strlen(key);
        if (strncasecmp(key, fields[i].key, length) == 0 && fields[i].key[length] == '.')
            return FAIL(err, -EINVAL, "%s: inline tables are not read; write %s = ...", key,
                        fields[i].key);
        if (strcasecmp(key, fields[i].key) != 0)
            continue;
        if (fields[i].number)
            return location_number(key, value, fields[i].number, err);
        if (fields[i].text)
            *fields[i].text = value;
        else if (strcasecmp(value, "true") == 0 || strcasecmp(value, "false") == 0)
            *fields[i].flag = strcasecmp(value, "true") == 0;
        else
            return FAIL(err, -EINVAL, "%s: \"%.40s\" is not true or false", key, value);
        return 0;
    }
    if (strncasecmp(key, "formula.", strlen("formula.")) == 0)
        return location_refuse(key, value, "a formula in an unknown form", err);
    return 0;
}

/* Appends a name, without its blanks and quotes. */
static void append_name(char key[KEY_SIZE], const char *name, size_t length)
{
    for (size_t i = 0, used = strlen(key); i < length && used < KEY_SIZE - 1; i++) {
        if (!strchr(BLANKS "\"'[", name[i]))
            key[used++] = name[i];
        key[used] = '\0';
    }
}

static int read_statements(struct toml *toml, char *text, struct error *err)
{
    char table[KEY_SIZE] = "", key[KEY_SIZE];
    int r = 0;
    while (r == 0 && *(text += strspn(text, SPACES))) {
        size_t length = strcspn(text, "=]#\r\n");
        if (*text == '[' && text[length] == ']') {
            *table = '\0';
            append_name(table, text, length);
            append_name(table, ".", 1);
            if (strcasecmp(table, "formula.") == 0) {
                r = toml->steps > 0 ? end_step(toml, err) : 0;
                toml->steps++;
            }
        }
        append_name(memcpy(key, table, KEY_SIZE), text, length);
        if (text[length] != '=') {
            if (*text != '[' && length > 0 && is_typical(key))
                return FAIL(err, -EINVAL, "\"%s\" has no \"=\"", key);
            text = next_line(text);
            continue;
        }
        char *value = text + length + 1;
        value += strspn(value, BLANKS);
        text = cut_value(value);
        if (!text)
            return FAIL(err, -EINVAL, "%s: the string has no closing quote", key);
        r = read_key(toml, key, value, err);
    }
    return r < 0 ? r : end_step(toml, err);
}

/* That program turns the plane where Shimmer turns the picture, and measures the direction of the
 * stretch in the picture. */
static struct orientation orientation_of(const struct toml *toml)
{
    double sign = toml->vertical_flip ? -1 : 1;
    double angle = (toml->reflect ? toml->stretch_angle : -toml->stretch_angle) - toml->rotate;
    return (struct orientation){ .rotate = -sign * toml->rotate,
                                 .stretch = toml->stretch_amount / 100,
                                 .stretch_angle = sign * angle,
                                 .flip = toml->reflect != toml->vertical_flip };
}

static int read_toml(struct lines *lines, json_t *keys, struct error *err)
{
    struct toml toml = { "0", "0", "1", .iterations = 1024, .step.power = 2 };
    int r = read_statements(&toml, lines->rest, err);
    if (r == 0 && toml.exponential_map)
        r = location_refuse("transform.exponential_map", "true", "the exponential map", err);
    if (r == 0)
        r = location_add_formula(keys, formula_of(&toml.first), toml.first.power, err);
    if (r == 0)
        r = location_add_point(keys, "center", toml.re, toml.im, err);
    if (r == 0)
        r = location_add_zoom(keys, "location.zoom", toml.zoom, 4, err);
    if (r == 0)
        r = location_add_orientation(keys, orientation_of(&toml), err);
    if (r == 0)
        r = location_add(keys, json_pack("{sf}", "iterations", toml.iterations), err);
    return r;
}

const struct location_format toml_format = { is_typical, read_toml };
