/* Deep views agree with direct iteration in MPFR, on the back end that $SHIMMER_TEST_BACKEND
 * names. */
#include <math.h>

#include "common/names.h"
#include "daemon/fractal/reference_orbit.h"
#include "daemon/fractal/tour.h"
#include "tests/unit/unit.h"

enum { WIDTH = 8, HEIGHT = 6, SPARE_BITS = 128 };

static struct backend *backend;
static struct queue *queue;

static void on_fault(const char *message)
{
    fail_msg("%s", message);
}

/* z becomes f(z) + c, by the definition. */
static void iterate(const struct fractal_request *request, mpfr_t z[2], mpfr_t c[2], mpfr_t w[3])
{
    for (int i = 0; i < 2; i++) {
        if (request->formula->fold)
            mpfr_abs(z[i], z[i], MPFR_RNDN);
        mpfr_set(w[i], z[i], MPFR_RNDN);
    }
    for (int power = 1; power < request->power; power++) {
        mpfr_fmms(w[2], w[0], z[0], w[1], z[1], MPFR_RNDN);
        mpfr_fmma(w[1], w[0], z[1], w[1], z[0], MPFR_RNDN);
        mpfr_swap(w[0], w[2]);
    }
    if (request->formula->conjugate)
        mpfr_neg(w[1], w[1], MPFR_RNDN);
    for (int i = 0; i < 2; i++)
        mpfr_add(z[i], w[i], c[i], MPFR_RNDN);
}

static mpfr_prec_t bits_for(const struct fractal_request *request)
{
    return (mpfr_prec_t)(-length_log2(request->span) *
                         (request->formula->julia ? request->power : 1)) +
           SPARE_BITS;
}

/* Returns the count of a point, and log2 |z| there. */
static uint32_t count_at(const struct fractal_request *request, mpfr_t p[2], uint32_t most,
                         double *size_log2)
{
    mpfr_t c[2], z[2], w[3];
    mpfr_inits2(bits_for(request), c[0], c[1], z[0], z[1], w[0], w[1], w[2], NULL);
    center_parts(&request->c, c[0], c[1]);
    for (int i = 0; i < 2; i++) {
        mpfr_set(z[i], p[i], MPFR_RNDN);
        if (!request->formula->julia)
            mpfr_mul_d(c[i], p[i], i ? request->c_scale.im : request->c_scale.re, MPFR_RNDN);
    }
    uint32_t n = 0;
    for (;; n++) {
        mpfr_fmma(w[2], z[0], z[0], z[1], z[1], MPFR_RNDN);
        if (n == most || mpfr_cmp_d(w[2], request->radius * request->radius) > 0)
            break;
        iterate(request, z, c, w);
    }
    *size_log2 = length_log2(length_of(w[2])) / 2;
    mpfr_clears(c[0], c[1], z[0], z[1], w[0], w[1], w[2], NULL);
    return n;
}

/* Likewise, for a point so many spans from the centre. */
static uint32_t iterate_directly(const struct fractal_request *request, struct point spans,
                                 uint32_t most, double *size_log2)
{
    mpfr_t p[2], offset;
    mpfr_inits2(bits_for(request), p[0], p[1], offset, NULL);
    center_parts(&request->center, p[0], p[1]);
    for (int i = 0; i < 2; i++) {
        mpfr_set_d(offset, (i ? spans.im : spans.re) * request->span.mantissa, MPFR_RNDN);
        mpfr_mul_2si(offset, offset, request->span.exponent, MPFR_RNDN);
        mpfr_add(p[i], p[i], offset, MPFR_RNDN);
    }
    uint32_t n = count_at(request, p, most, size_log2);
    mpfr_clears(p[0], p[1], offset, NULL);
    return n;
}

static void compute(const struct fractal_request *request, enum precision precision,
                    uint32_t counts[WIDTH * HEIGHT])
{
    struct error err;
    struct fractal fractal;
    assert_int_equal(fractal_request_resolve(request, false, false, &fractal, &err), 0);
    fractal.precision = precision;
    struct reference_orbit *reference = reference_orbit_create(
        request, &fractal, length_log2(request->span) - log2(HEIGHT), DEEP_ORBIT_LENGTH_MAX);
    while (reference_orbit_advance(reference, &fractal) < 1)
        continue;
    struct escape *escape = escape_create(queue, &fractal, NULL, counts);
    while (escape_advance(escape) < 1)
        continue;
    escape_destroy(escape);
    reference_orbit_destroy(reference);
}

/* Whether the count changes within a small part of a pixel. */
static bool is_sensitive(const struct fractal_request *request, struct point spans, uint32_t count,
                         double pixels)
{
    for (int i = 0; i < 8; i++) {
        double size, distance = pixels / HEIGHT * (i + 1) / 8;
        struct point near = { spans.re + distance * cos(2.4 * i),
                              spans.im + distance * sin(2.4 * i) };
        if (iterate_directly(request, near, (uint32_t)request->iterations, &size) != count)
            return true;
    }
    return false;
}

static void read_request(struct fractal_request *request, json_t *keys)
{
    struct error err;
    json_object_set_new(keys, "size", json_sprintf("%dx%d", WIDTH, HEIGHT));
    json_object_set_new(keys, "precision", json_string("deep"));
    if (fractal_request_init(request, keys, &err) < 0)
        fail_msg("%s", err.text);
}

/* Takes ownership of the keys. A count may differ only if moving the pixel by a 1e10th of its width
 * would change it too or, in single precision, by a 5000th. */
static void compare(json_t *keys)
{
    struct fractal_request request;
    read_request(&request, keys);
    uint32_t exact[WIDTH * HEIGHT], single[WIDTH * HEIGHT];
    compute(&request, PRECISION_DEEP, exact);
    bool has_single = request.power <= DEEP_SINGLE_POWER_MAX;
    if (has_single)
        compute(&request, PRECISION_DEEP_SINGLE, single);

    int escaped = 0;
    for (int y = 0, i = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++, i++) {
            double size;
            struct point spans = { (x + 0.5 - WIDTH / 2.0) / HEIGHT,
                                   (HEIGHT / 2.0 - y - 0.5) / HEIGHT };
            uint32_t count = iterate_directly(&request, spans, (uint32_t)request.iterations, &size);
            if ((exact[i] != count && !is_sensitive(&request, spans, count, 1e-10)) ||
                (has_single && single[i] != count && !is_sensitive(&request, spans, count, 2e-4)))
                fail_msg("%s: pixel %d has %u, and %u in single precision, not %u",
                         json_dumps(keys, 0), i, exact[i], has_single ? single[i] : 0, count);
            escaped += count < request.iterations;
        }
    }
    if (escaped == 0)
        fail_msg("%s: nothing escapes", json_dumps(keys, 0));
    fractal_request_finish(&request);
    json_decref(keys);
}

static json_t *view_at(const char *center, json_t *span, int iterations)
{
    return json_pack("{ss so si}", "center", center, "span", span, "iterations", iterations);
}

static void random_requests_near_minibrots(UNUSED void **state)
{
    uint64_t seed = 1;
    int requests = 0;
    for (const struct minibrot *place; (place = minibrot_at((size_t)requests / 2)); requests++) {
        double span =
            strtod(place->span, NULL) * pow(10, next_random(&seed) % 800 / 100.0 * (requests % 2));
        compare(view_at(place->center, json_real(span), 30 * place->period));
    }
}

/* These are on the boundary at any depth. The orbit of -2 runs along the escape radius itself. */
static void random_depths_at_branch_tips(UNUSED void **state)
{
    static const char *const tips[] = { "0,1", "-2,0", "0,-1" };
    uint64_t seed = 2;
    for (size_t i = 0; i < 4 * COUNT_OF(tips); i++) {
        unsigned decades = 5 + next_random(&seed) % (i < COUNT_OF(tips) ? 1200 : 340);
        compare(view_at(tips[i % COUNT_OF(tips)],
                        json_sprintf("%ue-%u", 1 + next_random(&seed) % 9, decades), 5000));
    }
}

/* Bisects a ray from the origin for a place where the count passes half of the limit. */
static json_t *center_on_boundary(json_t *keys, double angle)
{
    struct fractal_request request;
    read_request(&request, keys);
    mpfr_t p[2];
    mpfr_inits2(bits_for(&request), p[0], p[1], NULL);
    mpfr_set_zero(p[0], 1);
    mpfr_set_zero(p[1], 1);
    uint32_t half = (uint32_t)request.iterations / 2;
    double size, direction = 1;
    for (int bit = 0; bit > length_log2(request.span) - 4; bit--) {
        mpfr_add_d(p[0], p[0], ldexp(direction * cos(angle), bit), MPFR_RNDN);
        mpfr_add_d(p[1], p[1], ldexp(direction * sin(angle), bit), MPFR_RNDN);
        direction = count_at(&request, p, half, &size) == half ? 1 : -1;
    }
    char text[400];
    mpfr_snprintf(text, sizeof text, "%.150Rf,%.150Rf", p[0], p[1]);
    mpfr_clears(p[0], p[1], NULL);
    fractal_request_finish(&request);
    return json_string(text);
}

static void random_boundaries_of_every_formula(UNUSED void **state)
{
    static const char *const formulas[] = {
        "{\"kind\": \"mandelbrot\", \"c_scale\": \"0.7,-1.1\"}",
        "{\"kind\": \"mandelbrot\", \"radius\": 1000}",
        "{\"kind\": \"mandelbrot\", \"radius\": 1.25}",
        "{\"kind\": \"tricorn\"}",
        "{\"kind\": \"burning-ship\"}",
        "{\"kind\": \"multibrot\"}",
        "{\"kind\": \"multibrot\", \"power\": 16}",
        "{\"kind\": \"multibrot\", \"power\": 29}",
        "{\"kind\": \"multicorn\", \"power\": 5}",
        "{\"kind\": \"julia\", \"c\": \"-0.123,0.745\"}",
        "{\"kind\": \"julia\", \"c\": \"0.1,0.7\", \"power\": 3}",
    };
    uint64_t seed = 3;
    for (size_t i = 0; i < 3 * COUNT_OF(formulas); i++) {
        json_t *keys = json_loads(formulas[i / 3], 0, NULL);
        json_object_set_new(
            keys, "span",
            json_sprintf("1e-%u", 4 + 15 * (unsigned)(i % 3) + next_random(&seed) % 15));
        json_object_set_new(keys, "iterations", json_integer(400));
        json_object_set_new(keys, "center",
                            center_on_boundary(keys, next_random(&seed) % 628 / 100.0));
        compare(keys);
    }
}

/* Each of these defeats a shortcut, if it is taken carelessly. */
static void awkward_places(UNUSED void **state)
{
    static const char *const views[] = {
        /* Orbits creep past a parabolic point, and seem to have forgotten their start. */
        "{\"center\": \"0.2500001,0\", \"span\": 1e-12, \"iterations\": 20000}",
        "{\"center\": \"-0.75,0.0002\", \"span\": 1e-9, \"iterations\": 20000}",
        /* Every orbit starts next to zero, and yet escapes. */
        "{\"kind\": \"julia\", \"c\": \"0,1\", \"center\": \"0,0\", \"span\": 1e-60, "
        "\"iterations\": 999}",
        /* The reference lies on a fold, or far nearer to one than a float can tell. */
        "{\"kind\": \"burning-ship\", \"center\": \"-1.9,0\", \"span\": 1e-70, \"iterations\": "
        "999}",
        "{\"kind\": \"burning-ship\", \"center\": \"-1.9,2e-71\", \"span\": 1e-70, \"iterations\": "
        "999}",
        /* The reference escapes at once. */
        "{\"center\": \"900000,3\", \"span\": 1e-40, \"iterations\": 9}",
    };
    for (size_t i = 0; i < COUNT_OF(views); i++)
        compare(json_loads(views[i], 0, NULL));
}

/* An orbit that starts at a minibrot's centre is back at zero after one period. */
static void the_tour_ends_at_minibrots(UNUSED void **state)
{
    for (size_t i = 0; minibrot_at(i); i++) {
        struct error err;
        struct fractal_request request;
        assert_int_equal(tour_place(NULL, i, &request, &err), 0);
        assert_true(length_log2(request.span) < log2(1e-16));
        double at_centre, at_edge;
        uint32_t steps = (uint32_t)minibrot_at(i)->period - 1;
        iterate_directly(&request, (struct point){ 0, 0 }, steps, &at_centre);
        iterate_directly(&request, (struct point){ 0.5, 0 }, steps, &at_edge);
        assert_true(at_centre < at_edge - 8);
        fractal_request_finish(&request);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_requests_near_minibrots),
        cmocka_unit_test(random_depths_at_branch_tips),
        cmocka_unit_test(random_boundaries_of_every_formula),
        cmocka_unit_test(awkward_places),
        cmocka_unit_test(the_tour_ends_at_minibrots),
    };
    struct error err;
    if (backend_open(environment_or("SHIMMER_TEST_BACKEND", "cpu"), on_fault, &backend, &err) < 0)
        return EXIT_FAILURE;
    queue = queue_create(backend, QUEUE_FRAMES);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    queue_destroy(queue);
    backend_close(backend);
    return failures;
}
