#include "daemon/fractal/precision.h"

#include <float.h>
#include <math.h>

/* The distance between neighbouring samples, in units in the last place. Below ULPS_MIN a picture
 * shows blocks; from ULPS_AMPLE up, a higher precision makes no visible difference. */
#define ULPS_MIN 4
#define ULPS_AMPLE 1024

enum asked_precision { ASKED_AUTO, ASKED_SINGLE, ASKED_DOUBLE, ASKED_DEEP };

/* `epsilon` is the precision's spacing at 1. The magnitude counts as at least 0.5, because an orbit
 * passes through numbers of about 1 however near to zero it starts. */
static double ulps_between_samples(const struct fractal *fractal, double epsilon)
{
    double reach = MAX(MAX(fabs(fractal->center.re), fabs(fractal->center.im)), 0.5);
    double pitch = ldexp(MIN(fractal->pitch.re, fractal->pitch.im), fractal->pitch_exponent);
    return pitch / fractal->samples / (epsilon / 2 * reach);
}

static bool can_go_deep(const struct formula *formula, const struct fractal *fractal)
{
    return formula->deep && fractal->power == 2 && fractal->c_scale.re == 1 &&
           fractal->c_scale.im == 1 && !fractal->points;
}

static bool fits_single(const struct fractal *fractal)
{
    return pow(MAX(fractal->radius, 2), 2 * MAX(fractal->power, 1)) < FLT_MAX;
}

static enum precision choose_precision(const struct formula *formula, const struct fractal *fractal,
                                       bool may_be_single)
{
    if (fractal->points)
        return PRECISION_DOUBLE;
    double ulps = ulps_between_samples(fractal, DBL_EPSILON);
    if (can_go_deep(formula, fractal) &&
        ulps < (fractal->iterations > DEEP_ITERATIONS_MAX ? ULPS_MIN : ULPS_AMPLE))
        return PRECISION_DEEP;
    return may_be_single && fits_single(fractal) &&
                   ulps_between_samples(fractal, FLT_EPSILON) >= ULPS_AMPLE
               ? PRECISION_SINGLE
               : PRECISION_DOUBLE;
}

static int check_deep(const struct formula *formula, const struct fractal *fractal,
                      struct error *err)
{
    if (!can_go_deep(formula, fractal))
        return REFUSE(err, "precision", "deep is only for a grid of mandelbrot, with no c_scale");
    if (fractal->iterations > DEEP_ITERATIONS_MAX)
        return REFUSE(err, "iterations", "a view too small for doubles takes at most %g",
                      (double)DEEP_ITERATIONS_MAX);
    if (!(fabs(log2(fractal->pitch.re / fractal->pitch.im)) < 100))
        return REFUSE(err, "corners", "one side is over 1e30 times the other");
    return 0;
}

int precision_check(const struct fractal_request *request, const struct fractal *fractal,
                    struct error *err)
{
    if (fractal->precision == PRECISION_DEEP)
        return check_deep(request->formula, fractal, err);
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
        "the view is too small for %s precision; at this size it must be at least %.2g "
        "high%s",
        single ? "single" : "double", 1.05 * ULPS_MIN / ulps_between_samples(&unit, epsilon),
        single || can_go_deep(request->formula, fractal) ? ", or precision auto"
                                                         : ", and only mandelbrot goes deeper");
}

enum precision precision_choose(const struct fractal_request *request,
                                const struct fractal *fractal, bool may_be_single)
{
    static const enum precision asked[] = { [ASKED_SINGLE] = PRECISION_SINGLE,
                                            [ASKED_DOUBLE] = PRECISION_DOUBLE,
                                            [ASKED_DEEP] = PRECISION_DEEP };
    return request->precision == ASKED_AUTO
               ? choose_precision(request->formula, fractal, may_be_single)
               : asked[request->precision];
}
