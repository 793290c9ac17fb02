#include "gpu/escape/bla.h"

#include "gpu/kernels/escape/power.h"
#include "gpu/kernels/escape/scaled.h"

#define NEVER_LOG2 ((double)DEEP_ZERO_EXPONENT)
#define ALWAYS_LOG2 (-NEVER_LOG2)

struct scaled_matrix scaled_matrix_of(const double entries[4], int exponent)
{
    int own = exponent_of(
        MAX(MAX(fabs(entries[0]), fabs(entries[1])), MAX(fabs(entries[2]), fabs(entries[3]))));
    struct scaled_matrix matrix = {
        .exponent = own == -REAL_BIAS
                        ? DEEP_ZERO_EXPONENT
                        : CLAMP(exponent + own, DEEP_ZERO_EXPONENT, -DEEP_ZERO_EXPONENT),
    };
    for (int i = 0; i < 4; i++)
        matrix.entries[i] = entries[i] * power_of_two(-own);
    return matrix;
}

struct scaled_matrix scaled_matrix_multiply_add(const struct scaled_matrix *a,
                                                const struct scaled_matrix *b,
                                                const struct scaled_matrix *c)
{
    int exponent = a->exponent + b->exponent, top = c ? MAX(exponent, c->exponent) : exponent;
    double sum[4];
    for (int i = 0; i < 4; i++) {
        const double *row = &a->entries[i & 2], *column = &b->entries[i & 1];
        sum[i] = (row[0] * column[0] + row[1] * column[2]) * power_of_two(exponent - top);
        if (c)
            sum[i] += c->entries[i] * power_of_two(c->exponent - top);
    }
    return scaled_matrix_of(sum, top);
}

static double sum_of_squares(const double entries[4])
{
    return entries[0] * entries[0] + entries[1] * entries[1] + entries[2] * entries[2] +
           entries[3] * entries[3];
}

double least_gain_log2(const double entries[4])
{
    double determinant = fabs(entries[0] * entries[3] - entries[1] * entries[2]);
    return quick_log2(determinant) - quick_log2(sum_of_squares(entries) / 2) / 2;
}

static double length_log2_of(struct length length)
{
    return length.mantissa == 0 ? NEVER_LOG2
                                : (double)quick_log2(fabs(length.mantissa)) + length.exponent;
}

struct bla bla_of_step(const struct deep_point *point, struct escape_map map, double radius,
                       int bits)
{
    struct scaled z = scaled_sum(number_at(point->re.mantissa, 0), point->re.exponent,
                                 number_at(0, point->im.mantissa), point->im.exponent);
    double z_log2 = (double)quick_log2(norm_of(z.mantissa)) / 2 + z.exponent;
    double re_sign = map.fold && z.mantissa.re < 0 ? -1 : 1,
           im_sign = map.fold && z.mantissa.im < 0 ? -1 : 1;
    struct number folded = number_at(re_sign * z.mantissa.re, im_sign * z.mantissa.im);
    struct number slope =
        multiply(raise_whole(folded, map.exponent - 1), number_at(map.exponent, 0));
    double flip = map.conjugate ? -1 : 1;
    const double a[] = { slope.re * re_sign, -slope.im * im_sign, flip * slope.im * re_sign,
                         flip * slope.re * im_sign };

    /* The distance must be too small for its square to matter, for it to cross a fold, and for it
     * to reach the escape radius. */
    double d_log2 = z_log2 + 1 - quick_log2(map.exponent - 1) - bits;
    if (map.fold)
        d_log2 = MIN(d_log2, MIN(length_log2_of(point->re), length_log2_of(point->im)) - 1);
    d_log2 = point->excess.mantissa < 0
                 ? MIN(d_log2, length_log2_of(point->excess) - quick_log2(4 * radius))
                 : NEVER_LOG2;
    return (struct bla){
        .a = scaled_matrix_of(a, (map.exponent - 1) * z.exponent),
        .b = { { 1, 0, 0, 1 }, 0 },
        .a_log2 = quick_log2(map.exponent) + (map.exponent - 1) * z_log2,
        .d_log2 = d_log2,
        .dc_log2 = ALWAYS_LOG2,
    };
}

/* log2 of 1 / (1 / 2^a + 1 / 2^b) */
static double harmonic_sum_log2(double a, double b)
{
    double apart = fabs(a - b);
    return MIN(a, b) - (apart < 8 ? quick_log2(1 + exp2(-apart)) : 0);
}

struct bla bla_merge(const struct bla *first, const struct bla *second)
{
    double b_log2 = (double)quick_log2(sum_of_squares(first->b.entries)) / 2 + first->b.exponent;
    return (struct bla){
        .a = scaled_matrix_multiply_add(&second->a, &first->a, NULL),
        .b = scaled_matrix_multiply_add(&second->a, &first->b, &second->b),
        .a_log2 = first->a_log2 + second->a_log2,
        .d_log2 = MIN(first->d_log2, second->d_log2 - first->a_log2),
        .dc_log2 = MIN(first->dc_log2, harmonic_sum_log2(second->d_log2 - b_log2, second->dc_log2)),
    };
}

/* A scaled number is under 2^1.5 times 2^exponent, and d and dc each get half of the room. */
#define LIMIT_MARGIN_LOG2 1.5

static int limit_of(double limit_log2)
{
    return (int)floor(CLAMP(limit_log2 - LIMIT_MARGIN_LOG2, NEVER_LOG2, ALWAYS_LOG2));
}

struct bla_scale bla_pack(const struct bla *bla, double matrices[8])
{
    memcpy(matrices, bla->a.entries, sizeof bla->a.entries);
    memcpy(matrices + 4, bla->b.entries, sizeof bla->b.entries);
    /* A Julia set's dc is zero, which is valid wherever d is. */
    return (struct bla_scale){ bla->a.exponent, bla->b.exponent, limit_of(bla->d_log2),
                               MAX(limit_of(bla->dc_log2), DEEP_ZERO_EXPONENT + 1) };
}

struct bla bla_unpack(struct bla_scale scale, const double matrices[8])
{
    return (struct bla){
        .a = scaled_matrix_of(matrices, scale.a_exponent),
        .b = scaled_matrix_of(matrices + 4, scale.b_exponent),
        .a_log2 = (double)quick_log2(sum_of_squares(matrices) / 2) / 2 + scale.a_exponent,
        .d_log2 = scale.d_limit + LIMIT_MARGIN_LOG2,
        .dc_log2 = scale.dc_limit + LIMIT_MARGIN_LOG2,
    };
}
