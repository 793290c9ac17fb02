/* Life on the GPU, several generations for each trip through memory.
 *
 * A warp streams down a strip of the board, a word to a thread. The generations form a pipeline in
 * registers: each stage remembers its last two rows, takes a new one from the stage before, and
 * hands on the row above it, one generation older. Errors creep in from the strip's borders at a
 * cell a generation, so the outer two threads and DEPTH rows at each end are only a halo. A torus
 * is read as the endless tiling of itself, which makes every width and height alike. */
#include "gpu/cuda/kernel.cuh"

enum {
    STRIP_WORDS = WARP - 2,
    STRIP_ROWS_MIN = 8,
    STRIP_ROWS_MAX = 256, /* keeps a block short, since frames can only cut in between blocks */
    WARPS_PER_MULTIPROCESSOR = 32,
};

struct stage {
    uint32_t cells;
    bit_sum above, own;
};

/* Reads one word of each row in turn. */
struct column {
    int y;
    int x;      /* of the word's first cell, on the board */
    bool whole; /* the cells are one word of the board, or none of it */
    uint32_t on_board;
};

template <bool TORUS>
static __device__ __forceinline__ uint32_t read_next(const life_pass &pass, column &column)
{
    const life_grid &grid = pass.grid;
    int y = column.y++;
    if (TORUS && column.y == grid.height)
        column.y = 0;
    if (!TORUS && (!column.on_board || y < 0 || y >= grid.height))
        return 0;
    const uint32_t *row = pass.from + (size_t)y * (size_t)grid.words;
    return !TORUS || column.whole ? __ldg(&row[(unsigned)column.x / 32])
                                  : life_gather(row, grid.width, column.x);
}

template <bool CONWAY>
static __device__ __forceinline__ uint32_t feed(const life_grid &grid, stage &stage, uint32_t cells)
{
    bit_sum below = life_row_sum(__shfl_up_sync(WHOLE_WARP, cells, 1), cells,
                                 __shfl_down_sync(WHOLE_WARP, cells, 1));
    uint32_t next = life_next(&grid, CONWAY, stage.cells, stage.above, stage.own, below);
    stage = { cells, stage.own, below };
    return next;
}

template <int DEPTH, bool CONWAY, bool TORUS>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    step(const life_pass pass, int strips_across, int strip_rows)
{
    const life_grid &grid = pass.grid;
    int strip = (int)(thread_index() / WARP), place = (int)(threadIdx.x % WARP);
    int word = strip % strips_across * STRIP_WORDS + place - 1;
    int top = pass.top + strip / strips_across * strip_rows;
    int bottom = MIN(top + strip_rows, pass.top + pass.rows);
    if (top >= bottom)
        return;

    column column;
    column.y = TORUS ? wrap(top - DEPTH, grid.height) : top - DEPTH;
    column.x = TORUS ? wrap(32 * word, grid.width) : 32 * word;
    if (TORUS && word > grid.words) /* too far out to matter, so spare it the slow read */
        column.x = 0;
    column.whole = column.x % 32 == 0 && column.x + 32 <= grid.width;
    column.on_board = column_mask(word, 0, grid.width);
    bool writes = column.on_board && place > 0 && place < WARP - 1;

    stage stages[DEPTH] = {};
    uint32_t ahead = read_next<TORUS>(pass, column);
#pragma unroll 3
    for (int y = top - DEPTH; y < bottom + DEPTH; y++) {
        uint32_t cells = ahead;
        ahead = read_next<TORUS>(pass, column);
#pragma unroll
        for (int i = 0; i < DEPTH; i++) {
            cells = feed<CONWAY>(grid, stages[i], cells);
            if (!TORUS)
                cells &= (unsigned)(y - i - 1) < (unsigned)grid.height ? column.on_board : 0;
        }
        if (writes && y - DEPTH >= top)
            pass.to[(size_t)(y - DEPTH) * (size_t)grid.words + (size_t)word] =
                cells & column.on_board;
    }
}

template <int DEPTH> static void launch_step(struct lane *lane, const life_pass *pass)
{
    const life_grid *grid = &pass->grid;
    int across = DIVIDE_UP(grid->words, STRIP_WORDS);
    int warps = cuda_lane(lane)->cuda->multiprocessors * WARPS_PER_MULTIPROCESSOR;
    int rows = DIVIDE_UP(pass->rows, MAX(warps / across, 1));
    rows = CLAMP(rows, STRIP_ROWS_MIN, STRIP_ROWS_MAX);

    auto conway = grid->torus ? step<DEPTH, true, true> : step<DEPTH, true, false>;
    auto other = grid->torus ? step<DEPTH, false, true> : step<DEPTH, false, false>;
    size_t strips = (size_t)across * (size_t)DIVIDE_UP(pass->rows, rows);
    launch(lane, grid->conway ? conway : other, strips * WARP, *pass, across, rows);
}

void cuda_life_step(struct lane *lane, const life_pass *pass)
{
    if (pass->depth == CUDA_LIFE_DEPTH)
        launch_step<CUDA_LIFE_DEPTH>(lane, pass);
    else
        launch_step<1>(lane, pass);
}

static __global__ void sow(const sow_pass pass)
{
    unsigned across = (unsigned)pass.word_count;
    int word = (int)(thread_index() % across), row = (int)(thread_index() / across);
    if (row < pass.region.height)
        sow_word(&pass, pass.first_word + word, pass.region.y + row);
}

void cuda_life_sow(struct lane *lane, const sow_pass *pass)
{
    launch(lane, sow, (size_t)pass->word_count * (size_t)pass->region.height, *pass);
}

static __global__ void count_bits(const uint32_t *words, size_t count, tally *tally)
{
    uint64_t bits = 0;
    for (size_t i = thread_index(); i < count; i += (size_t)gridDim.x * BLOCK_THREADS)
        bits += (uint64_t)__popc(words[i]);
    tally_add(tally, bits);
}

uint64_t cuda_count_bits(struct lane *lane, const uint32_t *words, size_t count)
{
    const size_t thread_words = 16;
    launch(lane, count_bits, DIVIDE_UP(count, thread_words), words, count, cuda_lane(lane)->tally);
    return (uint64_t)cuda_take_tally(lane);
}
