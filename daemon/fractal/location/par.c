/* Fractint's .par files, which hold entries of the form NAME { key=value/value ... }. The first
 * entry is read. */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/fractal/location/format.h"

#define SPACES " \t\r\n"

enum {
    VALUES_MAX = 6,
    CORNER_BITS = 8192, /* Fractint itself stops at 1600 digits */
};

#define ASPECT (4.0 / 3)  /* of Fractint's screen */
#define ASPECT_DRIFT 0.02 /* it takes pixels that are this nearly square as square */

static const struct type {
    const char *name;
    bool julia;
    const char *power; /* NULL if it is the third of the params */
    const char *re;    /* of the default view's centre */
    const char *c[2];  /* the first two params, by default */
} types[] = {
    { "mandel", false, "2", "-0.5", { "0", "0" } },
    { "mandelfp", false, "2", "-0.5", { "0", "0" } },
    { "mandel4", false, "4", "0", { "0", "0" } },
    { "manzpower", false, NULL, "-0.5", { "0", "0" } },
    { "julia", true, "2", "0", { "0.3", "0.6" } },
    { "juliafp", true, "2", "0", { "0.3", "0.6" } },
    { "julia4", true, "4", "0", { "0.6", "0.55" } },
    { "julzpower", true, NULL, "0", { "0.3", "0.6" } },
};

/* Keys for features that Shimmer lacks. Each is accepted only if its value starts with `plain`. */
static const struct {
    const char *key, *plain, *meaning;
} unsupported[] = {
    { "initorbit", "pixel", "a start other than zero" },
    { "bailoutest", "mod", "another test of escape" },
    { "3d", "n", "a 3D projection" },
};

/* A value such as "1/2/3". */
struct values {
    const char *at[VALUES_MAX];
    int count;
};

struct par {
    const struct type *type;
    struct values params, center_mag, corners;
    const char *iterations;
    double bailout;
};

/* A screen that is sheared, then narrowed by `x_factor` (which mirrors it if negative), shows the
 * plane turned anticlockwise by `rotation`. */
struct shape {
    double x_factor, rotation, shear;
};

static bool is_typical(const char *line)
{
    size_t length = strcspn(line, "{=;\"");
    return length > 0 && line[length] == '{';
}

/* Syntax */

/* Removes comments, and joins a line that ends in a backslash to the next. */
static void clean(char *text)
{
    char *out = text;
    while (*text) {
        if (*text == ';') {
            text += strcspn(text, "\r\n");
        } else if (*text == '\\' && strchr("\r\n", text[1 + strspn(text + 1, " \t")])) {
            text += 1 + strspn(text + 1, SPACES);
        } else {
            *out++ = *text++;
        }
    }
    *out = '\0';
}

/* Returns the text between the braces of the first entry that is neither a comment nor a formula,
 * or NULL. */
static char *first_entry(char *text)
{
    for (char *body, *end; (body = strchr(text, '{')) && (end = strchr(body, '}'));
         text = end + 1) {
        *body++ = *end = '\0';
        if (strchr(body, '=') && !strcasestr(text, "frm:") && !strcasestr(text, "comment"))
            return body;
    }
    return NULL;
}

static struct values split_values(char *text)
{
    struct values values = { 0 };
    while (text && values.count < VALUES_MAX)
        values.at[values.count++] = strsep(&text, "/");
    return values;
}

static const char *value_or(const struct values *values, int index, const char *fallback)
{
    return index < values->count && *values->at[index] ? values->at[index] : fallback;
}

static int read_key(struct par *par, const char *key, char *value, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(unsupported); i++)
        if (strcasecmp(key, unsupported[i].key) == 0 &&
            strncasecmp(value, unsupported[i].plain, strlen(unsupported[i].plain)) != 0)
            return location_refuse(key, value, unsupported[i].meaning, err);
    if (strcasecmp(key, "invert") == 0 && strtod(value, NULL) != 0)
        return location_refuse(key, value, "inversion", err);
    if (strcasecmp(key, "passes") == 0 && strcasecmp(value, "o") == 0)
        return location_refuse(key, value, "a picture of orbits", err);
    if (strcasecmp(key, "bailout") == 0)
        return location_number(key, value, &par->bailout, err);
    if (strcasecmp(key, "type") == 0) {
        for (par->type = types; par->type < types + COUNT_OF(types); par->type++)
            if (strcasecmp(value, par->type->name) == 0)
                return 0;
        return location_refuse(key, value, "a formula other than Mandelbrot and Julia", err);
    }
    if (strcasecmp(key, "params") == 0)
        par->params = split_values(value);
    else if (strcasecmp(key, "center-mag") == 0)
        par->center_mag = split_values(value);
    else if (strcasecmp(key, "corners") == 0)
        par->corners = split_values(value);
    else if (strcasecmp(key, "maxiter") == 0)
        par->iterations = value;
    return 0;
}

/* The formula */

static int add_formula(const struct par *par, json_t *keys, struct error *err)
{
    const struct type *type = par->type;
    const char *texts[] = { value_or(&par->params, 0, type->c[0]),
                            value_or(&par->params, 1, type->c[1]),
                            type->power ? type->power : value_or(&par->params, 2, "2"),
                            type->power ? "0" : value_or(&par->params, 3, "0") };
    double params[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (location_number("params", texts[i], &params[i], err) < 0)
            return -EINVAL;
    if (params[3] != 0)
        return location_refuse("params", texts[3], "a complex power", err);
    if (!type->julia && (params[0] != 0 || params[1] != 0))
        return location_refuse("params", texts[params[0] == 0], "a start other than zero", err);
    int r = location_add_formula(keys, type->julia ? "julia" : "mandelbrot", params[2], err);
    return r == 0 && type->julia ? location_add_point(keys, "c", texts[0], texts[1], err) : r;
}

/* The view */

/* Splits the shape into a flip, a stretch and a rotation, by the singular value decomposition.
 * Returns the factor that this leaves for the span. */
static double decompose(struct shape shape, struct orientation *orientation)
{
    double wide = fabs(fabs(shape.x_factor) - 1) < ASPECT_DRIFT ? 1 : 1 / fabs(shape.x_factor);
    bool flip = shape.x_factor < 0;
    double shear = flip ? -shape.shear : shape.shear, scale = sqrt(wide);
    double sum = atan2(-shear, wide + 1) * 180 / M_PI;
    double difference = atan2(shear, wide - 1) * 180 / M_PI;
    /* Mirroring left to right is a flip and a half turn. */
    double turn = flip ? 180 - shape.rotation : shape.rotation;
    *orientation = (struct orientation){
        .rotate = turn - sum,
        .stretch = asinh(hypot(wide - 1, shear) / 2 / scale) / M_LN2,
        .stretch_angle = turn - (sum + difference) / 2,
        .flip = flip,
    };
    return scale;
}

static int add_center_mag(const struct par *par, json_t *keys, struct error *err)
{
    const struct values *values = &par->center_mag;
    double numbers[3];
    for (int i = 0; i < 3; i++)
        if (location_number("center-mag", value_or(values, 3 + i, "0"), &numbers[i], err) < 0)
            return -EINVAL;
    struct shape shape = { numbers[0] != 0 ? numbers[0] : 1, numbers[1],
                           tan(numbers[2] * M_PI / 180) };
    struct orientation orientation;
    double scale = decompose(shape, &orientation);
    int r = location_add_orientation(keys, orientation, err);
    if (r == 0)
        r = location_add_point(keys, "center", values->at[0], values->at[1], err);
    if (r == 0)
        r = location_add_zoom(keys, "center-mag", value_or(values, 2, "1"), 2 * scale, err);
    return r;
}

static int add_middle(mpfr_t corners[VALUES_MAX], long exponent, json_t *keys, struct error *err)
{
    for (int i = 0; i <= 2; i += 2) {
        mpfr_add(corners[i], corners[i], corners[i + 1], MPFR_RNDN);
        mpfr_div_2ui(corners[i], corners[i], 1, MPFR_RNDN);
    }
    int digits = (int)CLAMP((double)-exponent * log10(2), 0, CORNER_BITS / 4.0) + 20;
    char *text;
    if (mpfr_asprintf(&text, "%.*Rg,%.*Rg", digits, corners[0], digits, corners[2]) < 0)
        return FAIL_MEMORY(err);
    int r = location_add(keys, json_pack("{ss}", "center", text), err);
    mpfr_free_str(text);
    return r;
}

/* The corners are the left and right x, the bottom and top y, and the bottom left x and y. */
static int add_exact_corners(mpfr_t corners[VALUES_MAX], json_t *keys, struct error *err)
{
    static const int ends[4][2] = { { 1, 4 }, { 2, 5 }, { 0, 4 }, { 3, 5 } };
    MPFR_DECL_INIT(length, DBL_MANT_DIG);
    double sides[4]; /* the x and y of the bottom edge, then of the left edge */
    long exponents[4], exponent = LONG_MIN;
    for (int i = 0; i < 4; i++) {
        mpfr_sub(length, corners[ends[i][0]], corners[ends[i][1]], MPFR_RNDN);
        sides[i] = mpfr_get_d_2exp(&exponents[i], length, MPFR_RNDN);
        exponent = sides[i] != 0 ? MAX(exponent, exponents[i]) : exponent;
    }
    for (int i = 0; i < 4; i++)
        sides[i] = sides[i] != 0 ? scalbln(sides[i], exponents[i] - exponent) : 0;
    double area = sides[0] * sides[3] - sides[1] * sides[2];
    if (fabs(area) < DBL_EPSILON)
        return FAIL(err, -EINVAL, "corners: they enclose no area");

    double width = copysign(hypot(sides[0], sides[1]), area), height = area / width;
    struct shape shape = { ASPECT * height / width,
                           -atan2(sides[1] / width, sides[0] / width) * 180 / M_PI,
                           (sides[0] * sides[2] + sides[1] * sides[3]) / area };
    struct orientation orientation;
    mpfr_set_d(length, height * decompose(shape, &orientation), MPFR_RNDN);
    mpfr_mul_2si(length, length, exponent, MPFR_RNDN);
    int r = location_add_orientation(keys, orientation, err);
    if (r == 0)
        r = location_add_span(keys, length, err);
    return r < 0 ? r : add_middle(corners, exponent, keys, err);
}

static int add_corners(const struct values *values, json_t *keys, struct error *err)
{
    if (values->count != 4 && values->count != VALUES_MAX)
        return FAIL(err, -EINVAL, "corners: there must be four or six numbers");
    mpfr_t corners[VALUES_MAX];
    int r = 0;
    for (int i = 0; i < VALUES_MAX; i++) {
        const char *text = values->at[i < values->count ? i : 2 * (i - 4)];
        double rounded;
        mpfr_init2(corners[i], CORNER_BITS);
        if (r == 0)
            r = location_number("corners", text, &rounded, err);
        if (r == 0)
            mpfr_strtofr(corners[i], text, NULL, 10, MPFR_RNDN);
    }
    if (r == 0)
        r = add_exact_corners(corners, keys, err);
    for (int i = 0; i < VALUES_MAX; i++)
        mpfr_clear(corners[i]);
    return r;
}

static int add_view(const struct par *par, json_t *keys, struct error *err)
{
    if (par->center_mag.count >= 3)
        return add_center_mag(par, keys, err);
    if (par->center_mag.count > 0)
        return FAIL(err, -EINVAL, "center-mag: there must be at least three numbers");
    if (par->corners.count > 0)
        return add_corners(&par->corners, keys, err);
    return location_add(keys, json_pack("{ss+ si}", "center", par->type->re, ",0", "span", 3), err);
}

static int read_par(struct lines *lines, json_t *keys, struct error *err)
{
    struct par par = { types, .iterations = "150", .bailout = 4 };
    clean(lines->rest);
    char *entry = first_entry(lines->rest);
    if (!entry)
        return FAIL(err, -EINVAL, "there is no entry of the form NAME { key=value ... }");
    int r = 0;
    for (char *value; r == 0 && (value = strsep(&entry, SPACES));) {
        const char *key = strsep(&value, "=");
        if (value && *value)
            r = read_key(&par, key, value, err);
    }
    if (r == 0)
        r = add_formula(&par, keys, err);
    if (r == 0)
        r = add_view(&par, keys, err);
    return r < 0 ? r : location_add_limits(keys, par.iterations, par.bailout, err);
}

const struct location_format par_format = { is_typical, read_par };
