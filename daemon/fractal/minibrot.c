#include "daemon/fractal/minibrot.h"

#include <float.h>

#include "common/clock.h"
#include "common/schema/fractal.h"
#include "daemon/fractal/fractal_request.h"

#define SLICE_NS (2 * NS_PER_MS)
#define SPAN_IN_SIZES 4.5 /* the whole set reaches 2 from its nucleus */
#define NEWTON_REACH 4.0  /* how far from a square's middle it may stray, in half sides */
#define EDGE_TOLERANCE 1e-9
#define STRETCH_VISIBLE 0.05 /* the base-2 logarithm of the least that is worth undoing */

enum {
    SQUARES_MAX = 4096, /* that may wait for Newton's method */
    TESTS_MAX = 20000,
    LEVEL_MAX = 40,
    NEWTON_STEPS_MAX = 64,
    GUARD_BITS = 128,
    BITS_MAX = 1 << 18,
    NUMBERS_MAX = 64,         /* that are held at once, MPFR's temporary ones included */
    SETTLED_BITS = 48,        /* Newton's method ends with a step this far below the size */
    ATTRACTED_EXPONENT = -64, /* a ball that has contracted this much is inside the set */
    ESCAPED_EXPONENT = 16,
    ITERATIONS_PER_PERIOD = 300, /* for a picture of the minibrot */
    ITERATIONS_MIN = 1000,
};

/* A part of the view, which reaches from -1 to 1 both ways. */
struct square {
    struct point middle;
    int level;       /* half its side is 2^-level */
    uint32_t period; /* no nucleus in it has a lower one */
};

/* Where a square's points have got to, beside the orbit of its middle. */
struct ball {
    struct magnitude radius;    /* they are all within this distance */
    struct magnitude curvature; /* and within this one of where the Jacobian puts them */
    struct magnitude gain;      /* the most that any distance has grown since the first step */
};

struct minibrot_search {
    struct minibrot_query query;
    struct exact_point center, step;
    struct matrix axes; /* from the view's own coordinates to the plane, in 2^span.exponent */
    struct critical_orbit orbit;
    enum minibrot_status status;
    enum minibrot_status failure; /* the status if no square is left */
    double progress;

    struct square untested[4], waiting[SQUARES_MAX];
    int untested_count, waiting_count, tests;

    bool is_refining; /* by Newton's method; otherwise the square is in the ball test */
    struct square square;
    struct ball ball;
    int newton_steps;
    struct magnitude multiplier;  /* the derivative of z by its value after the first step */
    struct minibrot_result found; /* so far */
};

static double dot(struct point a, struct point b)
{
    return a.re * b.re + a.im * b.im;
}

static int view_bits(const struct minibrot_search *search)
{
    return MAX(-search->query.span.exponent, 0) + GUARD_BITS;
}

static int square_exponent(const struct minibrot_search *search)
{
    return search->query.span.exponent - search->square.level;
}

static void start_at_middle(struct minibrot_search *search, struct square square)
{
    struct exact_point *c = &search->found.nucleus;
    search->square = square;
    exact_point_set(c, &search->center, view_bits(search));
    exact_point_move(c, matrix_apply(search->axes, square.middle), search->query.span.exponent);
    critical_orbit_start(&search->orbit, c, DBL_MANT_DIG);
    search->ball = (struct ball){ magnitude_of(0, 0), magnitude_of(0, 0), magnitude_of(1, 0) };
    search->multiplier = magnitude_of(1, 0);
    search->found.period = square.period;
    search->newton_steps = 0;
}

/* Takes up the next square, or ends the search if there is none. */
static void choose_square(struct minibrot_search *search)
{
    search->is_refining = search->untested_count == 0;
    if (search->tests == TESTS_MAX || search->waiting_count == SQUARES_MAX) {
        search->status = MINIBROT_GAVE_UP;
    } else if (search->untested_count > 0) {
        search->tests++;
        start_at_middle(search, search->untested[--search->untested_count]);
    } else if (search->waiting_count > 0) {
        struct square *last = &search->waiting[--search->waiting_count], *lowest = last;
        for (struct square *square = search->waiting; square < last; square++)
            lowest = square->period < lowest->period ? square : lowest;
        start_at_middle(search, *lowest);
        *lowest = *last;
    } else {
        search->status = search->failure;
    }
}

static void drop_square(struct minibrot_search *search, enum minibrot_status reason)
{
    search->failure = MAX(search->failure, reason);
    choose_square(search);
}

static void split_square(struct minibrot_search *search)
{
    struct square whole = search->square;
    if (whole.level == LEVEL_MAX) {
        drop_square(search, MINIBROT_GAVE_UP);
        return;
    }
    double half = ldexp(0.5, -whole.level);
    for (int i = 0; i < 4; i++)
        search->untested[search->untested_count++] = (struct square){
            { whole.middle.re + (i & 1 ? half : -half), whole.middle.im + (i & 2 ? half : -half) },
            whole.level + 1,
            whole.period,
        };
    choose_square(search);
}

/* The ball test */

/* Takes a step, and returns the images of the square's half sides as the columns of a matrix. */
static struct jacobian step_ball(struct minibrot_search *search)
{
    struct critical_orbit *orbit = &search->orbit;
    struct ball *ball = &search->ball;
    int power = orbit->power;
    struct magnitude z = magnitude_hypot(orbit->z.re, orbit->z.im);
    struct magnitude farthest = magnitude_sum(z, ball->radius);
    struct magnitude slope = magnitude_term(power, z, power - 1);
    struct magnitude bend =
        magnitude_product(magnitude_term(power * (power - 1) / 2.0, farthest, power - 2),
                          magnitude_product(ball->radius, ball->radius));
    if (orbit->formula->fold &&
        MIN(exponent_of(orbit->z.re), exponent_of(orbit->z.im)) <= ball->radius.exponent)
        ball->curvature = magnitude_sum(ball->curvature, magnitude_times(ball->radius, 2));
    if (orbit->count > 0 && ball->gain.exponent < -MAGNITUDE_ZERO_EXPONENT)
        ball->gain = magnitude_product(ball->gain, magnitude_term(power, farthest, power - 1));
    ball->curvature = magnitude_sum(magnitude_product(slope, ball->curvature), bend);

    critical_orbit_step(orbit);
    struct jacobian sides = critical_orbit_jacobian(orbit);
    struct matrix axes = search->axes;
    struct point across = matrix_apply(sides.matrix, (struct point){ axes.xx, axes.yx });
    struct point up = matrix_apply(sides.matrix, (struct point){ axes.xy, axes.yy });
    sides.matrix = (struct matrix){ .xx = across.re, .xy = up.re, .yx = across.im, .yy = up.im };
    sides.exponent += square_exponent(search);

    /* The first bound is usually the tighter, and the second is not spoilt by a fold. */
    struct magnitude by_jacobian = magnitude_sum(
        magnitude_of(M_SQRT2 * matrix_gain_max(sides.matrix), sides.exponent), ball->curvature);
    struct magnitude by_slope =
        magnitude_sum(magnitude_sum(magnitude_product(slope, ball->radius), bend),
                      magnitude_of(M_SQRT2 * matrix_gain_max(axes), square_exponent(search)));
    ball->radius = magnitude_less(by_jacobian, by_slope) ? by_jacobian : by_slope;
    if (magnitude_less(magnitude_times(by_slope, 2), by_jacobian))
        ball->curvature = magnitude_sum(
            by_slope, magnitude_of(M_SQRT2 * matrix_gain_max(sides.matrix), sides.exponent));
    return sides;
}

/* Whether the square's image, a parallelogram widened by the curvature, covers 0. */
static bool may_cover_zero(const struct minibrot_search *search, struct jacobian sides)
{
    const struct exact_point *exact = &search->orbit.z;
    struct matrix m = sides.matrix;
    struct point z = { number_in(exact->re, sides.exponent), number_in(exact->im, sides.exponent) };
    struct point across = { m.xx, m.yx }, up = { m.xy, m.yy };
    struct point normals[] = { { -across.im, across.re }, { -up.im, up.re } };
    double margin = magnitude_in(search->ball.curvature, sides.exponent);
    for (size_t i = 0; i < COUNT_OF(normals); i++) {
        struct point normal = normals[i];
        double reach =
            fabs(dot(normal, across)) + fabs(dot(normal, up)) + margin * sqrt(dot(normal, normal));
        if (fabs(dot(normal, z)) > reach * (1 + EDGE_TOLERANCE))
            return false;
    }
    return true;
}

static void advance_test(struct minibrot_search *search)
{
    struct jacobian sides = step_ball(search);
    const struct critical_orbit *orbit = &search->orbit;
    struct magnitude z = magnitude_hypot(orbit->z.re, orbit->z.im), radius = search->ball.radius;
    bool is_near = !magnitude_less(magnitude_times(radius, 1 + EDGE_TOLERANCE), z);
    bool is_candidate =
        orbit->count >= search->square.period && is_near && may_cover_zero(search, sides);
    if (magnitude_less(magnitude_sum(radius, magnitude_of(2, 0)), z)) {
        drop_square(search, MINIBROT_ALL_OUTSIDE);
    } else if (is_candidate || radius.exponent > ESCAPED_EXPONENT) {
        search->square.period = MAX(search->square.period, orbit->count);
        search->waiting[search->waiting_count++] = search->square;
        choose_square(search);
    } else if (search->ball.gain.exponent < ATTRACTED_EXPONENT) {
        drop_square(search, MINIBROT_ALL_INSIDE);
    } else if (orbit->count >= search->query.period_max) {
        drop_square(search, MINIBROT_PERIOD_TOO_HIGH);
    }
}

/* Newton's method */

/* Near the nucleus, a period takes z to multiplier * z^power + jacobian * (c - nucleus). Scaling z
 * by the multiplier's root of degree power - 1 makes that the formula itself, and gives the size.
 */
static void measure(struct minibrot_search *search)
{
    struct jacobian jacobian = critical_orbit_jacobian(&search->orbit);
    MPFR_DECL_INIT(scale, DBL_MANT_DIG);
    mpfr_set_d(scale, search->multiplier.mantissa, MPFR_RNDN);
    mpfr_mul_2si(scale, scale, search->multiplier.exponent, MPFR_RNDN);
    mpfr_rootn_ui(scale, scale, (unsigned long)search->query.power - 1, MPFR_RNDN);
    mpfr_mul_d(scale, scale,
               sqrt(matrix_gain_max(jacobian.matrix) * matrix_gain_min(jacobian.matrix)),
               MPFR_RNDN);
    mpfr_d_div(scale, SPAN_IN_SIZES, scale, MPFR_RNDN);
    int exponent = exponent_of(scale);
    search->found.span = mpfr_regular_p(scale) ? magnitude_of(number_in(scale, exponent),
                                                              exponent - jacobian.exponent)
                                               : magnitude_of(SPAN_IN_SIZES, 0);
    search->found.jacobian = jacobian.matrix;
}

/* Where the nucleus is thought to be, in the view's own coordinates. */
static struct point place_in_view(const struct minibrot_search *search)
{
    MPFR_DECL_INIT(re, DBL_MANT_DIG);
    MPFR_DECL_INIT(im, DBL_MANT_DIG);
    mpfr_sub(re, search->found.nucleus.re, search->center.re, MPFR_RNDN);
    mpfr_sub(im, search->found.nucleus.im, search->center.im, MPFR_RNDN);
    int exponent = search->query.span.exponent;
    struct point offset = { number_in(re, exponent), number_in(im, exponent) };
    struct matrix m = search->axes;
    double determinant = m.xx * m.yy - m.xy * m.yx;
    return (struct point){ (m.yy * offset.re - m.xy * offset.im) / determinant,
                           (m.xx * offset.im - m.yx * offset.re) / determinant };
}

static bool is_within(struct point place, struct point middle, double half_side)
{
    return fabs(place.re - middle.re) <= half_side && fabs(place.im - middle.im) <= half_side;
}

static void restart_orbit(struct minibrot_search *search, int derivative_bits)
{
    critical_orbit_start(&search->orbit, &search->found.nucleus, derivative_bits);
    search->multiplier = magnitude_of(1, 0);
}

/* The correct bits double with each step, so each has only the precision that it can use. */
static void take_newton_step(struct minibrot_search *search)
{
    struct minibrot_result *found = &search->found;
    struct exact_point *c = &found->nucleus, *step = &search->step;
    if (++search->newton_steps > NEWTON_STEPS_MAX ||
        !critical_orbit_newton_step(&search->orbit, step)) {
        split_square(search);
        return;
    }
    mpfr_sub(c->re, c->re, step->re, MPFR_RNDN);
    mpfr_sub(c->im, c->im, step->im, MPFR_RNDN);
    measure(search);

    struct magnitude length = magnitude_hypot(step->re, step->im);
    int top = square_exponent(search), bits = (int)mpfr_get_prec(c->re);
    int wanted = top - MIN(found->span.exponent, top) + SETTLED_BITS;
    int gained = CLAMP(top - length.exponent, 0, bits + MIN(top, 0));
    double doubt =
        2 * magnitude_in(length, search->query.span.exponent) / matrix_gain_min(search->axes);
    struct point place = place_in_view(search);
    if (!is_within(place, search->square.middle, ldexp(NEWTON_REACH, -search->square.level)) ||
        !is_within(place, (struct point){ 0, 0 }, 1 + EDGE_TOLERANCE + doubt) ||
        wanted - top > BITS_MAX) {
        split_square(search);
    } else if (gained >= wanted) {
        search->status = MINIBROT_FOUND;
    } else {
        search->progress = MAX(search->progress, (double)gained / wanted);
        exact_point_set(c, c, MAX(view_bits(search) + MIN(4 * gained, wanted), bits));
        restart_orbit(search, MIN(2 * gained, wanted / 2) + GUARD_BITS / 2);
    }
}

/* A nucleus whose period divides the one that is sought is a root too. */
static bool has_returned_early(const struct minibrot_search *search, struct magnitude z)
{
    const struct critical_orbit *orbit = &search->orbit;
    return search->found.period % orbit->count == 0 &&
           z.exponent <
               critical_orbit_jacobian(orbit).exponent + square_exponent(search) - SETTLED_BITS / 2;
}

static void advance_newton(struct minibrot_search *search)
{
    struct critical_orbit *orbit = &search->orbit;
    critical_orbit_step(orbit);
    struct magnitude z = magnitude_hypot(orbit->z.re, orbit->z.im);
    if (orbit->count == search->found.period || has_returned_early(search, z)) {
        search->found.period = orbit->count;
        take_newton_step(search);
    } else if (z.exponent > ESCAPED_EXPONENT) {
        split_square(search);
    } else {
        search->multiplier = magnitude_product(search->multiplier,
                                               magnitude_term(orbit->power, z, orbit->power - 1));
    }
}

size_t minibrot_search_memory_bytes(void)
{
    return sizeof(struct minibrot_search) + (size_t)NUMBERS_MAX * BITS_MAX / 8;
}

struct minibrot_search *minibrot_search_create(const struct minibrot_query *query)
{
    struct minibrot_search *search = calloc(1, sizeof *search);
    if (!search)
        return NULL;
    search->query = *query;
    search->query.center = &search->center;
    exact_point_init(&search->center, DBL_MANT_DIG);
    exact_point_init(&search->step, DBL_MANT_DIG);
    exact_point_init(&search->found.nucleus, DBL_MANT_DIG);
    exact_point_set(&search->center, query->center, view_bits(search));
    critical_orbit_init(&search->orbit, query->formula, query->power);

    search->axes = matrix_scaled(query->transform, query->span.mantissa / 2);
    search->failure = MINIBROT_ALL_OUTSIDE;
    search->untested[search->untested_count++] = (struct square){ .period = 1 };
    choose_square(search);
    return search;
}

void minibrot_search_destroy(struct minibrot_search *search)
{
    if (!search)
        return;
    critical_orbit_finish(&search->orbit);
    exact_point_finish(&search->center);
    exact_point_finish(&search->step);
    exact_point_finish(&search->found.nucleus);
    free(search);
}

enum minibrot_status minibrot_search_advance(struct minibrot_search *search)
{
    int64_t deadline_ns = monotonic_ns() + SLICE_NS;
    while (search->status == MINIBROT_SEARCHING && monotonic_ns() < deadline_ns) {
        if (search->is_refining)
            advance_newton(search);
        else
            advance_test(search);
    }
    return search->status;
}

double minibrot_search_progress(const struct minibrot_search *search)
{
    return search->progress;
}

const struct minibrot_result *minibrot_search_result(const struct minibrot_search *search)
{
    return &search->found;
}

/* Adds the stretch that makes the minibrot look like the whole set. It is rounded, so that it does
 * not depend on the last bits of a machine's logarithm or arctangent. */
static void describe_stretch(json_t *keys, struct matrix m, bool flip)
{
    double ratio = matrix_gain_max(m) / matrix_gain_min(m);
    double stretch = MIN(log2(ratio) / 2, FRACTAL_FIELD_STRETCH_MAX);
    if (!(stretch > STRETCH_VISIBLE))
        return;
    /* The direction in the plane that the Jacobian lengthens least. */
    double degrees = atan2(-2 * (m.xx * m.xy + m.yx * m.yy),
                           m.xy * m.xy + m.yy * m.yy - m.xx * m.xx - m.yx * m.yx) *
                     (flip ? 90 : -90) / M_PI;
    double angle_steps = 10 * pow(10, ceil(stretch)); /* a narrower view needs a truer angle */
    json_object_set_new(keys, "stretch", json_real(round(100 * stretch) / 100));
    json_object_set_new(keys, "stretch_angle",
                        json_real(round(angle_steps * degrees) / angle_steps));
}

json_t *minibrot_describe(const struct minibrot_result *minibrot, const struct formula *formula,
                          int power, bool flip)
{
    MPFR_DECL_INIT(span, DBL_MANT_DIG);
    mpfr_set_d(span, minibrot->span.mantissa, MPFR_RNDN);
    mpfr_mul_2si(span, span, minibrot->span.exponent, MPFR_RNDN);
    char span_text[32];
    mpfr_snprintf(span_text, sizeof span_text, "%.3Rg", span);
    json_int_t iterations = CLAMP((json_int_t)minibrot->period * ITERATIONS_PER_PERIOD,
                                  ITERATIONS_MIN, ESCAPE_ITERATIONS_MAX);
    json_t *keys = json_pack("{ss so ss sI}", "kind", formula->name, "center",
                             exact_point_describe(&minibrot->nucleus, minibrot->span.exponent),
                             "span", span_text, "iterations", iterations);
    if (formula->any_power)
        json_object_set_new(keys, "power", json_integer(power));
    if (flip)
        json_object_set_new(keys, "flip", json_true());
    describe_stretch(keys, minibrot->jacobian, flip);
    return keys;
}
