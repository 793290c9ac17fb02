/* Escape-time fractals against the reference code. */
#include <math.h>

#include "gpu/kernels/escape.h"
#include "gpu/ops.h"
#include "tests/kernels/harness.h"
#include "tests/kernels/reference.h"

static struct fractal view_of(double power, int width, int height, double span)
{
    return (struct fractal){
        .power = power,
        .c_scale = { 1, 1 },
        .radius = 2,
        .iterations = 200,
        .width = width,
        .height = height,
        .pitch = { span / height, span / height },
        .output = ESCAPE_UINT32,
    };
}

static size_t pixels_of(const struct fractal *fractal)
{
    return (size_t)fractal->width * (size_t)fractal->height;
}

static double value_at(const void *values, enum escape_output output, size_t i)
{
    switch (escape_value_bytes(output)) {
    case 1:
        return ((const uint8_t *)values)[i];
    case 2:
        return ((const uint16_t *)values)[i];
    case 4:
        return ((const uint32_t *)values)[i];
    default:
        return ((const double *)values)[i];
    }
}

/* Returns the values, of whatever type, as doubles for the caller to free. */
static double *compute(struct queue *queue, const struct fractal *fractal,
                       const struct colormap *colormap)
{
    size_t bytes = pixels_of(fractal) * escape_value_bytes(fractal->output);
    void *result = guarded_create(bytes);
    struct escape *escape = must(escape_create(queue, fractal, colormap, result));
    for (double done = 0; done < 1;) {
        double before = done;
        done = escape_advance(escape);
        EXPECT(done >= before && done <= 1, "progress went from %g to %g", before, done);
    }
    escape_destroy(escape);

    double *values = must(calloc(pixels_of(fractal), sizeof *values));
    for (size_t i = 0; i < pixels_of(fractal); i++)
        values[i] = value_at(result, fractal->output, i);
    guarded_destroy(result, bytes);
    return values;
}

/* Compares every `stride`th pixel, of which up to the fraction `tolerance` may differ. */
static void compare(struct queue *queue, const struct fractal *fractal, size_t stride,
                    uint32_t (*count)(const struct fractal *, int, int), double tolerance)
{
    double *values = compute(queue, fractal, NULL);
    size_t wrong = 0, width = (size_t)fractal->width;
    for (size_t i = 0; i < pixels_of(fractal); i += stride)
        wrong += values[i] != count(fractal, (int)(i % width), (int)(i / width));
    EXPECT((double)(wrong * stride) <= tolerance * (double)pixels_of(fractal),
           "%dx%d, power %g, fold %d, conjugate %d, julia %d, radius %g, %u iterations: %zu differ",
           fractal->width, fractal->height, fractal->power, fractal->fold, fractal->conjugate,
           fractal->julia, fractal->radius, fractal->iterations, wrong);
    free(values);
}

static void expect_exact(struct queue *queue, const struct fractal *fractal)
{
    compare(queue, fractal, 1, reference_count, 0);
}

static struct fractal kind_of(int kind, double power, int width, int height)
{
    struct fractal fractal = view_of(power, width, height, 3.1);
    fractal.conjugate = kind == 1;
    fractal.fold = kind == 2;
    fractal.julia = kind == 3;
    fractal.constant = (struct point){ -0.8, 0.156 };
    return fractal;
}

static void awkward_sizes(struct queue *queue)
{
    static const int sizes[][2] = { { 1, 1 }, { 33, 7 }, { 1, 65 }, { 257, 3 }, { 101, 67 } };
    for (int kind = 0; kind < 4; kind++) {
        for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
            struct fractal fractal = kind_of(kind, i % 2 ? 3 : 2, sizes[i / 2][0], sizes[i / 2][1]);
            expect_exact(queue, &fractal);
        }
    }
}

/* Small radii, low powers, large constants and scaled points each defeat one of the shortcuts. */
static void random_formulas(struct queue *queue)
{
    static const double powers[] = { 2, 2, 2, 2, 3, 3, 4, 5, 8, 63, 1, 0, -1, -2 };
    static const double radii[] = { 2, 2, 2, 0.5, 1.2, 1.99, 3, 1000, 1e100 };
    for (int i = 0; i < 150; i++) {
        struct fractal fractal = kind_of(i % 4, powers[random_below(COUNT_OF(powers))], 45, 31);
        fractal.radius = radii[random_below(COUNT_OF(radii))];
        fractal.iterations = 1 + random_below(150);
        fractal.constant.re = random_below(500) / 100.0 - 3;
        if (random_below(3) == 0)
            fractal.c_scale = (struct point){ random_below(40) / 10.0 - 2, 1.5 };
        expect_exact(queue, &fractal);
    }
}

static void textbook(struct queue *queue)
{
    static const double powers[] = { 2, 3, 7, -2, 2.5, 1.5, 0.5, -1.5 };
    for (size_t i = 0; i < 4 * COUNT_OF(powers); i++) {
        struct fractal fractal = kind_of((int)(i % 4), powers[i / 4], 48, 36);
        fractal.iterations = 25;
        compare(queue, &fractal, 1, textbook_count, 0.002);
    }
}

static void many_slices(struct queue *queue)
{
    struct fractal deep = view_of(2, 48, 27, 1e-6);
    deep.center = (struct point){ -0.743643887037151, 0.131825904205330 };
    deep.iterations = 10000;
    expect_exact(queue, &deep);

    struct fractal endless = view_of(2, 5, 3, 0.6);
    endless.center = (struct point){ -0.12, 0.75 };
    endless.iterations = 1000003;
    expect_exact(queue, &endless);

    struct fractal tiled = view_of(2, 3001, 1499, 3);
    tiled.iterations = 40;
    compare(queue, &tiled, 97, reference_count, 0);
}

/* The orbit of a centre that doubles can hold, which serves for comparing deep views together. */
static struct deep_orbit *orbit_of_center(const struct fractal *fractal)
{
    struct deep_orbit *orbit = must(deep_orbit_create(fractal, DEEP_ORBIT_CRITICAL));
    struct point c = fractal->center, z = c;
    double norm = 0;
    for (uint32_t i = 0; i <= fractal->iterations && norm <= 16; i++) {
        norm = z.re * z.re + z.im * z.im;
        struct deep_point point = { { z.re, 0 },
                                    { z.im, 0 },
                                    { norm - fractal->radius * fractal->radius, 0 } };
        EXPECT(deep_orbit_append(orbit, &point), "out of memory");
        z = (struct point){ z.re * z.re - z.im * z.im + c.re, 2 * z.re * z.im + c.im };
    }
    return orbit;
}

/* Overrides what the queue has measured, before each pass. */
static void compute_in_slices_of(struct queue *queue, const struct fractal *fractal,
                                 double iterations, void *result)
{
    struct escape *escape = must(escape_create(queue, fractal, NULL, result));
    do
        for (int kind = 0; kind < ESCAPE_KINDS; kind++)
            queue->escape_slice_iterations[kind] = iterations;
    while (escape_advance(escape) < 1);
    escape_destroy(escape);
    memset(queue->escape_slice_iterations, 0, sizeof queue->escape_slice_iterations);
}

/* The deep view's distances grow through the size at which their arithmetic changes. */
static void any_slices(struct queue *queue)
{
    enum { WIDTH = 40, HEIGHT = 30 };
    static const double spans[] = {
        [PRECISION_DOUBLE] = 1e-3,
        [PRECISION_SINGLE] = 1e-3,
        [PRECISION_DEEP] = 1e-18,
        [PRECISION_DEEP_SINGLE] = 1e-12,
    };
    for (size_t precision = 0; precision < COUNT_OF(spans); precision++) {
        struct fractal fractal = view_of(2, WIDTH, HEIGHT, spans[precision]);
        fractal.center = (struct point){ -0.743643887037151, 0.131825904205330 };
        fractal.iterations = 4000;
        fractal.precision = (enum precision)precision;
        fractal.output = precision % 2 ? ESCAPE_DISTANCE : ESCAPE_SMOOTH;
        struct deep_orbit *orbit = orbit_of_center(&fractal);
        fractal.critical_orbit = orbit;

        double whole[WIDTH * HEIGHT], sliced[WIDTH * HEIGHT];
        compute_in_slices_of(queue, &fractal, 1e18, whole);
        int wrong = 0;
        for (size_t steps = 4; steps <= 20; steps += 8) {
            size_t orbits = MAX(COUNT_OF(whole), queue->backend->escape_parallelism);
            compute_in_slices_of(queue, &fractal, (double)(steps * orbits), sliced);
            for (size_t i = 0; i < COUNT_OF(whole); i++)
                wrong += whole[i] != sliced[i];
        }
        EXPECT(wrong == 0, "in precision %zu, %d values differ", precision, wrong);
        deep_orbit_destroy(orbit);
    }
}

/* Doubles can still draw this view, and its counts are low enough that few are chaotic. */
static void deep_against_plain(struct queue *queue)
{
    static const enum precision precisions[] = { PRECISION_DEEP, PRECISION_DEEP_SINGLE };
    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        struct fractal fractal = view_of(2, 101, 67, 1e-11);
        fractal.center = (struct point){ 0, 1 };
        fractal.precision = precisions[i];
        struct deep_orbit *orbit = orbit_of_center(&fractal);
        fractal.critical_orbit = orbit;
        compare(queue, &fractal, 1, reference_count, 0.002);
        deep_orbit_destroy(orbit);
    }
}

static void narrow_outputs(struct queue *queue)
{
    struct fractal fractal = view_of(2, 61, 43, 2.5);
    fractal.output = ESCAPE_UINT8;
    fractal.iterations = UINT8_MAX;
    expect_exact(queue, &fractal);
    fractal.output = ESCAPE_UINT16;
    fractal.iterations = 700;
    expect_exact(queue, &fractal);

    fractal.output = ESCAPE_LOG;
    double *logs = compute(queue, &fractal, NULL);
    for (int i = 0; i < (int)pixels_of(&fractal); i++) {
        uint32_t count = reference_count(&fractal, i % fractal.width, i / fractal.width);
        EXPECT(fabs(logs[i] - log(count + 1.0)) <= 1e-14, "%g for a count of %u", logs[i], count);
    }
    free(logs);
}

/* Along the real axis outside the set, counts fall in steps, and the smooth count must not. */
static void smooth_counts(struct queue *queue)
{
    static const double powers[] = { 2, 3, 2.5 };
    for (size_t i = 0; i < COUNT_OF(powers); i++) {
        struct fractal line = view_of(powers[i], 2000, 1, 0.0005);
        line.center.re = 1.05;
        double *counts = compute(queue, &line, NULL);
        line.output = ESCAPE_SMOOTH;
        double *smooth = compute(queue, &line, NULL);
        EXPECT(counts[0] > counts[line.width - 1], "the line crosses no step");
        for (int x = 1; x < line.width; x++)
            EXPECT(smooth[x] < smooth[x - 1] && smooth[x - 1] - smooth[x] < 0.02 &&
                       fabs(smooth[x] - counts[x]) < 1.5,
                   "power %g: %g, then %g at a count of %g", powers[i], smooth[x - 1], smooth[x],
                   counts[x]);
        free(counts);
        free(smooth);
    }
}

static void colours(struct queue *queue)
{
    struct fixture fixture = fixture_create(queue, 1, 1);
    struct fractal fractal = view_of(2, 83, 57, 2.5);
    fractal.output = ESCAPE_SMOOTH;
    double *smooth = compute(queue, &fractal, NULL);
    fractal.output = ESCAPE_PIXELS;
    double *pixels = compute(queue, &fractal, fixture.colormap);
    for (int i = 0; i < (int)pixels_of(&fractal); i++) {
        bool inside =
            reference_count(&fractal, i % fractal.width, i / fractal.width) == fractal.iterations;
        double along = acos(cos(2 * M_PI * 0.075 * (sqrt(smooth[i] + 1) - 1))) / M_PI;
        double expected = inside ? OPAQUE_BLACK : along * (COLORMAP_SIZE - 1);
        EXPECT(fabs(pixels[i] - expected) <= 0.51, "colour %g, not %g", pixels[i], expected);
    }
    free(smooth);
    free(pixels);
    fixture_destroy(&fixture);
}

static void single_precision(struct queue *queue)
{
    static const double powers[] = { 2, 3, 5, 2.5 };
    for (size_t i = 0; i < 4 * COUNT_OF(powers); i++) {
        struct fractal fractal = kind_of((int)(i % 4), powers[i / 4], 83, 57);
        fractal.precision = PRECISION_SINGLE;
        fractal.iterations = 40;
        compare(queue, &fractal, 1, textbook_count, 0.02);
    }
}

static void listed_points(struct queue *queue)
{
    struct point points[777];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = (struct point){ random_below(3000) / 1000.0 - 2, random_below(1200) / 1000.0 };
    struct fractal list = view_of(2, COUNT_OF(points), 1, 1), one = view_of(2, 1, 1, 1);
    list.points = points;
    double *counts = compute(queue, &list, NULL);
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        one.center = points[i];
        EXPECT(counts[i] == reference_count(&one, 0, 0), "point %zu has a count of %g", i,
               counts[i]);
    }
    free(counts);
}

static double light_in(double pixel)
{
    double level = ((uint32_t)pixel & 255) / 255.0;
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

/* A picture of 2 x 2 samples has the light of one that is twice as large. */
static void samples(struct queue *queue)
{
    struct fixture fixture = fixture_create(queue, 1, 1);
    struct fractal small = view_of(2, 45, 32, 2), large = view_of(2, 90, 64, 2);
    small.output = large.output = ESCAPE_PIXELS;
    small.samples = 2;
    double *means = compute(queue, &small, fixture.colormap),
           *parts = compute(queue, &large, fixture.colormap);
    for (int i = 0; i < (int)pixels_of(&small); i++) {
        const double *part = &parts[i / 45 * 180 + i % 45 * 2];
        double light =
            (light_in(part[0]) + light_in(part[1]) + light_in(part[90]) + light_in(part[91])) / 4;
        EXPECT(fabs(light_in(means[i]) - light) <= 0.005, "light %g, not %g", light_in(means[i]),
               light);
    }
    free(means);
    free(parts);
    fixture_destroy(&fixture);
}

/* A pixel that differs from a neighbour takes all its samples, and any other takes one. The larger
 * picture has several tiles on any back end. */
static void adaptive_samples(struct queue *queue)
{
    const int sizes[][2] = { { 1, 1 },
                             { 45, 32 },
                             { 301, (int)queue->backend->escape_tile / 250 } };
    struct fixture fixture = fixture_create(queue, 1, 1);
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        struct fractal fractal = view_of(2, sizes[size][0], sizes[size][1], 2.2);
        fractal.pitch.re = 2.5 / fractal.width;
        fractal.output = ESCAPE_PIXELS;
        double *one = compute(queue, &fractal, fixture.colormap);
        fractal.samples = 3;
        double *all = compute(queue, &fractal, fixture.colormap);
        fractal.adaptive = true;
        double *some = compute(queue, &fractal, fixture.colormap);
        for (int i = 0, width = fractal.width, count = (int)pixels_of(&fractal); i < count; i++) {
            const int around[] = { i % width ? i - 1 : i, (i + 1) % width ? i + 1 : i,
                                   i >= width ? i - width : i, i + width < count ? i + width : i };
            bool differs = false;
            for (size_t j = 0; j < COUNT_OF(around); j++)
                differs |= colours_contrast((uint32_t)one[i], (uint32_t)one[around[j]]);
            EXPECT(some[i] == (differs ? all : one)[i], "pixel %d of %d is wrong", i, count);
        }
        free(one);
        free(all);
        free(some);
    }
    fixture_destroy(&fixture);
}

/* The distance is 1 / (ln(power) |gradient|), where the gradient is that of the smooth count. */
static void distances(struct queue *queue)
{
    static const double powers[] = { 2, 3, 4, 5, 2.5 };
    const double step = 1e-6; /* in pixels */
    for (size_t i = 0; i < 10 * COUNT_OF(powers); i++) {
        struct fractal fractal = kind_of((int)(i % 5 % 4), powers[i / 10], 23, 17);
        fractal.c_scale.im = i % 5 == 4 ? -0.7 : 1;
        fractal.center = (struct point){ 0.01, 0.02 };
        fractal.pitch.re *= i % 10 < 5 ? 1 : 0.8;
        fractal.output = ESCAPE_DISTANCE;
        fractal.precision = i % 10 < 5 ? PRECISION_DOUBLE : PRECISION_SINGLE;
        double *got = compute(queue, &fractal, NULL);
        fractal.precision = PRECISION_DOUBLE;
        fractal.output = ESCAPE_SMOOTH;
        double *here = compute(queue, &fractal, NULL);
        fractal.center.re += step * fractal.pitch.re;
        double *right = compute(queue, &fractal, NULL);
        fractal.center = (struct point){ 0.01, 0.02 + step * fractal.pitch.im };
        double *above = compute(queue, &fractal, NULL);
        int checked = 0;
        for (size_t at = 0; at < pixels_of(&fractal); at++) {
            double expected =
                step / log(fractal.power) / hypot(right[at] - here[at], above[at] - here[at]);
            if (here[at] == fractal.iterations) {
                EXPECT(got[at] < 1e-4, "case %zu: a distance of %g inside", i, got[at]);
            } else if (expected > 0.05 && here[at] > 0) {
                EXPECT(fabs(got[at] / expected - 1) < 0.02, "case %zu: %g, not %g", i, got[at],
                       expected);
                checked++;
            }
        }
        EXPECT(checked > 20, "case %zu checks only %d pixels", i, checked);
        free(got);
        free(here);
        free(right);
        free(above);
    }
}

const struct check escape_checks[] = {
    { "fractal counts at awkward sizes", awkward_sizes },
    { "shortcuts change no count", random_formulas },
    { "fractals agree with complex arithmetic", textbook },
    { "fractals of many passes and tiles", many_slices },
    { "deep views against plain iteration", deep_against_plain },
    { "the length of slices changes no value", any_slices },
    { "narrow counts and logarithms", narrow_outputs },
    { "smooth counts have no steps", smooth_counts },
    { "fractal colours follow the colormap", colours },
    { "fractals in single precision", single_precision },
    { "counts for a list of points", listed_points },
    { "samples are averaged in linear light", samples },
    { "adaptive samples go where neighbours differ", adaptive_samples },
    { "distance estimates follow from the smooth count", distances },
    { 0 },
};
