/* Steps a board by a rule tree, a word of cells at a time.
 *
 * Most of such a board is usually at rest. A word that changes therefore wakes itself and the words
 * that see the change, and only those are stepped in the next generation. For any other word, the
 * planes that are being written already hold the right cells, from two generations before. */
#pragma once

#include "gpu/kernels/life_cells.h"
#include "gpu/kernels/life_edges.h"
#include "gpu/life/life_rule.h"

/* The grid has a cell for each word that holds cells, in the rows from `top` on. */
struct life_tree_pass {
    struct life_planes from, to;
    struct life_edges edges;
    int width, height, words; /* as in struct life_grid */
    int top;
    struct life_tree tree; /* with its nodes in the back end's memory, and each place as the index
                            * in union tree_rows that it has for a word's first cell */

    /* A byte for each word that holds cells. The pass clears the first, and sets the second. */
    uint8_t *awake, *woken;
    bool all_awake;
    bool border_awake; /* a change wakes words across the seams of a plain torus only */
};

/* Three rows of states. Each has a word's 32 cells from TREE_MARGIN on, and one more on each side.
 */
enum { TREE_MARGIN = 8, TREE_ROW = 32 + 2 * TREE_MARGIN };

union tree_rows {
    uint32_t quads[3 * TREE_ROW / 4];
    uint8_t states[3 * TREE_ROW];
};

PORTABLE_ONCE uint8_t tree_state_at(const struct life_tree_pass *pass, int x, int y)
{
    if (!life_edges_locate(&pass->edges, pass->width, pass->height, &x, &y))
        return 0;
    return (uint8_t)life_state_at(&pass->from, (size_t)y * (size_t)pass->words + (size_t)(x / 32),
                                  x % 32);
}

/* Moves four bits of a word to the lowest bits of four bytes. */
PORTABLE uint32_t spread_quad(uint32_t bits, int quad)
{
    return (bits >> 4 * quad & 15) * 0x00204081 & 0x01010101;
}

PORTABLE void tree_unpack_word(const struct life_planes *board, size_t index, uint32_t *quads)
{
    uint32_t sums[8] = { 0 }, occupied = board->alive[index];
    for (int digit = 0; digit < board->digits; digit++) {
        uint32_t bits = *age_digit(board, digit, index);
        occupied |= bits;
        VECTORISE
        for (int quad = 0; quad < 8; quad++)
            sums[quad] += spread_quad(bits, quad) << digit;
    }
    VECTORISE
    for (int quad = 0; quad < 8; quad++)
        quads[quad] = sums[quad] + spread_quad(occupied, quad);
}

/* Reads `count` cells of a word, and all their neighbours, into rows that start as zeros. */
PORTABLE void tree_read_rows(const struct life_tree_pass *pass, int word, int middle, int count,
                             union tree_rows *rows)
{
    for (int row = 0; row < 3; row++) {
        int y = middle + row - 1, first = row * TREE_ROW + TREE_MARGIN;
        uint8_t *states = &rows->states[first];
        if (y < 0 || y == pass->height) {
            for (int x = -1; x <= count; x++)
                states[x] = tree_state_at(pass, 32 * word + x, y);
            continue;
        }
        size_t index = (size_t)y * (size_t)pass->words + (size_t)word;
        tree_unpack_word(&pass->from, index, &rows->quads[first / 4]);
        states[-1] = word > 0 ? (uint8_t)life_state_at(&pass->from, index - 1, 31)
                              : tree_state_at(pass, -1, y);
        states[count] = 32 * word + count < pass->width
                            ? (uint8_t)life_state_at(&pass->from, index + 1, 0)
                            : tree_state_at(pass, pass->width, y);
    }
}

/* A group of cells takes each level together, so that their look-ups overlap. */
PORTABLE void tree_walk(const struct life_tree *tree, const union tree_rows *rows,
                        uint32_t next[32])
{
    enum { GROUP = 8 };
    uint32_t occupied = 0;
    for (size_t quad = 0; quad < COUNT_OF(rows->quads); quad++)
        occupied |= rows->quads[quad];
    const uint32_t *nodes = tree->nodes;
    int depth = occupied ? tree->depth : 0;
    for (int first = 0; first < 32; first += GROUP) {
        size_t at[GROUP];
        UNROLL
        for (int x = 0; x < GROUP; x++)
            at[x] = occupied ? tree->root : tree->after_empty;
        for (int level = 0; level < depth; level++) {
            const uint8_t *states = &rows->states[tree->places[level] + first];
            UNROLL
            for (int x = 0; x < GROUP; x++)
                at[x] = nodes[at[x] + states[x]];
        }
        UNROLL
        for (int x = 0; x < GROUP; x++)
            next[first + x] = (uint32_t)at[x];
    }
}

/* Writes the cells in `mask`, and returns those that have changed. */
PORTABLE uint32_t tree_write_word(const struct life_tree_pass *pass, size_t index, uint32_t mask,
                                  uint32_t states[32])
{
    VECTORISE
    for (int x = 0; x < 32; x++) /* to a bit for each plane */
        states[x] = states[x] > 1 ? 2 * (states[x] - 1) : states[x];
    uint32_t changed = 0;
    for (int plane = 0; plane <= pass->from.digits; plane++) {
        uint32_t bits = 0;
        for (int x = 0; x < 32; x++)
            bits |= (states[x] >> plane & 1) << x;
        bits &= mask;
        changed |= bits ^ *life_plane_word(&pass->from, plane, index);
        *life_plane_word(&pass->to, plane, index) = bits;
    }
    return changed;
}

PORTABLE void tree_wake(const struct life_tree_pass *pass, int word, int y, bool west, bool east)
{
    int words = DIVIDE_UP(pass->width, 32);
    for (int row = y - 1; row <= y + 1; row++) {
        int wrapped = row < 0 ? pass->height - 1 : row < pass->height ? row : 0;
        uint8_t *woken = &pass->woken[(size_t)wrapped * (size_t)words];
        SHARED_STORE(&woken[word], 1);
        if (west)
            SHARED_STORE(&woken[word > 0 ? word - 1 : words - 1], 1);
        if (east)
            SHARED_STORE(&woken[word + 1 < words ? word + 1 : 0], 1);
    }
}

PORTABLE_ONCE void tree_step_word(const struct life_tree_pass *pass, int word, int y)
{
    int count = MIN(pass->width - 32 * word, 32);
    union tree_rows rows = { { 0 } };
    uint32_t states[32];
    tree_read_rows(pass, word, y, count, &rows);
    tree_walk(&pass->tree, &rows, states);
    uint32_t changed = tree_write_word(pass, (size_t)y * (size_t)pass->words + (size_t)word,
                                       column_mask(0, 0, count), states);
    if (changed)
        tree_wake(pass, word, y, changed & 1, changed >> (count - 1));
}

PORTABLE void life_tree_cell(const struct life_tree_pass *pass, int word, int row)
{
    int y = pass->top + row, words = DIVIDE_UP(pass->width, 32);
    uint8_t *awake = &pass->awake[(size_t)y * (size_t)words + (size_t)word];
    bool on_border = word == 0 || word == words - 1 || y == 0 || y == pass->height - 1;
    if (*awake || pass->all_awake || (pass->border_awake && on_border)) {
        *awake = 0;
        tree_step_word(pass, word, y);
    }
}
