#include "daemon/fractal/zoom/view.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    WORD_BITS = 64,
    LAST_WORD = COORDINATE_WORDS - 1,
    FRACTION_BITS = LAST_WORD * WORD_BITS,
    SPARE_DIGITS = 30, /* in a centre's text, beyond those that tell one span from the next */
};

#define OFFSET_MAX 1e100 /* so that an offset stays finite when it is turned */

static void negate(struct coordinate *number)
{
    bool carry = true;
    for (int i = 0; i < COORDINATE_WORDS; i++) {
        number->words[i] = ~number->words[i] + carry;
        carry = carry && number->words[i] == 0;
    }
}

/* Adds value * 2^exponent. A value too small to have all its bits stored is left out. */
static void add(struct coordinate *sum, double value, int exponent)
{
    int own_exponent;
    int64_t mantissa = (int64_t)ldexp(frexp(value, &own_exponent), DBL_MANT_DIG);
    int lowest_bit = FRACTION_BITS + exponent + own_exponent - DBL_MANT_DIG;
    if (lowest_bit < 0)
        return;
    __int128 carry = (__int128)mantissa * ((__int128)1 << lowest_bit % WORD_BITS);
    for (int i = lowest_bit / WORD_BITS; i < COORDINATE_WORDS && carry != 0; i++) {
        carry += sum->words[i];
        sum->words[i] = (uint64_t)carry;
        carry >>= WORD_BITS;
    }
}

/* Returns number * 2^exponent. */
static double rounded(struct coordinate number, int exponent)
{
    bool negative = (int64_t)number.words[LAST_WORD] < 0;
    if (negative)
        negate(&number);
    int top = LAST_WORD;
    while (top > 1 && number.words[top] == 0)
        top--;
    double size = (double)((uint128_t)number.words[top] << WORD_BITS | number.words[top - 1]);
    return ldexp(negative ? -size : size, (top - 1) * WORD_BITS - FRACTION_BITS + exponent);
}

static struct coordinate difference(const struct coordinate *a, const struct coordinate *b)
{
    struct coordinate result;
    __int128 carry = 0;
    for (int i = 0; i < COORDINATE_WORDS; i++) {
        carry += (__int128)a->words[i] - b->words[i];
        result.words[i] = (uint64_t)carry;
        carry >>= WORD_BITS;
    }
    return result;
}

/* The span, with a mantissa from 1 to 2. */
static struct length split_span(const struct view *view)
{
    double whole = floor(view->span_log2);
    return (struct length){ exp2(view->span_log2 - whole), (int)whole };
}

static void orient(struct fractal_request *request, struct orientation orientation)
{
    request->rotate = orientation.rotate;
    request->stretch = orientation.stretch;
    request->stretch_angle = orientation.stretch_angle;
    request->flip = orientation.flip;
}

struct matrix orientation_matrix(struct orientation orientation)
{
    struct fractal_request request = { 0 };
    orient(&request, orientation);
    return fractal_request_transform(&request);
}

void view_shift(struct view *view, struct point spans)
{
    struct length span = split_span(view);
    struct matrix m = orientation_matrix(view->orientation);
    add(&view->re, (m.xx * spans.re + m.xy * spans.im) * span.mantissa, span.exponent);
    add(&view->im, (m.yx * spans.re + m.yy * spans.im) * span.mantissa, span.exponent);
}

static double spans_between(const struct coordinate *from, const struct coordinate *to,
                            struct length span)
{
    double spans = rounded(difference(to, from), -span.exponent) / span.mantissa;
    return CLAMP(spans, -OFFSET_MAX, OFFSET_MAX);
}

struct point view_offset(const struct view *from, const struct view *to)
{
    struct length span = split_span(from);
    double re = spans_between(&from->re, &to->re, span);
    double im = spans_between(&from->im, &to->im, span);
    struct matrix m = orientation_matrix(from->orientation);
    double determinant = from->orientation.flip ? -1 : 1;
    return (struct point){ (m.yy * re - m.xy * im) / determinant,
                           (m.xx * im - m.yx * re) / determinant };
}

struct point view_rounded_center(const struct view *view)
{
    return (struct point){ rounded(view->re, 0), rounded(view->im, 0) };
}

bool view_same_center(const struct view *a, const struct view *b)
{
    return memcmp(&a->re, &b->re, sizeof a->re) == 0 && memcmp(&a->im, &b->im, sizeof a->im) == 0;
}

/* Overwrites `value`. */
static void import_coordinate(struct coordinate *number, mpfr_t value)
{
    bool negative = mpfr_signbit(value);
    mpfr_abs(value, value, MPFR_RNDN);
    for (int i = LAST_WORD; i >= 0; i--) {
        number->words[i] = mpfr_get_ui(value, MPFR_RNDD);
        mpfr_frac(value, value, MPFR_RNDN);
        mpfr_mul_2ui(value, value, WORD_BITS, MPFR_RNDN);
    }
    if (negative)
        negate(number);
}

static void export_coordinate(const struct coordinate *number, mpfr_t value)
{
    mpfr_set_si(value, (int64_t)number->words[LAST_WORD], MPFR_RNDN);
    for (int i = LAST_WORD - 1; i >= 0; i--) {
        mpfr_mul_2ui(value, value, WORD_BITS, MPFR_RNDN);
        mpfr_add_ui(value, value, number->words[i], MPFR_RNDN);
    }
    mpfr_div_2ui(value, value, FRACTION_BITS, MPFR_RNDN);
}

void view_init(struct view *view, const struct center *center, struct length span)
{
    mpfr_t re, im;
    mpfr_inits2(FRACTION_BITS + WORD_BITS, re, im, NULL);
    center_parts(center, re, im);
    import_coordinate(&view->re, re);
    import_coordinate(&view->im, im);
    view->span_log2 = length_log2(span);
    view->orientation = (struct orientation){ 0 };
    mpfr_clears(re, im, NULL);
}

struct length view_span(const struct view *view)
{
    return length_doubled(split_span(view), 0);
}

void view_apply(const struct view *view, struct fractal_request *request)
{
    request->span = view_span(view);
    orient(request, view->orientation);
}

bool view_get_center(const struct view *view, struct center *center)
{
    mpfr_t re, im;
    mpfr_inits2(FRACTION_BITS + WORD_BITS, re, im, NULL);
    export_coordinate(&view->re, re);
    export_coordinate(&view->im, im);
    free(center->text);
    *center = (struct center){ { mpfr_get_d(re, MPFR_RNDN), mpfr_get_d(im, MPFR_RNDN) }, NULL };

    int decimals = (int)MAX(-view->span_log2 * log10(2), 0) + SPARE_DIGITS;
    char *text;
    if (mpfr_asprintf(&text, "%.*Rf,%.*Rf", decimals, re, decimals, im) >= 0) {
        center->text = strdup(text);
        mpfr_free_str(text);
    }
    mpfr_clears(re, im, NULL);
    return center->text != NULL;
}
