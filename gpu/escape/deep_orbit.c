/* A reference orbit and its BLAs, which grow together on the host.
 *
 * A view needs the orbit only until some point of the view is taken to zero. That is the ball test,
 * and where there is a minibrot, it ends the orbit after one period. By then the pixels' distances
 * are as large as the reference, so they lose nothing by being rebased. */
#include "gpu/escape/deep_orbit.h"

#include <stdlib.h>

#include "gpu/escape/pass.h"

enum {
    /* BLAs leave out terms that are this many bits smaller than the rest, at the very most. */
    SINGLE_BITS = 17,
    DOUBLE_BITS = 52,
    /* A point with an exponent this low is a close approach to zero. It ends the orbit of a view
     * whose radius is up to 2^APPROACH_BITS too small, which costs that many bits of precision. */
    APPROACH_EXPONENT = -8,
    APPROACH_BITS = 4,
    /* A Julia set's pixel may pass this many bits nearer to zero than the view's radius. */
    JULIA_BITS = 16,
};

/* A view with a radius of 2^radius_log2 or more has a point that is zero at `place`. */
struct approach {
    uint32_t place;
    int radius_log2;
};

size_t deep_array_item_bytes(enum deep_array array, bool single)
{
    size_t real_bytes = single ? sizeof(float) : sizeof(double);
    const size_t bytes[] = { 2 * real_bytes, sizeof(struct point_scale), 8 * real_bytes,
                             sizeof(struct bla_scale) };
    return bytes[array];
}

size_t deep_orbit_bytes(enum precision precision, size_t points)
{
    size_t bytes = 0;
    for (int array = 0; array < DEEP_ARRAYS; array++)
        bytes += deep_array_item_bytes(array, precision_is_single(precision)) *
                 (array < DEEP_BLA_MATRICES ? points : (2 * points >> BLA_LEVEL_MIN) + BLA_LEVELS);
    return bytes;
}

static void store_reals(void *to, const double *values, int count, bool single)
{
    for (int i = 0; i < count; i++) {
        if (single)
            ((float *)to)[i] = (float)values[i];
        else
            ((double *)to)[i] = values[i];
    }
}

static void load_reals(double *values, const void *from, int count, bool single)
{
    for (int i = 0; i < count; i++)
        values[i] = single ? ((const float *)from)[i] : ((const double *)from)[i];
}

static const void *item_at(const struct deep_orbit *orbit, enum deep_array array, uint32_t index)
{
    return orbit->arrays[array].data + index * deep_array_item_bytes(array, orbit->single);
}

/* Appends some reals to one array, and what goes with them to the next. */
static bool append_item(struct deep_orbit *orbit, enum deep_array array, const double *values,
                        int count, const void *scale)
{
    char *reals = bytes_extend(&orbit->arrays[array], deep_array_item_bytes(array, orbit->single));
    if (reals)
        store_reals(reals, values, count, orbit->single);
    return reals && bytes_append(&orbit->arrays[array + 1], scale,
                                 deep_array_item_bytes(array + 1, orbit->single)) == 0;
}

/* Growing */

static struct length normalised(struct length length)
{
    int exponent;
    double mantissa = frexp(length.mantissa, &exponent);
    return (struct length){ mantissa, mantissa == 0
                                          ? DEEP_ZERO_EXPONENT
                                          : MAX(length.exponent + exponent, DEEP_ZERO_EXPONENT) };
}

/* Returns a part as it is stored, and gives its shift. */
static double stored_part(const struct deep_orbit *orbit, struct length part, int *shift)
{
    int exponent = orbit->single ? CLAMP(part.exponent, -100, 60) : CLAMP(part.exponent, -900, 480);
    *shift = part.exponent - exponent;
    return ldexp(part.mantissa, exponent);
}

static bool append_point(struct deep_orbit *orbit, const struct deep_point *point)
{
    struct point_scale scale = { .excess = (float)point->excess.mantissa,
                                 .excess_exponent = point->excess.exponent };
    const double parts[] = { stored_part(orbit, point->re, &scale.re_shift),
                             stored_part(orbit, point->im, &scale.im_shift) };
    return append_item(orbit, DEEP_POINTS, parts, 2, &scale);
}

static struct bla step_from(const struct deep_orbit *orbit, const struct deep_point *point)
{
    return bla_of_step(point, orbit->map, orbit->radius, orbit->single ? SINGLE_BITS : DOUBLE_BITS);
}

/* Step number `steps`, counting from 1, completes a BLA of each level whose length divides that. */
static bool append_blas(struct deep_orbit *orbit, struct bla bla, uint32_t steps)
{
    int level = 0;
    while (!(steps >> level & 1)) {
        bla = bla_merge(&orbit->pending[level++], &bla);
        double matrices[8];
        struct bla_scale scale = bla_pack(&bla, matrices);
        if (level >= BLA_LEVEL_MIN && !append_item(orbit, DEEP_BLA_MATRICES, matrices, 8, &scale))
            return false;
    }
    orbit->pending[level] = bla;
    return true;
}

static const struct approach *approaches_end(const struct deep_orbit *orbit)
{
    return (const void *)(orbit->approaches.data + orbit->approaches.size);
}

static bool note_approach(struct deep_orbit *orbit, const struct deep_point *point)
{
    int exponent = MAX(point->re.exponent, point->im.exponent);
    double radius_log2 = exponent - (exponent < APPROACH_EXPONENT ? APPROACH_BITS : -1) -
                         least_gain_log2(orbit->jacobian.entries) - orbit->jacobian.exponent;
    struct approach approach = { orbit->count, (int)ceil(radius_log2) };
    if (orbit->approaches.size && approaches_end(orbit)[-1].radius_log2 <= approach.radius_log2)
        return true;
    return bytes_append(&orbit->approaches, &approach, sizeof approach) == 0;
}

bool deep_orbit_append(struct deep_orbit *orbit, const struct deep_point *given)
{
    struct deep_point point = { normalised(given->re), normalised(given->im),
                                normalised(given->excess) };
    struct bla step = step_from(orbit, &point);
    if (!append_point(orbit, &point) || !note_approach(orbit, &point) ||
        !append_blas(orbit, step, orbit->count))
        return false;
    orbit->jacobian = scaled_matrix_multiply_add(&step.a, &orbit->jacobian, &orbit->c_jacobian);
    orbit->count++;
    return true;
}

struct deep_orbit *deep_orbit_create(const struct fractal *fractal, enum deep_orbit_kind kind)
{
    const double identity[] = { 1, 0, 0, 1 };
    const double scale[] = { fractal->julia ? 0 : fractal->c_scale.re, 0, 0,
                             fractal->julia ? 0 : fractal->c_scale.im };
    struct deep_orbit *orbit = malloc(sizeof *orbit);
    if (!orbit)
        return NULL;
    *orbit = (struct deep_orbit){
        .map = escape_map_of(fractal),
        .radius = fractal->radius,
        .single = precision_is_single(fractal->precision),
        .kind = kind,
        .count = 1,
        .jacobian =
            scaled_matrix_of(kind == DEEP_ORBIT_CRITICAL && !fractal->julia ? scale : identity, 0),
        .c_jacobian = scaled_matrix_of(scale, 0),
    };
    struct length zero = { 0, DEEP_ZERO_EXPONENT };
    struct length excess = normalised((struct length){ -fractal->radius * fractal->radius, 0 });
    if (append_point(orbit, &(struct deep_point){ zero, zero, excess }))
        return orbit;
    deep_orbit_destroy(orbit);
    return NULL;
}

void deep_orbit_destroy(struct deep_orbit *orbit)
{
    if (!orbit)
        return;
    for (int array = 0; array < DEEP_ARRAYS; array++)
        bytes_finish(&orbit->arrays[array]);
    bytes_finish(&orbit->approaches);
    free(orbit);
}

uint32_t deep_orbit_length(const struct deep_orbit *orbit)
{
    return orbit->count - 1;
}

/* The part that a view uses */

int deep_orbit_reach(const struct deep_orbit *orbit, const struct fractal *fractal)
{
    struct matrix m = fractal_transform(fractal);
    double radius =
        hypot(fractal->width, fractal->height) / 2 * MIN(fractal->pitch.re, fractal->pitch.im);
    double radius_log2 = log2(radius) + fractal->pitch_exponent +
                         least_gain_log2((const double[]){ m.xx, m.xy, m.yx, m.yy });
    /* A pixel joins a Julia set's critical orbit at a power of its distance from zero. */
    if (orbit->kind == DEEP_ORBIT_CRITICAL && fractal->julia)
        radius_log2 = orbit->map.exponent * (MIN(radius_log2, 0) - JULIA_BITS);
    return (int)floor(radius_log2);
}

double deep_orbit_progress(const struct deep_orbit *orbit, int reach)
{
    if (orbit->approaches.size == 0)
        return 0;
    int radius_log2 = approaches_end(orbit)[-1].radius_log2;
    return radius_log2 <= reach ? 1 : (double)MIN(radius_log2, 0) / MIN(reach, -1);
}

uint32_t deep_orbit_length_for(const struct deep_orbit *orbit, const struct fractal *fractal)
{
    int reach = deep_orbit_reach(orbit, fractal);
    uint32_t last = MIN(orbit->count - 1, fractal->iterations + 1);
    for (const struct approach *approach = (const void *)orbit->approaches.data;
         approach < approaches_end(orbit); approach++)
        if (approach->radius_log2 <= reach)
            return MIN(approach->place, last);
    return last;
}

static struct bla stored_step(const struct deep_orbit *orbit, uint32_t place)
{
    double parts[2];
    load_reals(parts, item_at(orbit, DEEP_POINTS, place), 2, orbit->single);
    const struct point_scale *scale = item_at(orbit, DEEP_POINT_SCALES, place);
    return step_from(orbit,
                     &(struct deep_point){ normalised((struct length){ parts[0], scale->re_shift }),
                                           normalised((struct length){ parts[1], scale->im_shift }),
                                           { scale->excess, scale->excess_exponent } });
}

/* The BLA of any level that ends after so many steps. */
static struct bla stored_bla(const struct deep_orbit *orbit, uint32_t end, int level)
{
    if (level < BLA_LEVEL_MIN) {
        struct bla bla = stored_step(orbit, end);
        for (uint32_t before = 1; before < 1U << level; before++) {
            struct bla step = stored_step(orbit, end - before);
            bla = bla_merge(&step, &bla);
        }
        return bla;
    }
    double matrices[8];
    uint32_t index = bla_index(end, level);
    load_reals(matrices, item_at(orbit, DEEP_BLA_MATRICES, index), 8, orbit->single);
    return bla_unpack(*(const struct bla_scale *)item_at(orbit, DEEP_BLA_SCALES, index), matrices);
}

/* The tail of a level is made of one BLA for each lower bit that is set in the number of steps. */
void deep_orbit_tails(const struct deep_orbit *orbit, uint32_t last, void *matrices,
                      struct bla_scale *scales)
{
    uint32_t steps = last - 1, end = steps;
    struct bla tail = { .d_log2 = DEEP_ZERO_EXPONENT };
    for (int level = 0; level < BLA_LEVELS; level++) {
        double values[8];
        scales[level] = bla_pack(&tail, values);
        store_reals((char *)matrices +
                        (size_t)level * deep_array_item_bytes(DEEP_BLA_MATRICES, orbit->single),
                    values, 8, orbit->single);
        if (!(steps >> level & 1))
            continue;
        struct bla before = stored_bla(orbit, end, level);
        tail = end == steps ? before : bla_merge(&before, &tail);
        end -= 1U << level;
    }
}
