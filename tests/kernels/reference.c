#include "tests/kernels/reference.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

double reference_ripple(const struct ripple *ripple, int width, int height, int x, int y)
{
    double sum = 0, phase = fmod(ripple->step / 7, 2 * M_PI);
    for (int i = 0; i < ripple->source_count; i++) {
        double dx = x - ripple->sources[i][0] * width, dy = y - ripple->sources[i][1] * height;
        double d = sqrt(dx * dx + dy * dy) / ripple->scale;
        sum += cos(d / 10 - phase) / (d / 10 + 1);
    }
    return sum / ripple->source_count;
}

static int alive_at(const struct plain_board *board, int x, int y)
{
    if (x < 0 || x >= board->width || y < 0 || y >= board->height) {
        if (!board->torus)
            return 0;
        x = (x + board->width) % board->width;
        y = (y + board->height) % board->height;
    }
    return board->cells[(size_t)y * (size_t)board->width + (size_t)x] == 1;
}

void reference_life(const struct plain_board *board, uint8_t *next)
{
    const uint8_t *cell = board->cells;
    for (int y = 0; y < board->height; y++) {
        for (int x = 0; x < board->width; x++) {
            int state = *cell++, neighbours = -(state == 1), block = 0;
            for (int i = 0; i < 9; i++) {
                int alive = alive_at(board, x + i % 3 - 1, y + i / 3 - 1);
                neighbours += alive;
                block = 2 * block + alive;
            }
            const struct life_rule *rule = &board->rule;
            bool lives = rule->mapped ? rule->map[block / 32] >> block % 32 & 1
                                      : (state ? rule->survival : rule->birth) >> neighbours & 1;
            if (state == 0 || (state == 1 && lives))
                *next++ = lives;
            else
                *next++ = (uint8_t)(state > board->rule.dying_states ? 0 : state + 1);
        }
    }
}

void reference_pack(const struct plain_board *board, int plane, uint8_t *bits)
{
    const uint8_t *cell = board->cells;
    memset(bits, 0, life_row_bytes(board->width) * (size_t)board->height);
    for (int y = 0; y < board->height; y++, bits += life_row_bytes(board->width))
        for (int x = 0; x < board->width; x++)
            bits[x / 8] |= (uint8_t)(life_plane_holds(plane, *cell++) << x % 8);
}

void reference_unpack(const struct plain_board *board, int plane, const uint8_t *bits)
{
    uint8_t *cell = board->cells;
    for (int y = 0; y < board->height; y++, bits += life_row_bytes(board->width)) {
        for (int x = 0; x < board->width; x++, cell++) {
            int bit = bits[x / 8] >> x % 8 & 1;
            if (plane == 0 || bit)
                *cell = (uint8_t)(plane == 0 ? bit : MAX(*cell, 1) + (1 << (plane - 1)));
        }
    }
}

static struct point pixel_point(const struct fractal *fractal, int x, int y)
{
    return (struct point){
        fma(x + 0.5 - fractal->width / 2.0, fractal->pitch.re, fractal->center.re),
        fma(fractal->height / 2.0 - y - 0.5, fractal->pitch.im, fractal->center.im),
    };
}

static struct point added_point(const struct fractal *fractal, struct point p)
{
    struct point scaled = { p.re * fractal->c_scale.re, p.im * fractal->c_scale.im };
    return fractal->julia ? fractal->constant : scaled;
}

static struct point times(struct point a, struct point b)
{
    return (struct point){ fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re) };
}

static struct point whole_power(struct point z, int power)
{
    if (power == 0)
        return (struct point){ 1, 0 };
    unsigned size = (unsigned)abs(power);
    struct point w = z;
    for (int bit = 30 - __builtin_clz(size); bit >= 0; bit--)
        w = size >> bit & 1 ? times(times(w, w), z) : times(w, w);
    double norm = fma(w.re, w.re, w.im * w.im);
    return power > 0 ? w : (struct point){ w.re / norm, -w.im / norm };
}

uint32_t reference_count(const struct fractal *fractal, int x, int y)
{
    struct point z = pixel_point(fractal, x, y), c = added_point(fractal, z);
    double sign = fractal->conjugate ? -1 : 1, limit = fractal->radius * fractal->radius;
    uint32_t n = 0;
    for (; fma(z.re, z.re, z.im * z.im) <= limit && n < fractal->iterations; n++) {
        if (fractal->fold)
            z = (struct point){ fabs(z.re), fabs(z.im) };
        if (fractal->power <= 0 && z.re == 0 && z.im == 0)
            return n + 1;
        if (fractal->power == 2) {
            z = (struct point){ fma(z.re, z.re, fma(-z.im, z.im, c.re)),
                                fma(sign * 2 * z.re, z.im, c.im) };
        } else {
            struct point w = whole_power(z, (int)fractal->power);
            z = (struct point){ w.re + c.re, sign * w.im + c.im };
        }
    }
    return n;
}

uint32_t textbook_count(const struct fractal *fractal, int x, int y)
{
    struct point p = pixel_point(fractal, x, y), c = added_point(fractal, p);
    double complex z = p.re + p.im * I;
    uint32_t n = 0;
    for (; cabs(z) <= fractal->radius && n < fractal->iterations; n++) {
        if (fractal->fold)
            z = fabs(creal(z)) + fabs(cimag(z)) * I;
        if (z == 0 && fractal->power <= 0)
            return n + 1;
        z = z == 0 ? 0 : cpow(z, fractal->power);
        z = (fractal->conjugate ? conj(z) : z) + c.re + c.im * I;
    }
    return n;
}

uint128_t reference_lattice(int64_t radius)
{
    uint128_t quadrant = 0, limit = (uint128_t)radius * (uint128_t)radius;
    for (uint64_t x = 1, y = (uint64_t)radius; x <= (uint64_t)radius; x++) {
        while ((uint128_t)x * x + (uint128_t)y * y > limit)
            y--;
        quadrant += y + 1;
    }
    return 4 * quadrant + 1;
}
