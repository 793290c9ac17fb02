#include "daemon/fractal/reference_orbit.h"

#include <math.h>

#include "common/clock.h"

#define SLICE_NS (2 * NS_PER_MS)

enum { GUARD_BITS = 64, STEPS_PER_CLOCK_CHECK = 8 };

struct exact_point {
    mpfr_t re, im;
};

struct exact_orbit {
    struct deep_orbit *points; /* NULL if the view needs no such orbit */
    struct exact_point first, z;
    bool escaped;
};

struct reference_orbit {
    struct fractal formula; /* its view is not used */
    uint32_t length_max;
    double bailout; /* an orbit with a larger |z|^2 is on its way to infinity */
    struct exact_orbit critical, start;
    struct exact_point squares, power;
    mpfr_t limit, spare;
};

#define PARTS(point) (point).re, (point).im
#define NUMBERS(r)                                                               \
    PARTS((r)->critical.first), PARTS((r)->critical.z), PARTS((r)->start.first), \
        PARTS((r)->start.z), PARTS((r)->squares), PARTS((r)->power), (r)->limit, (r)->spare, NULL

static void copy_point(struct exact_point *to, const struct exact_point *from)
{
    mpfr_set(to->re, from->re, MPFR_RNDN);
    mpfr_set(to->im, from->im, MPFR_RNDN);
}

/* The bits are rounded up to whole limbs, which cost no more. Near zero, a Julia set's pixels
 * differ by a power of their spacing. */
static mpfr_prec_t bits_for(const struct fractal *fractal, double pitch_log2)
{
    double depth = MAX(-pitch_log2, 0) * (fractal->julia ? fractal->power : 1);
    return ROUND_UP((mpfr_prec_t)depth + GUARD_BITS, 64);
}

struct reference_orbit *reference_orbit_create(const struct fractal_request *request,
                                               const struct fractal *fractal, double pitch_log2,
                                               uint32_t length_max)
{
    struct reference_orbit *reference = calloc(1, sizeof *reference);
    if (!reference)
        return NULL;
    reference->formula = *fractal;
    reference->length_max = MIN(length_max, DEEP_ORBIT_LENGTH_MAX);
    mpfr_inits2(bits_for(fractal, pitch_log2 - fabs(request->stretch)), NUMBERS(reference));
    mpfr_set_d(reference->limit, fractal->radius, MPFR_RNDN);
    mpfr_sqr(reference->limit, reference->limit, MPFR_RNDN);

    struct exact_point *center = &reference->start.first, *c = &reference->critical.first;
    center_parts(fractal_request_center(request), PARTS(*center));
    if (fractal->julia) {
        center_parts(&request->c, PARTS(*c));
    } else {
        mpfr_mul_d(c->re, center->re, fractal->c_scale.re, MPFR_RNDN);
        mpfr_mul_d(c->im, center->im, fractal->c_scale.im, MPFR_RNDN);
    }
    copy_point(&reference->start.z, center);
    copy_point(&reference->critical.z, c);
    reference->bailout =
        pow(MAX(2 * MAX(fractal->radius, 2),
                1 + hypot(mpfr_get_d(c->re, MPFR_RNDN), mpfr_get_d(c->im, MPFR_RNDN))),
            2);

    bool needs_start = !fractal_starts_critical(fractal);
    reference->critical.points = deep_orbit_create(fractal, DEEP_ORBIT_CRITICAL);
    reference->start.points = needs_start ? deep_orbit_create(fractal, DEEP_ORBIT_START) : NULL;
    if (reference->critical.points && (reference->start.points || !needs_start))
        return reference;
    reference_orbit_destroy(reference);
    return NULL;
}

void reference_orbit_destroy(struct reference_orbit *reference)
{
    if (!reference)
        return;
    mpfr_clears(NUMBERS(reference));
    deep_orbit_destroy(reference->critical.points);
    deep_orbit_destroy(reference->start.points);
    free(reference);
}

static bool start_alike(const struct exact_orbit *a, const struct exact_orbit *b)
{
    return mpfr_equal_p(a->first.re, b->first.re) && mpfr_equal_p(a->first.im, b->first.im);
}

bool reference_orbit_equal(const struct reference_orbit *a, const struct reference_orbit *b)
{
    const struct fractal *f = &a->formula, *g = &b->formula;
    return f->power == g->power && f->fold == g->fold && f->conjugate == g->conjugate &&
           f->julia == g->julia && f->c_scale.re == g->c_scale.re &&
           f->c_scale.im == g->c_scale.im && f->radius == g->radius &&
           f->precision == g->precision && a->length_max == b->length_max &&
           mpfr_get_prec(a->limit) == mpfr_get_prec(b->limit) &&
           start_alike(&a->start, &b->start) && start_alike(&a->critical, &b->critical);
}

static struct length rounded(mpfr_t value)
{
    long exponent;
    double mantissa = mpfr_get_d_2exp(&exponent, value, MPFR_RNDN);
    return (struct length){ mantissa, (int)MAX(exponent, INT32_MIN / 4) };
}

/* Leaves the squares of the point's parts in `squares`. */
static struct deep_point present_point(struct reference_orbit *reference, struct exact_orbit *orbit)
{
    mpfr_sqr(reference->squares.re, orbit->z.re, MPFR_RNDN);
    mpfr_sqr(reference->squares.im, orbit->z.im, MPFR_RNDN);
    mpfr_add(reference->spare, PARTS(reference->squares), MPFR_RNDN);
    orbit->escaped = mpfr_get_d(reference->spare, MPFR_RNDN) > reference->bailout;
    mpfr_sub(reference->spare, reference->spare, reference->limit, MPFR_RNDN);
    return (struct deep_point){ rounded(orbit->z.re), rounded(orbit->z.im),
                                rounded(reference->spare) };
}

static void iterate(struct reference_orbit *reference, struct exact_point *z)
{
    const struct fractal *formula = &reference->formula;
    struct exact_point *power = &reference->power, *c = &reference->critical.first;
    if (formula->fold) {
        mpfr_abs(z->re, z->re, MPFR_RNDN);
        mpfr_abs(z->im, z->im, MPFR_RNDN);
    }
    mpfr_sub(power->re, PARTS(reference->squares), MPFR_RNDN);
    mpfr_mul(power->im, PARTS(*z), MPFR_RNDN);
    mpfr_mul_2ui(power->im, power->im, 1, MPFR_RNDN);
    for (int exponent = 2; exponent < formula->power; exponent++) {
        mpfr_fmms(reference->spare, power->re, z->re, power->im, z->im, MPFR_RNDN);
        mpfr_fmma(power->im, power->re, z->im, power->im, z->re, MPFR_RNDN);
        mpfr_swap(power->re, reference->spare);
    }
    mpfr_add(z->re, c->re, power->re, MPFR_RNDN);
    (formula->conjugate ? mpfr_sub : mpfr_add)(z->im, c->im, power->im, MPFR_RNDN);
}

static double extend(struct reference_orbit *reference, struct exact_orbit *orbit,
                     const struct fractal *view, int64_t deadline_ns)
{
    if (!orbit->points)
        return 1;
    uint32_t wanted = MIN(view->iterations + 1, reference->length_max);
    int reach = deep_orbit_reach(orbit->points, view);
    for (int steps = 1;; steps++) {
        double progress = MAX((double)deep_orbit_length(orbit->points) / wanted,
                              deep_orbit_progress(orbit->points, reach));
        if (orbit->escaped || progress >= 1)
            return 1;
        if (steps % STEPS_PER_CLOCK_CHECK == 0 && monotonic_ns() > deadline_ns)
            return progress;
        struct deep_point point = present_point(reference, orbit);
        if (!deep_orbit_append(orbit->points, &point))
            return -1;
        iterate(reference, &orbit->z);
    }
}

double reference_orbit_advance(struct reference_orbit *reference, struct fractal *view)
{
    int64_t deadline_ns = monotonic_ns() + SLICE_NS;
    double critical = extend(reference, &reference->critical, view, deadline_ns);
    double start = extend(reference, &reference->start, view, deadline_ns);
    view->critical_orbit = reference->critical.points;
    view->start_orbit = reference->start.points;
    return MIN(critical, start);
}

/* An orbit's arrays grow by a quarter at a time. */
size_t reference_orbit_bytes(const struct reference_orbit *reference)
{
    size_t points = deep_orbit_length(reference->critical.points);
    if (reference->start.points)
        points += deep_orbit_length(reference->start.points);
    return deep_orbit_bytes(reference->formula.precision, points) * 9 / 4;
}
