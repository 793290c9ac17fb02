#include "daemon/fractal/critical_orbit.h"

#include <float.h>
#include <string.h>

enum { SPARE_DECIMALS = 12 };

void exact_point_init(struct exact_point *point, mpfr_prec_t bits)
{
    mpfr_inits2(bits, point->re, point->im, NULL);
    mpfr_set_zero(point->re, 1);
    mpfr_set_zero(point->im, 1);
}

void exact_point_finish(struct exact_point *point)
{
    mpfr_clears(point->re, point->im, NULL);
}

static void assign(struct exact_point *point, const struct exact_point *from)
{
    mpfr_set(point->re, from->re, MPFR_RNDN);
    mpfr_set(point->im, from->im, MPFR_RNDN);
}

void exact_point_set(struct exact_point *point, const struct exact_point *from, mpfr_prec_t bits)
{
    mpfr_prec_round(point->re, bits, MPFR_RNDN);
    mpfr_prec_round(point->im, bits, MPFR_RNDN);
    assign(point, from);
}

void exact_point_move(struct exact_point *point, struct point offset, int exponent)
{
    MPFR_DECL_INIT(part, DBL_MANT_DIG);
    for (int i = 0; i < 2; i++) {
        mpfr_ptr sum = i ? point->im : point->re;
        mpfr_set_d(part, i ? offset.im : offset.re, MPFR_RNDN);
        mpfr_mul_2si(part, part, exponent, MPFR_RNDN);
        mpfr_add(sum, sum, part, MPFR_RNDN);
    }
}

/* Drops a number's trailing zeros, and the sign of a zero. */
static const char *shortened(char *decimal)
{
    char *end = decimal + strlen(decimal);
    while (end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    return strcmp(decimal, "-0") == 0 ? "0" : decimal;
}

json_t *exact_point_describe(const struct exact_point *point, int span_exponent)
{
    int decimals = (int)(MAX(-span_exponent, 0) * (M_LN2 / M_LN10)) + SPARE_DECIMALS;
    char *re, *im;
    if (mpfr_asprintf(&re, "%.*Rf", decimals, point->re) < 0)
        return NULL;
    json_t *text = NULL;
    if (mpfr_asprintf(&im, "%.*Rf", decimals, point->im) >= 0) {
        text = json_sprintf("%s,%s", shortened(re), shortened(im));
        mpfr_free_str(im);
    }
    mpfr_free_str(re);
    return text;
}

#define VALUES(orbit) &(orbit)->c, &(orbit)->z, &(orbit)->raised, &(orbit)->spare
#define DERIVATIVES(orbit) &(orbit)->by_re, &(orbit)->by_im, &(orbit)->slope, &(orbit)->slope_spare

void critical_orbit_init(struct critical_orbit *orbit, const struct formula *formula, int power)
{
    *orbit = (struct critical_orbit){ .formula = formula, .power = power };
    struct exact_point *points[] = { VALUES(orbit), DERIVATIVES(orbit) };
    for (size_t i = 0; i < COUNT_OF(points); i++)
        exact_point_init(points[i], DBL_MANT_DIG);
}

void critical_orbit_finish(struct critical_orbit *orbit)
{
    struct exact_point *points[] = { VALUES(orbit), DERIVATIVES(orbit) };
    for (size_t i = 0; i < COUNT_OF(points); i++)
        exact_point_finish(points[i]);
}

static void reset(struct exact_point *point, mpfr_prec_t bits)
{
    exact_point_finish(point);
    exact_point_init(point, bits);
}

void critical_orbit_start(struct critical_orbit *orbit, const struct exact_point *c,
                          mpfr_prec_t derivative_bits)
{
    struct exact_point *values[] = { VALUES(orbit) }, *derivatives[] = { DERIVATIVES(orbit) };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        reset(values[i], mpfr_get_prec(c->re));
    for (size_t i = 0; i < COUNT_OF(derivatives); i++)
        reset(derivatives[i], derivative_bits);
    assign(&orbit->c, c);
    orbit->count = 0;
}

static void negate(mpfr_t value)
{
    mpfr_neg(value, value, MPFR_RNDN);
}

/* Multiplies `a` by `b`, which may be the same point. `spare` has the precision of `a`. */
static void multiply(struct exact_point *a, const struct exact_point *b, struct exact_point *spare)
{
    mpfr_mul(spare->re, a->re, b->im, MPFR_RNDN);
    if (a == b)
        mpfr_set(spare->im, spare->re, MPFR_RNDN);
    else
        mpfr_mul(spare->im, a->im, b->re, MPFR_RNDN);
    mpfr_mul(a->re, a->re, b->re, MPFR_RNDN);
    mpfr_mul(a->im, a->im, b->im, MPFR_RNDN);
    mpfr_sub(a->re, a->re, a->im, MPFR_RNDN);
    mpfr_add(a->im, spare->re, spare->im, MPFR_RNDN);
}

static void fold(mpfr_t part, mpfr_t by_re, mpfr_t by_im)
{
    if (mpfr_sgn(part) >= 0)
        return;
    negate(part);
    negate(by_re);
    negate(by_im);
}

static void step_derivatives(struct critical_orbit *orbit, const struct exact_point *raised)
{
    const struct formula *formula = orbit->formula;
    struct exact_point *slope = &orbit->slope, *by_re = &orbit->by_re, *by_im = &orbit->by_im;
    mpfr_mul_si(slope->re, raised->re, orbit->power, MPFR_RNDN);
    mpfr_mul_si(slope->im, raised->im, orbit->power, MPFR_RNDN);
    multiply(by_re, slope, &orbit->slope_spare);
    if (formula->fold || formula->conjugate) {
        multiply(by_im, slope, &orbit->slope_spare);
    } else {
        mpfr_neg(by_im->re, by_re->im, MPFR_RNDN);
        mpfr_set(by_im->im, by_re->re, MPFR_RNDN);
    }
    if (formula->conjugate) {
        negate(by_re->im);
        negate(by_im->im);
    }
    mpfr_add_ui(by_re->re, by_re->re, 1, MPFR_RNDN);
    mpfr_add_ui(by_im->im, by_im->im, 1, MPFR_RNDN);
}

void critical_orbit_step(struct critical_orbit *orbit)
{
    struct exact_point *z = &orbit->z, *raised = z; /* to one less than the power */
    if (orbit->formula->fold) {
        fold(z->re, orbit->by_re.re, orbit->by_im.re);
        fold(z->im, orbit->by_re.im, orbit->by_im.im);
    }
    if (orbit->power > 2) {
        raised = &orbit->raised;
        assign(raised, z);
        for (int i = 2; i < orbit->power; i++)
            multiply(raised, z, &orbit->spare);
    }
    step_derivatives(orbit, raised);
    multiply(z, raised, &orbit->spare);
    if (orbit->formula->conjugate)
        negate(z->im);
    mpfr_add(z->re, z->re, orbit->c.re, MPFR_RNDN);
    mpfr_add(z->im, z->im, orbit->c.im, MPFR_RNDN);
    orbit->count++;
}

struct jacobian critical_orbit_jacobian(const struct critical_orbit *orbit)
{
    mpfr_srcptr xx = orbit->by_re.re, xy = orbit->by_im.re, yx = orbit->by_re.im,
                yy = orbit->by_im.im;
    int first = MAX(exponent_of(xx), exponent_of(xy)),
        second = MAX(exponent_of(yx), exponent_of(yy));
    int exponent = MAX(first, second);
    return (struct jacobian){ { .xx = number_in(xx, exponent),
                                .xy = number_in(xy, exponent),
                                .yx = number_in(yx, exponent),
                                .yy = number_in(yy, exponent) },
                              exponent };
}

bool critical_orbit_newton_step(struct critical_orbit *orbit, struct exact_point *step)
{
    const struct exact_point *z = &orbit->z, *by_re = &orbit->by_re, *by_im = &orbit->by_im;
    mpfr_ptr determinant = orbit->slope.re;
    mpfr_fmms(determinant, by_re->re, by_im->im, by_im->re, by_re->im, MPFR_RNDN);
    if (!mpfr_regular_p(determinant))
        return false;
    reset(step, mpfr_get_prec(determinant));
    mpfr_fmms(step->re, z->re, by_im->im, z->im, by_im->re, MPFR_RNDN);
    mpfr_fmms(step->im, z->im, by_re->re, z->re, by_re->im, MPFR_RNDN);
    mpfr_div(step->re, step->re, determinant, MPFR_RNDN);
    mpfr_div(step->im, step->im, determinant, MPFR_RNDN);
    return true;
}
