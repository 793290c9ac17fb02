/* Life on the GPU: choosing and starting the kernel that steps a board, and counting cells. */
#include <stdio.h>

#include "gpu/cuda/life/program.h"
#include "gpu/cuda/life/strips.cuh"
#include "gpu/cuda/life/tiles.cuh"

enum {
    /* Below this many cells for each multiprocessor, bands are so short that tiles are faster. */
    STRIPS_FROM_CELLS = 600000,
    CONWAY_STRIP_DEPTH = 16,
    STRIP_DEPTH = 8,
    SHALLOW_STRIP_DEPTH = 4, /* for rules that need many registers or many gates */
    BAND_ROWS_MAX = 384,     /* keeps a block short, since frames can start only between blocks */
};

/* Lets a kernel start before the one ahead of it has ended, if it was built to wait for that. */
static cudaError_t launch_early(const void *kernel, launch_shape shape, void **arguments,
                                cudaStream_t stream)
{
#if CUDART_VERSION >= 11080
    cudaFuncAttributes built;
    if (cudaFuncGetAttributes(&built, kernel) == cudaSuccess && built.ptxVersion >= 90) {
        cudaLaunchAttribute early = {};
        early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
        early.val.programmaticStreamSerializationAllowed = 1;
        cudaLaunchConfig_t config = { shape.blocks, shape.threads, 0, stream, &early, 1 };
        return cudaLaunchKernelExC(&config, kernel, arguments);
    }
#endif
    return cudaLaunchKernel(kernel, shape.blocks, shape.threads, arguments, 0, stream);
}

/* Strips */

static bool suits_strips(const cuda_backend *cuda, const life_grid &grid)
{
    return grid.width >= LIFE_ALIGN_FROM && grid.height > 1 &&
           (int64_t)grid.width * grid.height >= (int64_t)STRIPS_FROM_CELLS * cuda->multiprocessors;
}

static sides sides_of(const life_grid &grid)
{
    return grid.width == 32 * grid.words ? EVEN : grid.torus ? SEAMED : WALLED;
}

static int strip_depth(const life_grid &grid)
{
    return grid.conway ? CONWAY_STRIP_DEPTH : STRIP_DEPTH;
}

template <typename Rule, int DEPTH, sides SIDES, typename Order = plain_order>
static __global__ void __launch_bounds__(STRIP_THREADS, 2)
    step_strips(const life_step_pass pass, const strip_layout layout)
{
    run_strip<Rule, DEPTH, SIDES, Order>(pass, layout);
}

typedef void (*strips_kernel)(life_step_pass, strip_layout);

template <bool FIRST, bool LAST> static constexpr strips_kernel split_kernel() noexcept
{
    return step_strips<conway_rule, CONWAY_STRIP_DEPTH, EVEN, split_order<FIRST, LAST>>;
}

/* The kernel for one round of a pass that has no program. */
static const void *built_in_strips(const life_step_pass &pass, int round)
{
    static const strips_kernel life_like[] = { step_strips<life_like_rule, STRIP_DEPTH, EVEN>,
                                               step_strips<life_like_rule, STRIP_DEPTH, SEAMED>,
                                               step_strips<life_like_rule, STRIP_DEPTH, WALLED> };
    static const strips_kernel split[2][2] = {
        { split_kernel<false, false>(), split_kernel<false, true>() },
        { split_kernel<true, false>(), split_kernel<true, true>() },
    };
    const strips_kernel conway[] = { split[round == 0][round == pass.rounds - 1],
                                     step_strips<conway_rule, CONWAY_STRIP_DEPTH, SEAMED>,
                                     step_strips<conway_rule, CONWAY_STRIP_DEPTH, WALLED> };
    return (const void *)(pass.grid.conway ? conway : life_like)[sides_of(pass.grid)];
}

/* Bands are as tall as can be while their blocks fill the card a whole number of times. */
static void launch_strips(struct queue *queue, life_step_pass pass)
{
    const life_grid &grid = pass.grid;
    int resident = 0;
    if (pass.program)
        resident = cuda_program(pass.program)->kernel.resident;
    else
        cuda_check(queue,
                   cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                       &resident, built_in_strips(pass, 0), STRIP_THREADS, 0),
                   "starting a kernel");
    if (pass.rows == 1) { /* a strip writes rows in pairs, and a row written twice does no harm */
        pass.top = MAX(pass.top - 1, 0);
        pass.rows = 2;
    }

    int block_strips = STRIP_THREADS / WARP * WARP_STRIPS,
        band_strips = grid.words / STRIP_WORDS + 2;
    int wave_strips = cuda_queue(queue)->cuda->multiprocessors * resident * block_strips;
    int waves = DIVIDE_UP(DIVIDE_UP(pass.rows, BAND_ROWS_MAX) * band_strips, wave_strips);
    int band_rows = ROUND_UP(DIVIDE_UP(pass.rows, waves * wave_strips / band_strips), 2);
    strip_layout layout = { band_strips, MIN(band_rows, pass.rows / 2 * 2) };
    int blocks = DIVIDE_UP(DIVIDE_UP(pass.rows, layout.band_rows) * band_strips, block_strips);

    void *arguments[] = { &pass, &layout };
    launch_shape shape = { (unsigned)blocks, STRIP_THREADS, false };
    for (int round = 0; round < pass.rounds; round++, life_swap_planes(&pass)) {
        if (pass.program)
            jit_launch(queue, &cuda_program(pass.program)->kernel, shape, arguments);
        else
            cuda_check(queue,
                       launch_early(built_in_strips(pass, round), shape, arguments,
                                    cuda_queue(queue)->stream),
                       "starting a kernel");
    }
}

/* Tiles */

template <typename Rule, typename Shape, bool TORUS>
static __global__ void __launch_bounds__(TILE_THREADS) step_tiles(life_step_pass pass, int across)
{
    run_tiles<Rule, Shape, TORUS>(pass, across);
}

struct tiling {
    int thread_rows, depth, block_words, block_rows;
    void (*kernels[2][2])(life_step_pass, int); /* by whether it is B3/S23, then whether a torus */
};

template <typename Shape> static constexpr tiling tiling_of() noexcept
{
    return { Shape::ROWS,
             Shape::HALO,
             Shape::BLOCK_WORDS,
             Shape::BLOCK_ROWS,
             { { step_tiles<life_like_rule, Shape, false>,
                 step_tiles<life_like_rule, Shape, true> },
               { step_tiles<conway_rule, Shape, false>, step_tiles<conway_rule, Shape, true> } } };
}

static const tiling tilings[] = {
    tiling_of<tile_shape<3>>(),
    tiling_of<tile_shape<6>>(),
    tiling_of<tile_shape<12>>(),
};

enum { LARGEST_TILING = COUNT_OF(tilings) - 1 };

static int blocks_across(const tiling &tiling, const life_grid &grid)
{
    return DIVIDE_UP(grid.width, 32 * tiling.block_words);
}

static int blocks_in(const tiling &tiling, const life_grid &grid, int rows)
{
    return blocks_across(tiling, grid) * DIVIDE_UP(rows, tiling.block_rows);
}

/* The smallest tiles that leave no multiprocessor more than one block, or else `largest`. */
static int choose_tiling(const cuda_backend *cuda, const life_grid &grid, int largest)
{
    int index = 0;
    while (index < largest && blocks_in(tilings[index], grid, grid.height) > cuda->multiprocessors)
        index++;
    return index;
}

static void launch_tiles(struct queue *queue, life_step_pass pass, const tiling &tiling)
{
    const cuda_backend *cuda = cuda_queue(queue)->cuda;
    const void *built_in = (const void *)tiling.kernels[pass.grid.conway][pass.grid.torus];
    int across = blocks_across(tiling, pass.grid), blocks = blocks_in(tiling, pass.grid, pass.rows);

    /* Blocks that wait for each other must all be running, and must leave room for frames. */
    int rounds = pass.rounds;
    bool together = rounds > 1 && cuda->has_barrier && blocks <= cuda->multiprocessors;
    pass.rounds = together ? rounds : 1;
    void *arguments[] = { &pass, &across };
    launch_shape shape = { (unsigned)blocks, TILE_THREADS, together };
    cudaStream_t stream = cuda_queue(queue)->stream;
    for (int done = 0; done < rounds; done += pass.rounds, life_swap_planes(&pass)) {
        if (pass.program)
            jit_launch(queue, &cuda_program(pass.program)->kernel, shape, arguments);
        else
            cuda_check(queue,
                       together ? cudaLaunchCooperativeKernel(built_in, shape.blocks, shape.threads,
                                                              arguments, 0, stream)
                                : cudaLaunchKernel(built_in, shape.blocks, shape.threads, arguments,
                                                   0, stream),
                       "starting a kernel");
    }
}

/* Choosing between them */

int cuda_life_depth(struct queue *queue, const life_grid *grid)
{
    const cuda_backend *cuda = cuda_queue(queue)->cuda;
    if (suits_strips(cuda, *grid))
        return strip_depth(*grid);
    return tilings[choose_tiling(cuda, *grid, LARGEST_TILING)].depth;
}

/* Each plane, and each signal that a mapped rule reads, takes registers from the same few. */
struct life_entry life_entry_for(const cuda_backend *cuda, const life_grid *grid,
                                 const life_rule *rule)
{
    static const char *const side_names[] = { "EVEN", "SEAMED", "WALLED" };
    life_entry entry = {};
    if (suits_strips(cuda, *grid)) {
        entry.depth = rule->mapped || rule->dying_states > 3 ? SHALLOW_STRIP_DEPTH : STRIP_DEPTH;
        entry.threads = STRIP_THREADS;
        entry.tiling = NO_TILING;
        snprintf(entry.name, sizeof entry.name, "strips_%d_%s", entry.depth,
                 side_names[sides_of(*grid)]);
        return entry;
    }
    int largest = rule->dying_states > 15 ? 0 : rule->mapped || rule->dying_states ? 1 : 2;
    entry.tiling = choose_tiling(cuda, *grid, largest);
    entry.depth = tilings[entry.tiling].depth;
    entry.threads = TILE_THREADS;
    snprintf(entry.name, sizeof entry.name, "tiles_%d_%s", tilings[entry.tiling].thread_rows,
             grid->torus ? "torus" : "dead");
    return entry;
}

void cuda_life_step(struct queue *queue, const life_step_pass *pass)
{
    const cuda_backend *cuda = cuda_queue(queue)->cuda;
    int tiling = NO_TILING;
    if (pass->program)
        tiling = cuda_program(pass->program)->entry.tiling;
    else if (pass->depth != strip_depth(pass->grid) || !suits_strips(cuda, pass->grid))
        tiling = choose_tiling(cuda, pass->grid, LARGEST_TILING);

    if (tiling == NO_TILING)
        launch_strips(queue, *pass);
    else
        launch_tiles(queue, *pass, tilings[tiling]);
}

/* Counting */

static __global__ void count(const life_count_pass pass, device_sum *sum)
{
    uint64_t cells = 0;
    for (size_t i = thread_index(); i < pass.count; i += (size_t)gridDim.x * BLOCK_THREADS)
        cells += (uint64_t)__popc(counted_cells(&pass, pass.first + i));
    sum_add(sum, cells);
}

void cuda_life_count(struct queue *queue, const life_count_pass *pass)
{
    const size_t thread_words = 16;
    launch(queue, count, DIVIDE_UP(pass->count, thread_words), *pass, cuda_queue(queue)->sum);
}
