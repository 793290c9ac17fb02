/* Kalles Fraktaler's .kfr files, which have "Key: value" on each line. clients/ctl/kfr.c writes
 * them. */
#include <math.h>
#include <string.h>

#include "common/number.h"
#include "daemon/fractal/location/format.h"

enum { TYPE_MANDELBROT = 0, TYPE_BURNING_SHIP = 1, TYPE_MANDELBAR = 4 };

enum field {
    RE,
    IM,
    ZOOM,
    ITERATIONS,
    POWER,
    FRACTAL_TYPE,
    ROTATE_ANGLE,
    OLD_ROTATE, /* before version 2.15: in radians, and clockwise */
    STRETCH_ANGLE,
    STRETCH_AMOUNT,
    IMAG_POINTS_UP,
    RADIUS,
    PROGRAM,
    FIELDS
};

static const char *const names[FIELDS] = {
    [RE] = "Re",
    [IM] = "Im",
    [ZOOM] = "Zoom",
    [ITERATIONS] = "Iterations",
    [POWER] = "Power",
    [FRACTAL_TYPE] = "FractalType",
    [ROTATE_ANGLE] = "RotateAngle",
    [OLD_ROTATE] = "Rotate",
    [STRETCH_ANGLE] = "StretchAngle",
    [STRETCH_AMOUNT] = "StretchAmount",
    [IMAG_POINTS_UP] = "ImagPointsUp",
    [RADIUS] = "BailoutRadiusCustom",
    [PROGRAM] = "Program",
};

/* Keys for features that Shimmer lacks. Each is accepted only with a value of 0. */
static const struct {
    const char *key, *meaning;
} unsupported[] = {
    { "UseHybridFormula", "a hybrid formula" },  { "UseHybrid", "a hybrid formula" },
    { "SeedR", "a start other than zero" },      { "SeedI", "a start other than zero" },
    { "ExponentialMap", "the exponential map" },
};

struct kfr {
    const char *text[FIELDS]; /* NULL if the file lacks the key */
    double number[FIELDS];
};

static bool is_typical(const char *line)
{
    size_t length = strcspn(line, ": \t");
    const char *value = strchr(line, ':');
    double number;
    for (int field = RE; value && field <= ZOOM; field++)
        if (length == strlen(names[field]) && strncasecmp(line, names[field], length) == 0)
            return scan_mark(&value, ":") && scan_real(&value, &number);
    return false;
}

static int read_field(struct kfr *kfr, const char *key, const char *value, struct error *err)
{
    for (int field = 0; field < FIELDS; field++) {
        if (strcasecmp(key, names[field]) != 0)
            continue;
        kfr->text[field] = value;
        bool is_text = field == ZOOM || field == RADIUS || field == PROGRAM;
        return is_text ? 0 : location_number(key, value, &kfr->number[field], err);
    }
    double number;
    for (size_t i = 0; i < COUNT_OF(unsupported); i++)
        if (strcasecmp(key, unsupported[i].key) == 0 &&
            (location_number(key, value, &number, err) < 0 || number != 0))
            return location_refuse(key, value, unsupported[i].meaning, err);
    return 0;
}

static int add_formula(const struct kfr *kfr, json_t *keys, struct error *err)
{
    double type = kfr->number[FRACTAL_TYPE], power = kfr->text[POWER] ? kfr->number[POWER] : 2;
    if (type == TYPE_BURNING_SHIP && power != 2)
        return location_refuse(names[POWER], kfr->text[POWER], "a Burning Ship of another power",
                               err);
    const char *formula = type == TYPE_MANDELBROT     ? "mandelbrot"
                          : type == TYPE_BURNING_SHIP ? "burning-ship"
                          : type == TYPE_MANDELBAR    ? "tricorn"
                                                      : NULL;
    if (!formula)
        return location_refuse(names[FRACTAL_TYPE], kfr->text[FRACTAL_TYPE],
                               "a formula other than Mandelbrot, Burning Ship and Mandelbar", err);
    return location_add_formula(keys, formula, power, err);
}

static bool is_shimmers(const struct kfr *kfr)
{
    return kfr->text[PROGRAM] && strcasecmp(kfr->text[PROGRAM], "Shimmer") == 0;
}

/* That program's imaginary axis points down unless the file says otherwise. But a plain view of a
 * Mandelbrot set is read with the axis up, because scripts rely on the order of its rows. */
static struct orientation orientation_of(const struct kfr *kfr)
{
    struct orientation orientation = {
        .rotate = kfr->number[ROTATE_ANGLE] != 0 ? kfr->number[ROTATE_ANGLE]
                                                 : -kfr->number[OLD_ROTATE] * 180 / M_PI,
        .stretch = kfr->number[STRETCH_AMOUNT],
        .stretch_angle = kfr->number[STRETCH_ANGLE],
    };
    bool plain = kfr->number[FRACTAL_TYPE] == TYPE_MANDELBROT && orientation.rotate == 0 &&
                 orientation.stretch == 0 && !is_shimmers(kfr);
    orientation.flip = kfr->number[IMAG_POINTS_UP] == 0 && !plain;
    return orientation;
}

static int add_keys(const struct kfr *kfr, json_t *keys, struct error *err)
{
    for (int field = RE; field <= ZOOM; field++)
        if (!kfr->text[field])
            return FAIL(err, -EINVAL, "there is no \"%s:\" line, which a .kfr file needs",
                        names[field]);
    int r = add_formula(kfr, keys, err);
    if (r == 0)
        r = location_add_point(keys, "center", kfr->text[RE], kfr->text[IM], err);
    if (r == 0)
        r = location_add_zoom(keys, names[ZOOM], kfr->text[ZOOM], 4, err);
    if (r == 0)
        r = location_add_orientation(keys, orientation_of(kfr), err);
    if (r == 0)
        r = location_add(keys,
                         json_pack("{ss* ss*}", "iterations", kfr->text[ITERATIONS], "radius",
                                   is_shimmers(kfr) ? kfr->text[RADIUS] : NULL),
                         err);
    return r;
}

static int read_kfr(struct lines *lines, json_t *keys, struct error *err)
{
    struct kfr kfr = { 0 };
    for (char *line; (line = lines_next(lines));) {
        char *value = strchr(line, ':');
        if (!value)
            continue;
        line[strcspn(line, ": \t")] = '\0';
        if (read_field(&kfr, line, value + 1 + strspn(value + 1, " \t"), err) < 0)
            return -EINVAL;
    }
    return add_keys(&kfr, keys, err);
}

const struct location_format kfr_format = { is_typical, read_kfr };
