/* The kernels for compiled rules. This file is built only as far as PTX, in which three made-up
 * instructions stand for the rule. gpu/life/ptx.h replaces them when a rule is compiled. */
#include "gpu/cuda/life/strips.cuh"
#include "gpu/cuda/life/tiles.cuh"

#define ROW_OPERANDS(row) \
    "r"(row.left), "r"(row.cells), "r"(row.right), "r"(row.sum.ones), "r"(row.sum.twos)
#define AGE_OPERANDS(kind, planes)                                                       \
    kind(planes[1]), kind(planes[2]), kind(planes[3]), kind(planes[4]), kind(planes[5]), \
        kind(planes[6]), kind(planes[7]), kind(planes[8])

struct compiled_rule {
    DEVICE int planes()
    {
        int count = 0;
        asm("// shimmer.planes %0;" : "=r"(count));
        return count;
    }

    DEVICE bool reads_only_sums()
    {
        int only_sums = 0;
        asm("// shimmer.sums %0;" : "=r"(only_sums));
        return only_sums;
    }

    /* The operands are the network's outputs, and then its inputs. */
    DEVICE cell_word next(const row_signals &above, const row_signals &own,
                          const row_signals &below, const cell_word &word)
    {
        cell_word out;
        asm("// shimmer.rule %0 %1 %2 %3 %4 %5 %6 %7 %8 %9 %10 %11 %12 %13 %14 %15 %16 %17 %18 %19 "
            "%20 %21 %22 %23 %24 %25 %26 %27 %28 %29 %30 %31;"
            : "=r"(out.planes[0]), AGE_OPERANDS("=r", out.planes)
            : ROW_OPERANDS(above), ROW_OPERANDS(own), ROW_OPERANDS(below),
              AGE_OPERANDS("r", word.planes));
        return out;
    }

    DEVICE void advance(UNUSED const life_grid &grid, const row_pair &rows, cell_word &upper,
                        cell_word &lower)
    {
        upper = next(rows.above, rows.upper, rows.lower, upper);
        lower = next(rows.upper, rows.lower, rows.below, lower);
    }
};

/* life.cu asks for these by name. */
#define STRIPS_KERNEL(depth, sides)                                                    \
    extern "C" __global__ void __launch_bounds__(STRIP_THREADS, 2)                     \
        strips_##depth##_##sides(const life_step_pass pass, const strip_layout layout) \
    {                                                                                  \
        run_strip<compiled_rule, depth, sides>(pass, layout);                          \
    }

#define TILES_KERNEL(rows, edges, torus)                                 \
    extern "C" __global__ void __launch_bounds__(TILE_THREADS)           \
        tiles_##rows##_##edges(const life_step_pass pass, int across)    \
    {                                                                    \
        run_tiles<compiled_rule, tile_shape<rows>, torus>(pass, across); \
    }

STRIPS_KERNEL(4, EVEN)
STRIPS_KERNEL(4, SEAMED)
STRIPS_KERNEL(4, WALLED)
STRIPS_KERNEL(8, EVEN)
STRIPS_KERNEL(8, SEAMED)
STRIPS_KERNEL(8, WALLED)
TILES_KERNEL(3, dead, false)
TILES_KERNEL(3, torus, true)
TILES_KERNEL(6, dead, false)
TILES_KERNEL(6, torus, true)
TILES_KERNEL(12, dead, false)
TILES_KERNEL(12, torus, true)
