#include "daemon/fractal/detail_probe.h"

#include <float.h>

#include "gpu/kernels/escape.h"

#define ESCAPE_NORM 65536.0
#define LINEAR_TOLERANCE 1e-5

/* In cycles of the palette for each view height. */
#define SHAPES_RATE_MIN 0.6
#define NOISE_RATE_MIN 250.0

#define STRETCH_MAX 1.6

/* A sample's distance from a point of the reference orbit, and the derivatives of that by the
 * sample's place in the view. */
struct perturbation {
    uint32_t count;
    struct point delta, by_re, by_im;
};

void detail_probe_init(struct detail_probe *probe, const struct formula *formula, int power)
{
    critical_orbit_init(&probe->orbit, formula, power);
}

void detail_probe_finish(struct detail_probe *probe)
{
    critical_orbit_finish(&probe->orbit);
}

static double norm(struct point a)
{
    return a.re * a.re + a.im * a.im;
}

static struct point sum(struct point a, struct point b)
{
    return (struct point){ a.re + b.re, a.im + b.im };
}

static struct point product(struct point a, struct point b)
{
    return (struct point){ a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };
}

static struct point scaled(struct point a, double factor)
{
    return (struct point){ a.re * factor, a.im * factor };
}

void detail_probe_aim(struct detail_probe *probe, const struct exact_point *center, uint32_t period)
{
    struct critical_orbit *orbit = &probe->orbit;
    uint32_t most = period ? MIN(period, DETAIL_ORBIT_MAX) : DETAIL_ORBIT_MAX;
    critical_orbit_start(orbit, center, DBL_MANT_DIG);
    probe->points[0] = (struct point){ 0, 0 };
    while (orbit->count < most && norm(probe->points[orbit->count]) < ESCAPE_NORM) {
        critical_orbit_step(orbit);
        probe->points[orbit->count] =
            (struct point){ number_in(orbit->z.re, 0), number_in(orbit->z.im, 0) };
    }
    probe->last = orbit->count;
}

/* This is the inverse of the square root of J'J, scaled to a determinant of 1. */
struct matrix detail_probe_unstretch(const struct detail_probe *probe)
{
    struct matrix j = critical_orbit_jacobian(&probe->orbit).matrix;
    double area = fabs(j.xx * j.yy - j.xy * j.yx), shear = j.xx * j.xy + j.yx * j.yy;
    double xx = j.xy * j.xy + j.yy * j.yy + area, yy = j.xx * j.xx + j.yx * j.yx + area;
    return matrix_scaled((struct matrix){ xx, -shear, -shear, yy }, 1 / sqrt(area * (xx + yy)));
}

/* Takes the absolute value of one part of the reference, and of the sample. */
static void fold(double *reference, double *delta, double *by_re, double *by_im)
{
    double sign = *reference + *delta < 0 ? -1 : 1;
    *delta = sign * *reference < 0 ? sign * (2 * *reference + *delta) : sign * *delta;
    *reference = fabs(*reference);
    *by_re *= sign;
    *by_im *= sign;
}

static inline void step(const struct critical_orbit *orbit, struct perturbation *p,
                        struct point reference, struct point c_offset, const struct matrix *axes)
{
    if (orbit->formula->fold) {
        fold(&reference.re, &p->delta.re, &p->by_re.re, &p->by_im.re);
        fold(&reference.im, &p->delta.im, &p->by_re.im, &p->by_im.im);
    }
    /* z^n - reference^n is delta times the sum of z^k reference^(n - 1 - k). */
    struct point z = sum(reference, p->delta), raised = z, reference_raised = reference;
    struct point quotient = sum(z, reference);
    for (int i = 2; i < orbit->power; i++) {
        raised = product(raised, z);
        reference_raised = product(reference_raised, reference);
        quotient = sum(product(quotient, z), reference_raised);
    }
    struct point slope = scaled(raised, orbit->power);
    p->delta = product(p->delta, quotient);
    p->by_re = product(p->by_re, slope);
    p->by_im = product(p->by_im, slope);
    if (orbit->formula->conjugate) {
        p->delta.im = -p->delta.im;
        p->by_re.im = -p->by_re.im;
        p->by_im.im = -p->by_im.im;
    }
    p->delta = sum(p->delta, c_offset);
    p->by_re = sum(p->by_re, (struct point){ axes->xx, axes->yx });
    p->by_im = sum(p->by_im, (struct point){ axes->xy, axes->yy });
    p->count++;
}

/* Follows the view's middle for as long as its derivatives tell where every sample is. */
static struct perturbation skip_linear_steps(const struct detail_probe *probe,
                                             const struct matrix *axes)
{
    struct perturbation p = { 0 };
    while (p.count + 1 < probe->last) {
        struct point z = probe->points[p.count];
        double room = probe->orbit.formula->fold ? MIN(z.re * z.re, z.im * z.im) : norm(z);
        if (norm(p.by_re) + norm(p.by_im) > LINEAR_TOLERANCE * LINEAR_TOLERANCE * room)
            break;
        step(&probe->orbit, &p, z, (struct point){ 0, 0 }, axes);
    }
    return p;
}

static void follow(const struct detail_probe *probe, struct perturbation p,
                   const struct matrix *axes, uint32_t iterations, struct detail_sample *sample)
{
    struct point offset = sample->offset, c_offset = matrix_apply(*axes, offset), z;
    p.delta = sum(scaled(p.by_re, offset.re), scaled(p.by_im, offset.im));
    for (uint32_t place = p.count;; place++) {
        z = sum(probe->points[place], p.delta);
        if (norm(z) >= ESCAPE_NORM)
            break;
        if (p.count >= iterations)
            return;
        if (place == probe->last || norm(z) < norm(p.delta)) {
            p.delta = z;
            place = 0;
        }
        step(&probe->orbit, &p, probe->points[place], c_offset, axes);
    }
    /* The count falls by 1 as log |z| grows by a factor of the power. The exponent of |z|^2 stands
     * in for its logarithm, and the root of half the power for log2 of the power. */
    double scale =
        norm(z) * (ilogb(norm(z)) + 0.5) * M_LN2 / 2 * M_LN2 * sqrt(probe->orbit.power / 2.0);
    struct matrix jacobian = { p.by_re.re, p.by_im.re, p.by_re.im, p.by_im.im };
    sample->escaped = true;
    sample->count = p.count;
    sample->gradient = (struct point){ -(z.re * p.by_re.re + z.im * p.by_re.im) / scale,
                                       -(z.re * p.by_im.re + z.im * p.by_im.im) / scale };
    sample->stretch = matrix_gain_max(jacobian) / matrix_gain_min(jacobian);
}

static int compare_counts(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void summarise(struct detail *detail, uint32_t iterations)
{
    const double share = 1.0 / DETAIL_SAMPLES;
    uint32_t counts[DETAIL_SAMPLES];
    for (int i = 0; i < DETAIL_SAMPLES; i++) {
        const struct detail_sample *sample = &detail->samples[i];
        counts[i] = sample->escaped ? sample->count : iterations;
        if (!sample->escaped) {
            detail->inside += share;
            continue;
        }
        struct point offset = sample->offset, gradient = sample->gradient;
        double cycles_a_count =
            CYCLES_PER_ROOT / (2 * sqrt(sample->count - detail->lowest_count + 4.0));
        double around = (gradient.re * offset.im - gradient.im * offset.re) / sqrt(norm(offset));
        if (!(sqrt(norm(gradient)) * cycles_a_count < NOISE_RATE_MIN))
            detail->noise += share;
        else if (fabs(around) * cycles_a_count > SHAPES_RATE_MIN)
            detail->shapes += share;
        if (!(sample->stretch < STRETCH_MAX))
            detail->stretched += share;
    }
    qsort(counts, DETAIL_SAMPLES, sizeof *counts, compare_counts);
    detail->high_count = counts[DETAIL_SAMPLES * 4 / 5];
}

void detail_probe_measure(const struct detail_probe *probe, struct matrix transform,
                          int span_exponent, uint32_t iterations, struct detail *detail)
{
    double span = ldexp(1, span_exponent);
    struct matrix axes = matrix_scaled(transform, span);
    struct perturbation start = skip_linear_steps(probe, &axes);
    *detail = (struct detail){ .lowest_count = iterations };
    for (int i = 0; i < DETAIL_SAMPLES; i++) {
        /* The grid is off centre, so that a symmetric pattern is not sampled twice over. */
        int column = i % DETAIL_COLUMNS - DETAIL_COLUMNS / 2,
            row = i / DETAIL_COLUMNS - DETAIL_ROWS / 2;
        struct detail_sample *sample = &detail->samples[i];
        sample->offset = (struct point){ (column + 0.3) / DETAIL_ROWS, (row + 0.65) / DETAIL_ROWS };
        follow(probe, start, &axes, iterations, sample);
        if (sample->escaped)
            detail->lowest_count = MIN(detail->lowest_count, sample->count);
    }
    summarise(detail, iterations);
}
