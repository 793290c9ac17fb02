/* The live Julia set on the CPU. Neighbouring pixels iterate together until all have escaped. */
#include "gpu/kernels/julia.h"
#include "gpu/cpu/isa/isa.h"

enum { LANES = 32, STEPS_PER_TEST = 4, GRAIN_PIXELS = 16 * 1024 };

_Static_assert(JULIA_ITERATIONS % STEPS_PER_TEST == 0, "the last test comes at the limit");

struct orbits {
    float re[LANES], im[LANES], count[LANES], slope_re[LANES], slope_im[LANES];
};

PORTABLE struct julia_orbit orbit_in(const struct orbits *orbits, int lane)
{
    return (struct julia_orbit){ orbits->re[lane], orbits->im[lane], orbits->count[lane],
                                 orbits->slope_re[lane], orbits->slope_im[lane] };
}

PORTABLE void store_orbit(struct orbits *orbits, int lane, struct julia_orbit z)
{
    orbits->re[lane] = z.re;
    orbits->im[lane] = z.im;
    orbits->count[lane] = z.count;
    orbits->slope_re[lane] = z.slope_re;
    orbits->slope_im[lane] = z.slope_im;
}

static void iterate_run(const struct julia_pass *restrict pass, int left, int y,
                        struct orbits *restrict orbits)
{
    for (int lane = 0; lane < LANES; lane++)
        store_orbit(orbits, lane, julia_start(pass, left + lane, y));
    for (int n = 0, within = LANES; n < JULIA_ITERATIONS && within > 0; n += STEPS_PER_TEST) {
        within = 0;
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            struct julia_orbit z = orbit_in(orbits, lane);
            UNROLL
            for (int step = 0; step < STEPS_PER_TEST; step++)
                z = julia_step(pass, z);
            store_orbit(orbits, lane, z);
            within += julia_norm(z) <= JULIA_LIMIT;
        }
    }
}

/* The set is symmetrical about its centre, so each pixel also gives the opposite one, whose slope
 * faces the other way. */
static void shade_run(const struct julia_pass *restrict pass, const struct orbits *restrict orbits,
                      int left, int y, uint32_t colours[restrict 2][LANES])
{
    float count[LANES], distance_log2[LANES], away_x[LANES], away_y[LANES];
    int entries[LANES];
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) {
        struct exterior point = julia_exterior(pass, orbit_in(orbits, lane));
        count[lane] = point.count;
        distance_log2[lane] = point.distance_log2;
        away_x[lane] = point.away_x;
        away_y[lane] = point.away_y;
        entries[lane] = shading_entry(&pass->shading, point);
    }
    uint32_t fine[LANES];
    for (int lane = 0; lane < LANES; lane++)
        fine[lane] = pass->shading.colormap[entries[lane]];
    for (int side = 0; side < 2; side++) {
        int sign = 1 - 2 * side, first_x = side ? pass->width - 1 - left : left;
        int row = side ? pass->height - 1 - y : y;
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            struct exterior point = { count[lane], distance_log2[lane], (float)sign * away_x[lane],
                                      (float)sign * away_y[lane] };
            colours[side][lane] = julia_colour(pass, point, fine[lane], first_x + sign * lane, row);
        }
    }
}

static void paint_rows(const struct kernel_call *call, int top, int rows)
{
    const struct julia_pass pass = *(const struct julia_pass *)call->pass;
    for (int y = top; y < top + rows; y++) {
        uint32_t *row = frame_row(call, y), *opposite = frame_row(call, pass.height - y) - 1;
        for (int left = 0; left < pass.width; left += LANES) {
            struct orbits orbits;
            uint32_t colours[2][LANES];
            iterate_run(&pass, left, y, &orbits);
            shade_run(&pass, &orbits, left, y, colours);
            for (int x = left; x < MIN(left + LANES, pass.width); x++) {
                opposite[-x] = colours[1][x - left];
                row[x] = colours[0][x - left];
            }
        }
    }
}

void TUNED_KERNEL(julia)(const struct kernel_call *call)
{
    parallel_for(call, DIVIDE_UP(call->height, 2), GRAIN_PIXELS / call->width, paint_rows);
}
