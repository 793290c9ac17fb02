/* Life on a board too small to keep the card busy in strips, and the generations that strips
 * leave over on any board.
 *
 * A warp holds a tile 128 cells wide in its registers, a few rows to a thread, and runs it for as
 * many generations as its halo is deep. Then the tiles swap halos through memory. A launch takes
 * longer than such a round, so one launch does many, with a barrier between them. */
#pragma once

#include <cooperative_groups.h>

#include "gpu/cuda/life/rules.cuh"

enum {
    WORDS = 4,
    TILE_WARPS = 4, /* side by side in a block */
    TILE_THREADS = TILE_WARPS * WARP,
    COLUMNS = 16, /* words across a block's tiles and their halo, at most */
    COLUMN_THREADS = TILE_THREADS / COLUMNS,
};

template <int THREAD_ROWS> struct tile_shape {
    static constexpr int ROWS = THREAD_ROWS, HALO = ROWS <= 3 ? 32 : 16; /* cells on each side */
    static constexpr int TILE_WORDS = WORDS - HALO / 16;
    static constexpr int BLOCK_WORDS = TILE_WARPS * TILE_WORDS, BLOCK_ROWS = WARP * ROWS - 2 * HALO;
};

/* Memory is fastest with threads side by side, but a tile has them one above another. So cells pass
 * through shared memory, indexed by the thread that computes them. The padding avoids bank
 * conflicts. */
template <int ROWS> struct shared_rows {
    uint32_t cells[ROWS][COLUMNS];
    uint32_t padding;
};

/* Calls visit(cells, y) for this thread's part of the shared rows, the first of which is `top`. */
template <int ROWS, typename Visit>
DEVICE void visit_column(shared_rows<ROWS> *shared, int top, Visit visit)
{
#pragma unroll
    for (int turn = 0; turn < WARP / COLUMN_THREADS; turn++) {
        int owner = (int)threadIdx.x / COLUMNS + turn * COLUMN_THREADS;
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            visit(shared[owner].cells[i][threadIdx.x % COLUMNS],
                  (unsigned)(top + owner * ROWS + i));
    }
}

/* Loads bypass the multiprocessor's cache, which may hold an earlier round. */
template <typename Shape, bool TORUS>
DEVICE void load(const life_grid &grid, const uint32_t *from, shared_rows<Shape::ROWS> *shared,
                 int word, int top)
{
    int last = (grid.width - 1) / 32;
    if (!TORUS) {
        unsigned height = word >= 0 && word <= last ? (unsigned)grid.height : 0;
        visit_column(shared, top, [&](uint32_t &cells, unsigned y) {
            cells = y < height ? __ldcg(in_row(grid, from + word, y)) : 0;
        });
    } else if (grid.width < 64 || grid.height < WARP * Shape::ROWS) {
#pragma unroll 1
        for (int y = (int)threadIdx.x / COLUMNS; y < WARP * Shape::ROWS; y += COLUMN_THREADS)
            shared[y / Shape::ROWS].cells[y % Shape::ROWS][threadIdx.x % COLUMNS] =
                life_gather(from + (size_t)wrap(top + y, grid.height) * (size_t)grid.words,
                            grid.width, wrap(32 * word, grid.width));
    } else {
        /* Within a halo's reach of the board, 32 cells lie in no more than two words. */
        int x = wrap(32 * word, grid.width), run = MIN(32 - x % 32, grid.width - x);
        int first = x / 32, second = first < last ? first + 1 : 0;
        auto read = [&](int source, unsigned y) {
            return __ldcg(in_row(grid, from + source, wrap_once(grid, y)));
        };
        if (grid.width % 32 == 0)
            visit_column(shared, wrap(top, grid.height),
                         [&](uint32_t &cells, unsigned y) { cells = read(first, y); });
        else
            visit_column(shared, wrap(top, grid.height), [&](uint32_t &cells, unsigned y) {
                cells = read(first, y) >> x % 32 | __funnelshift_lc(0, read(second, y), run);
            });
    }
}

template <typename Shape>
DEVICE void store(const life_step_pass &pass, uint32_t *to, shared_rows<Shape::ROWS> *shared,
                  int word, int top)
{
    const life_grid &grid = pass.grid;
    uint32_t on_board = column_mask(word, 0, grid.width);
    if (!on_board || threadIdx.x % COLUMNS - 1 >= Shape::BLOCK_WORDS)
        return;
    int first_row = top + Shape::HALO;
    unsigned rows = (unsigned)MIN(Shape::BLOCK_ROWS, pass.top + pass.rows - first_row);
    uint32_t *column = in_row(grid, to + word, (unsigned)first_row);
    visit_column(shared, -Shape::HALO, [&](const uint32_t &cells, unsigned y) {
        if (y < rows)
            *in_row(grid, column, y) = cells & on_board;
    });
}

DEVICE void find_signals(const uint32_t (&cells)[WORDS], row_signals (&signals)[WORDS])
{
#pragma unroll
    for (int k = 0; k < WORDS; k++)
        signals[k] =
            signals_between(k > 0 ? cells[k - 1] : 0, cells[k], k < WORDS - 1 ? cells[k + 1] : 0);
}

/* Takes the signals of a row from the thread above or below, as `shuffle` does a word. */
template <typename Rule, typename Shuffle>
DEVICE void take_signals(const row_signals (&given)[WORDS], row_signals (&taken)[WORDS],
                         Shuffle shuffle)
{
    uint32_t cells[WORDS] = {};
#pragma unroll
    for (int k = 0; k < WORDS; k++) {
        if (Rule::reads_only_sums())
            taken[k].sum = { shuffle(given[k].sum.ones), shuffle(given[k].sum.twos) };
        else
            cells[k] = shuffle(given[k].cells);
    }
    if (!Rule::reads_only_sums())
        find_signals(cells, taken);
}

template <typename Rule, int ROWS>
DEVICE void generation(const life_grid &grid, cell_word (&tile)[ROWS][WORDS])
{
    row_signals signals[1 + ROWS + 2][WORDS] = {};
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        find_signals({ tile[i][0].planes[0], tile[i][1].planes[0], tile[i][2].planes[0],
                       tile[i][3].planes[0] },
                     signals[1 + i]);
    take_signals<Rule>(signals[ROWS], signals[0],
                       [](uint32_t word) { return __shfl_up_sync(WHOLE_WARP, word, 1); });
    take_signals<Rule>(signals[1], signals[ROWS + 1],
                       [](uint32_t word) { return __shfl_down_sync(WHOLE_WARP, word, 1); });
#pragma unroll
    for (int i = 0; i < ROWS; i += 2) {
#pragma unroll
        for (int k = 0; k < WORDS; k++) {
            cell_word unused = {}; /* the partner of an odd row */
            Rule::advance(
                grid, { signals[i][k], signals[i + 1][k], signals[i + 2][k], signals[i + 3][k] },
                tile[i][k], i + 1 < ROWS ? tile[MIN(i + 1, ROWS - 1)][k] : unused);
        }
    }
}

/* Runs a thread's cells for a round. Its first cell is at (x, y) on the board. */
template <typename Rule, bool TORUS, int ROWS>
DEVICE void run_tile(const life_step_pass &pass, cell_word (&tile)[ROWS][WORDS], int x, int y)
{
    const life_grid &grid = pass.grid;
    uint32_t on_board[WORDS];
#pragma unroll
    for (int k = 0; k < WORDS; k++)
        on_board[k] = column_mask(k, -x, grid.width - x);
#pragma unroll 2
    for (int age = 0; age < pass.depth; age++) {
        generation<Rule>(grid, tile);
#pragma unroll
        for (int i = 0; i < ROWS && !TORUS; i++) {
            uint32_t inside = (unsigned)(y + i) < (unsigned)grid.height ? ~0U : 0;
#pragma unroll
            for (int k = 0; k < WORDS; k++)
                tile[i][k].planes[0] =
                    gate<GATE_A & GATE_B & GATE_C>(tile[i][k].planes[0], on_board[k], inside);
        }
    }
}

/* The body of a kernel, whose blocks lie `across` to a row. */
template <typename Rule, typename Shape, bool TORUS>
DEVICE void run_tiles(life_step_pass pass, int across)
{
    constexpr int ROWS = Shape::ROWS, SKIPPED = 32 - Shape::HALO;
    __shared__ shared_rows<ROWS> shared[WARP];
    int word = (int)blockIdx.x % across * Shape::BLOCK_WORDS - 1; /* in the first shared column */
    int top = pass.top + (int)blockIdx.x / across * Shape::BLOCK_ROWS - Shape::HALO;
    int place = (int)(threadIdx.x % WARP), column = (int)(threadIdx.x / WARP) * Shape::TILE_WORDS;
    int own_word = word + (int)(threadIdx.x % COLUMNS);
    auto &own = shared[place].cells;
    cell_word tile[ROWS][WORDS] = {};

    auto take_plane = [&](int plane) {
        load<Shape, TORUS>(pass.grid, life_plane_from(&pass, plane), shared, own_word, top);
        __syncthreads();
#pragma unroll
        for (int i = 0; i < ROWS * WORDS; i++) {
            const uint32_t *pair = &own[i / WORDS][column + i % WORDS];
            tile[i / WORDS][i % WORDS].planes[plane] = __funnelshift_r(pair[0], pair[1], SKIPPED);
        }
        __syncthreads();
    };
    auto give_plane = [&](int plane) {
        if (plane > 0)
            __syncthreads();
#pragma unroll
        for (int i = 0; i < ROWS; i++)
#pragma unroll
            for (int k = 0; k < Shape::TILE_WORDS; k++)
                own[i][column + k + 1] = __funnelshift_l(tile[i][k].planes[plane],
                                                         tile[i][k + 1].planes[plane], SKIPPED);
        __syncthreads();
        store<Shape>(pass, life_plane_to(&pass, plane), shared, own_word, top);
    };
    for (int round = 0; round < pass.rounds; round++, life_swap_planes(&pass)) {
        if (round > 0)
            cooperative_groups::this_grid().sync();
        visit_planes<Rule>(take_plane);
        run_tile<Rule, TORUS>(pass, tile, 32 * (word + column) + SKIPPED, top + place * ROWS);
        visit_planes<Rule>(give_plane);
    }
}
