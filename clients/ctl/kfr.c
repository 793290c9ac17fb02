/* Writes a view as a Kalles Fraktaler location. daemon/fractal/location/kfr.c reads it back. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "clients/ctl/formats.h"
#include "clients/ctl/print.h"
#include "clients/shared/fields.h"
#include "common/number.h"

enum { ZOOM_DIGITS = 30 }; /* so many that dividing again gives the same double */

#define DIVISOR_MAX 100000000000000000ULL /* one more digit than a double has */

static const struct kind {
    const char *name;
    int fractal_type, power;
} kinds[] = {
    { "mandelbrot", 0, 2 }, { "multibrot", 0, 3 }, { "burning-ship", 1, 2 },
    { "tricorn", 4, 2 },    { "multicorn", 4, 3 },
};

static const struct kind *kind_of(const json_t *request)
{
    const char *name = text_field(request, "kind");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (!*name || strcmp(name, kinds[i].name) == 0)
            return &kinds[i];
    return NULL;
}

/* Some fields come back as they were typed, so a number may be a string. */
static double number_field(const json_t *request, const char *key, double fallback)
{
    const json_t *value = json_object_get(request, key);
    if (json_is_string(value))
        return strtod(json_string_value(value), NULL);
    return value ? json_number_value(value) : fallback;
}

int check_kfr(const json_t *request, struct error *err)
{
    const struct kind *kind = kind_of(request);
    double power = kind ? number_field(request, "power", kind->power) : 0;
    const char *scale = text_field(request, "c_scale"), *lacked = NULL;
    double re, im;
    if (!kind)
        lacked = "a Julia set";
    else if (power != floor(power) || power < 2)
        lacked = "a power other than a whole one from 2 up";
    else if (json_object_get(request, "c_scale") &&
             !(scan_complex(&scale, &re, &im) && re == 1 && im == 1))
        lacked = "c_scale";
    if (lacked)
        return FAIL(err, -EINVAL, "a .kfr file cannot hold %s; a .png records any view", lacked);
    return 0;
}

/* Copies each part's digits from the text, which is in one of scan_complex()'s forms. */
static void write_center(FILE *file, const char *text)
{
    struct {
        const char *digits;
        int length;
        bool negative;
    } parts[2] = { { "0", 1, false }, { "0", 1, false } };
    const char *digits;
    for (bool second = false; (digits = strpbrk(text, "0123456789.")); second = true) {
        char *end;
        strtod(digits, &end);
        const char *after = end;
        int i = second || scan_mark(&after, "ij");
        parts[i].digits = digits;
        parts[i].length = (int)(end - digits);
        parts[i].negative = memchr(text, '-', (size_t)(digits - text)) != NULL;
        text = after;
    }
    for (int i = 0; i < 2; i++)
        fprintf(file, "%s: %s%.*s\r\n", i ? "Im" : "Re", parts[i].negative ? "-" : "",
                parts[i].length, parts[i].digits);
}

/* The zoom is 4 / span. It is found by long division, since a span may be too small for any
 * floating-point type. */
static void write_zoom(FILE *file, const char *span)
{
    uint64_t divisor = 0;
    long exponent = 0;
    for (bool fraction = false; isdigit((unsigned char)*span) || *span == '.'; span++) {
        if (*span == '.') {
            fraction = true;
        } else if (divisor < DIVISOR_MAX) {
            divisor = 10 * divisor + (uint64_t)(*span - '0');
            exponent += fraction;
        } else {
            exponent -= !fraction;
        }
    }
    exponent -= *span ? strtol(span + 1, NULL, 10) : 0;

    uint64_t rest = 4;
    for (; rest < divisor; rest *= 10)
        exponent--;
    fputs("Zoom: ", file);
    for (int i = 0; divisor && rest && i < ZOOM_DIGITS; i++, rest = rest % divisor * 10)
        fprintf(file, "%s%d", i == 1 ? "." : "", (int)(rest / divisor));
    fprintf(file, "E%ld\r\n", exponent);
}

static void write_number(FILE *file, const char *name, const json_t *value)
{
    char *text = value_text(value);
    fprintf(file, "%s: %s\r\n", name, *text ? text : "0");
    free(text);
}

bool write_kfr(FILE *file, UNUSED const struct grid *grid, json_t *reply)
{
    const json_t *request = json_object_get(reply, "request");
    const struct kind *kind = kind_of(request);
    write_center(file, text_field(request, "center"));
    write_zoom(file, text_field(request, "span"));
    if (json_object_get(request, "iterations"))
        write_number(file, "Iterations", json_object_get(request, "iterations"));
    fprintf(file, "Power: %g\r\nFractalType: %d\r\n", number_field(request, "power", kind->power),
            kind->fractal_type);
    write_number(file, "RotateAngle", json_object_get(request, "rotate"));
    write_number(file, "StretchAngle", json_object_get(request, "stretch_angle"));
    write_number(file, "StretchAmount", json_object_get(request, "stretch"));
    fprintf(file, "ImagPointsUp: %d\r\n", !json_is_true(json_object_get(request, "flip")));
    if (json_object_get(request, "radius")) {
        fputs("BailoutRadiusPreset: 3\r\n", file); /* which means "custom" */
        write_number(file, "BailoutRadiusCustom", json_object_get(request, "radius"));
    }
    fputs("Program: Shimmer\r\n", file);
    return true;
}
