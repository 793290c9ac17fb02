#include "daemon/fractal/precision.h"

#include <float.h>
#include <math.h>

/* The distance between neighbouring samples, in units in the last place. Below ULPS_MIN a picture
 * shows blocks; from ULPS_AMPLE up, a higher precision makes no visible difference. */
#define ULPS_MIN 4
#define ULPS_AMPLE 1024

enum asked_precision { ASKED_AUTO, ASKED_SINGLE, ASKED_DOUBLE, ASKED_DEEP, ASKED_DEEP_SINGLE };

enum { EARLY_ITERATIONS_MAX = 10000000 };

/* `epsilon` is the precision's spacing at 1. The magnitude counts as at least 0.5, because an orbit
 * passes through numbers of about 1 however near to zero it starts. */
static double ulps_between_samples(const struct fractal *fractal, double epsilon)
{
    double reach = MAX(MAX(fabs(fractal->center.re), fabs(fractal->center.im)), 0.5);
    double pitch = ldexp(MIN(fractal->pitch.re, fractal->pitch.im), fractal->pitch_exponent);
    return pitch / fractal->samples / (epsilon / 2 * reach);
}

static bool can_go_deep(const struct fractal *fractal)
{
    return fractal->power >= 2 && fractal->power == trunc(fractal->power) && !fractal->points;
}

static bool fits_single(const struct fractal *fractal)
{
    return pow(MAX(fractal->radius, 2), 2 * MAX(fractal->power, 1)) < FLT_MAX;
}

static bool fits_deep_single(const struct fractal *fractal)
{
    return fits_single(fractal) && fractal->power <= DEEP_SINGLE_POWER_MAX;
}

static enum precision automatic(const struct fractal *fractal, bool picture, bool prefer_single)
{
    if (fractal->points)
        return PRECISION_DOUBLE;
    if (picture && fits_single(fractal) && ulps_between_samples(fractal, FLT_EPSILON) >= ULPS_AMPLE)
        return prefer_single ? PRECISION_SINGLE : PRECISION_DOUBLE;
    if (!can_go_deep(fractal))
        return PRECISION_DOUBLE;
    /* A CPU is several times quicker in plain doubles, where those will do. */
    double ulps = ulps_between_samples(fractal, DBL_EPSILON);
    if (picture && fits_deep_single(fractal) && (prefer_single || ulps < ULPS_AMPLE))
        return PRECISION_DEEP_SINGLE;

    /* Counts change to perturbation only where they must, unless they are those of a Mandelbrot set
     * at a modest limit. Programs may rely on the exact counts that doubles give. */
    bool is_early = fractal->power == 2 && !fractal->fold && !fractal->conjugate &&
                    fractal_starts_critical(fractal) && fractal->iterations <= EARLY_ITERATIONS_MAX;
    return ulps < (is_early || picture ? ULPS_AMPLE : ULPS_MIN) ? PRECISION_DEEP : PRECISION_DOUBLE;
}

enum precision precision_choose(const struct fractal_request *request,
                                const struct fractal *fractal, bool prefer_single)
{
    static const enum precision asked[] = { [ASKED_SINGLE] = PRECISION_SINGLE,
                                            [ASKED_DOUBLE] = PRECISION_DOUBLE,
                                            [ASKED_DEEP] = PRECISION_DEEP,
                                            [ASKED_DEEP_SINGLE] = PRECISION_DEEP_SINGLE };
    /* A classic picture keeps the arithmetic that it was first drawn in. */
    bool picture = fractal->output == ESCAPE_PIXELS && request->colouring != ASKED_CLASSIC;
    return request->precision == ASKED_AUTO ? automatic(fractal, picture, prefer_single)
                                            : asked[request->precision];
}

const char *precision_name(enum precision precision)
{
    static const char *const names[] = { [PRECISION_DOUBLE] = "double",
                                         [PRECISION_SINGLE] = "single",
                                         [PRECISION_DEEP] = "deep",
                                         [PRECISION_DEEP_SINGLE] = "deep-single" };
    return names[precision];
}

static int check_deep(const struct fractal *fractal, struct error *err)
{
    if (!can_go_deep(fractal))
        return REFUSE(err, "precision", "%s is only for a grid, at a whole power of 2 or more",
                      precision_name(fractal->precision));
    if (fractal->precision == PRECISION_DEEP_SINGLE && !fits_deep_single(fractal))
        return REFUSE(err, "precision",
                      "deep-single would overflow at this radius and power; use deep");
    if (!(fabs(log2(fractal->pitch.re / fractal->pitch.im)) < 100))
        return REFUSE(err, "corners", "one side is over 1e30 times the other");
    return 0;
}

int precision_check(const struct fractal_request *request, const struct fractal *fractal,
                    struct error *err)
{
    if (precision_is_deep(fractal->precision))
        return check_deep(fractal, err);
    bool single = fractal->precision == PRECISION_SINGLE;
    if (single && !fits_single(fractal))
        return REFUSE(err, "precision", "single would overflow at this radius and power");
    double epsilon = single ? FLT_EPSILON : DBL_EPSILON;
    if (fractal->points || ulps_between_samples(fractal, epsilon) >= ULPS_MIN)
        return 0;

    struct fractal unit = *fractal;
    unit.pitch.re = unit.pitch.im = 1.0 / fractal->height;
    unit.pitch_exponent = 0;
    return REFUSE(
        err, params_has(request->given, "corners") ? "corners" : "span",
        "the view is too small for %s precision; at this size it must be at least %.2g high%s",
        precision_name(fractal->precision), 1.05 * ULPS_MIN / ulps_between_samples(&unit, epsilon),
        single || can_go_deep(fractal) ? ", or precision auto"
                                       : ", and only whole powers of 2 or more go deeper");
}
