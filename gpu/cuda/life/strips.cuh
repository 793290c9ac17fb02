/* Life on a large board, several generations for each trip through memory.
 *
 * A thread streams down a strip 64 cells wide, two rows at a time. The generations form a pipeline
 * in registers: each stage remembers its last two rows, takes two more from the stage before, and
 * hands on the two in the middle, one generation later.
 *
 * The board is cut into bands, each with a ghost strip at both ends for what lies past the side.
 * The strips of all bands form one line, of which a warp takes any 32, so no width wastes threads.
 * Errors creep in at a cell a generation. So a strip reads DEPTH rows more at each end than
 * it writes, and neighbouring warps share a strip and write half of it each. */
#pragma once

#include "gpu/cuda/life/cell_order.cuh"
#include "gpu/cuda/life/rules.cuh"

enum {
    STRIP_WORDS = LIFE_ALIGN_WORDS,
    WARP_STRIPS = WARP - 1,
    STRIP_THREADS = 4 * WARP, /* in a block */
    ROWS_AHEAD = 4,           /* read early, which hides the wait for memory */
};

/* A board that is a whole number of strips wide spends no gate on its sides. Otherwise a torus
 * joins its sides in a seam, and a dead edge is a wall in the middle of a strip. */
enum sides { EVEN, SEAMED, WALLED };

struct strip_layout {
    int band_strips, band_rows;
};

struct strip_row {
    cell_word words[STRIP_WORDS];
};

struct stored_row {
    uint2 own[PLANES_MAX], seam[PLANES_MAX];
};

struct stage {
    row_signals above[STRIP_WORDS], upper[STRIP_WORDS];
    strip_row upper_row;
};

struct strip {
    int word;            /* the first in each row, wrapped */
    unsigned y, later_y; /* of the next rows to read and to prefetch, always wrapped */
    uint32_t on_board[STRIP_WORDS];
    uint32_t west_open, east_open; /* 0 at a dead edge, and otherwise 1 */
    uint32_t torus;

    int seam_word;  /* the first of two that hold 32 cells from the other side */
    int seam_start; /* within those */
    unsigned
        seam_drop[STRIP_WORDS]; /* the shift that takes them from a high word to each of ours */

    stored_row ahead[ROWS_AHEAD];
};

/* Hides where a value came from, or the compiler would spend gates to work it out again. */
DEVICE uint32_t opaque(uint32_t value)
{
    return __shfl_sync(WHOLE_WARP, value, (int)threadIdx.x);
}

/* The compiler puts off a read until shortly before its use, so this brings it into the cache. */
DEVICE void prefetch(UNUSED const uint32_t *address)
{
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(address)));
#endif
}

template <typename Rule, sides SIDES>
DEVICE stored_row read_row(const life_step_pass &pass, strip &strip)
{
    stored_row stored = {};
    visit_planes<Rule>([&](int plane) {
        const uint32_t *from = life_plane_from(&pass, plane);
        stored.own[plane] = __ldcg((const uint2 *)in_row(pass.grid, from + strip.word, strip.y));
        prefetch(in_row(pass.grid, from + strip.word, strip.later_y));
        if (SIDES == SEAMED) {
            const uint32_t *seam = in_row(pass.grid, from + strip.seam_word, strip.y);
            stored.seam[plane] = { seam[0], seam[1] };
        }
    });
    strip.y = wrap_once(pass.grid, strip.y + 1);
    strip.later_y = wrap_once(pass.grid, strip.later_y + 1);
    return stored;
}

template <typename Rule, sides SIDES>
DEVICE strip strip_start(const life_step_pass &pass, int word, int y)
{
    const life_grid &grid = pass.grid;
    strip strip = {};
    strip.word = wrap(word, grid.words);
    strip.y = (unsigned)wrap(y, grid.height);
    strip.later_y = (unsigned)wrap(y + ROWS_AHEAD, grid.height);
    strip.torus = opaque(grid.torus);
    strip.west_open = opaque(grid.torus || word != 0);
    strip.east_open = opaque(grid.torus || word + STRIP_WORDS != grid.words);

    int seam_x = word < 0 ? grid.width - 32 : 0;
    int seam_place = word < 0 ? 32 * (STRIP_WORDS - 1) : grid.width - 32 * word;
    strip.seam_word = (seam_x - 1) / 32;
    strip.seam_start = seam_x - 32 * strip.seam_word;
#pragma unroll
    for (int k = 0; k < STRIP_WORDS; k++) {
        strip.on_board[k] = opaque(column_mask(word + k, 0, grid.width));
        strip.seam_drop[k] = opaque((unsigned)(32 * (k + 1) - seam_place));
    }
#pragma unroll
    for (stored_row &stored : strip.ahead)
        stored = read_row<Rule, SIDES>(pass, strip);
    return strip;
}

/* Unlike C's shift, this gives 0 for any distance past 63. */
DEVICE uint32_t shift_down(uint64_t bits, UNUSED unsigned distance)
{
#ifdef __CUDA_ARCH__
    asm("shr.b64 %0, %0, %1;" : "+l"(bits) : "r"(distance));
#endif
    return (uint32_t)bits;
}

template <typename Rule, sides SIDES, typename Order>
DEVICE strip_row take_row(const life_step_pass &pass, strip &strip)
{
    stored_row stored = strip.ahead[0];
#pragma unroll
    for (int i = 1; i < ROWS_AHEAD; i++)
        strip.ahead[i - 1] = strip.ahead[i];
    strip.ahead[ROWS_AHEAD - 1] = read_row<Rule, SIDES>(pass, strip);

    strip_row row;
#pragma unroll
    for (int plane = 0; plane < PLANES_MAX; plane++) {
        uint2 own = Order::from_memory(stored.own[plane]), other = stored.seam[plane];
        uint64_t seam = (uint64_t)__funnelshift_rc(other.x, other.y, strip.seam_start) << 32;
#pragma unroll
        for (int k = 0; k < STRIP_WORDS; k++)
            row.words[k].planes[plane] =
                ((k ? own.y : own.x) & (SIDES == EVEN ? ~0U : strip.on_board[k])) |
                (SIDES == SEAMED ? shift_down(seam, strip.seam_drop[k]) : 0);
    }
    return row;
}

template <sides SIDES, typename Order>
DEVICE void find_signals(const strip &strip, const strip_row &row,
                         row_signals (&signals)[STRIP_WORDS])
{
    uint32_t first = row.words[0].planes[0], second = row.words[1].planes[0];
    uint32_t west = __shfl_up_sync(WHOLE_WARP, second, 1);
    uint32_t east = __shfl_down_sync(WHOLE_WARP, first, 1);
    if (SIDES == EVEN) { /* multiplying takes no gate */
        west *= strip.west_open;
        east *= strip.east_open;
    }
    if (Order::SPLIT) {
        signals[0] = signals_of(__funnelshift_l(west, second, 1), first, second);
        signals[1] = signals_of(first, second, __funnelshift_r(first, east, 1));
    } else {
        signals[0] = signals_between(west, first, second);
        signals[1] = signals_between(first, second, east);
    }
}

template <typename Rule, sides SIDES, typename Order>
DEVICE void feed(const life_grid &grid, const strip &strip, stage &stage, strip_row (&rows)[2])
{
    row_signals lower[STRIP_WORDS], below[STRIP_WORDS];
    find_signals<SIDES, Order>(strip, rows[0], lower);
    find_signals<SIDES, Order>(strip, rows[1], below);
    strip_row last = rows[1];
    rows[1] = rows[0];
    rows[0] = stage.upper_row;
    stage.upper_row = last;
#pragma unroll
    for (int k = 0; k < STRIP_WORDS; k++) {
        Rule::advance(grid, { stage.above[k], stage.upper[k], lower[k], below[k] },
                      rows[0].words[k], rows[1].words[k]);
        stage.above[k] = lower[k];
        stage.upper[k] = below[k];
#pragma unroll
        for (int i = 0; i < 2 && SIDES == WALLED; i++)
            rows[i].words[k].planes[0] &= strip.on_board[k];
    }
}

/* Takes in rows y and y + 1, and gives the two that are `depth` rows higher and `depth` generations
 * later. Only the steps near a strip's ends can meet a dead edge above or below. */
template <typename Rule, sides SIDES, typename Order, bool NEAR_END, int DEPTH>
DEVICE void step(const life_step_pass &pass, strip &strip, stage (&stages)[DEPTH], int y, int depth,
                 strip_row (&rows)[2])
{
    rows[0] = take_row<Rule, SIDES, Order>(pass, strip);
    rows[1] = take_row<Rule, SIDES, Order>(pass, strip);
#pragma unroll
    for (int age = 0; age < DEPTH; age++) {
        if (age >= depth)
            continue;
#pragma unroll
        for (int i = 0; i < 2 && NEAR_END && SIDES != SEAMED; i++) {
            uint32_t inside =
                (unsigned)(y + i - age) < (unsigned)pass.grid.height ? 1 : strip.torus;
            rows[i].words[0].planes[0] *= inside;
            rows[i].words[1].planes[0] *= inside;
        }
        feed<Rule, SIDES, Order>(pass.grid, strip, stages[age], rows);
    }
}

/* Where a strip writes. The first and the last of a warp write only their inner half. */
struct strip_output {
    int word;
    bool left_half, right_half;
};

template <typename Rule, sides SIDES, typename Order>
DEVICE void write_row(const life_step_pass &pass, const strip &strip, const strip_output &output,
                      int y, const strip_row &row)
{
    visit_planes<Rule>([&](int plane) {
        uint32_t *to = in_row(pass.grid, life_plane_to(&pass, plane) + output.word, (unsigned)y);
        uint2 cells = { row.words[0].planes[plane], row.words[1].planes[plane] };
        if (SIDES == SEAMED)
            cells = { cells.x & strip.on_board[0], cells.y & strip.on_board[1] };
        Order::store(to, cells, output.left_half, output.right_half);
    });
}

/* Newer cards can start a kernel while the one before it ends, if it then waits here. */
DEVICE void wait_for_previous_round(void)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

/* The body of a kernel, which does one round of DEPTH generations. */
template <typename Rule, int DEPTH, sides SIDES, typename Order = plain_order>
DEVICE void run_strip(const life_step_pass &pass, strip_layout layout)
{
    static_assert(SIDES == EVEN || !Order::SPLIT, "the masks and the seam are in plain order");
    const life_grid &grid = pass.grid;
    int place = (int)(threadIdx.x % WARP),
        warp = (int)(blockIdx.x * (STRIP_THREADS / WARP) + threadIdx.x / WARP);
    int index = warp * WARP_STRIPS + place;
    int word = (index % layout.band_strips - 1) * STRIP_WORDS,
        first_row = index / layout.band_strips * layout.band_rows;
    int top = pass.top + MIN(first_row, pass.rows - layout.band_rows); /* the last band overlaps */
    bool inner = word >= 0 && word < grid.words && first_row < pass.rows;
    const strip_output output = { word, inner && place > 0, inner && place < WARP - 1 };

    wait_for_previous_round();
    strip strip = strip_start<Rule, SIDES>(pass, word, top - DEPTH);
    stage stages[DEPTH] = {};
    strip_row rows[2];
    int y = top; /* of the next row to write */
    auto write = [&] {
        write_row<Rule, SIDES, Order>(pass, strip, output, y++, rows[0]);
        write_row<Rule, SIDES, Order>(pass, strip, output, y++, rows[1]);
    };

#pragma unroll 1
    for (int filled = 0; filled < DEPTH; filled++)
        step<Rule, SIDES, Order, true>(pass, strip, stages, top - DEPTH + 2 * filled, filled + 1,
                                       rows);
    int left = layout.band_rows;
    /* Two steps bring each value back to its register, where one would need a copy of each. */
#pragma unroll 1
    for (int least = grid.torus ? 4 : DEPTH + 4; left >= least; left -= 4) {
#pragma unroll
        for (int i = 0; i < 2; i++) {
            step<Rule, SIDES, Order, false>(pass, strip, stages, y + DEPTH, DEPTH, rows);
            write();
        }
    }
#pragma unroll 1
    for (; left > 0; left -= 2) {
        step<Rule, SIDES, Order, true>(pass, strip, stages, y + DEPTH, DEPTH, rows);
        write();
    }
}
