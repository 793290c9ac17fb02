/* Life on boards with seams, against what Golly 3.3 does. Its help draws the shift of a Klein
 * bottle the other way. */
#include "gpu/life/board.h"
#include "tests/kernels/harness.h"
#include "tests/kernels/reference.h"

#define NONE LIFE_JOIN_NONE
#define STRAIGHT LIFE_JOIN_STRAIGHT
#define TWISTED LIFE_JOIN_TWISTED
#define ADJACENT LIFE_JOIN_ADJACENT

/* The cells of each board are A, B, C and so on. The picture shows them with a ring of the places
 * around them, where a dot is dead. */
static const struct {
    struct life_edges edges;
    int width, height;
    const char *picture;
} grids[] = {
    { { { STRAIGHT, 1 }, { STRAIGHT, 0 } }, 4, 3, "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB" },
    { { { STRAIGHT, 0 }, { STRAIGHT, 1 } }, 4, 3, "HIJKLA LABCDE DEFGHI HIJKLA LABCDE" },
    { { { TWISTED, 0 }, { STRAIGHT, 0 } }, 4, 3, "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD" },
    { { { STRAIGHT, 0 }, { TWISTED, 0 } }, 4, 3, "DIJKLA LABCDI HEFGHE DIJKLA LABCDI" },
    { { { TWISTED, 1 }, { STRAIGHT, 0 } }, 4, 3, "LKJILK DABCDA HEFGHE LIJKLI DCBADC" },
    { { { STRAIGHT, 0 }, { TWISTED, 1 } }, 3, 4, "LJKLJ IABCG FDEFD CGHIA LJKLJ IABCG" },
    { { { TWISTED, 0 }, { TWISTED, 0 } }, 4, 3, "ALKJID LABCDI HEFGHE DIJKLA IDCBAL" },
    { { { ADJACENT, 0 }, { ADJACENT, 0 } }, 3, 3, "AADGC AABCG BDEFH CGHII GCFII" },
    { { { STRAIGHT, 0 }, { NONE, 0 } }, 4, 3, ".IJKL. .ABCD. .EFGH. .IJKL. .ABCD." },
    { { { NONE, 0 }, { STRAIGHT, 0 } }, 4, 3, "...... DABCDA HEFGHE LIJKLI ......" },
};

static void places_stand_for_their_cells(UNUSED struct queue *queue)
{
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        int width = grids[i].width;
        for (int place = 0; grids[i].picture[place]; place++) {
            int x = place % (width + 3) - 1, y = place / (width + 3) - 1;
            bool found = life_edges_locate(&grids[i].edges, width, grids[i].height, &x, &y);
            char expected = grids[i].picture[place];
            EXPECT(expected == ' ' || expected == (found ? 'A' + y * width + x : '.'),
                   "place %d of %s", place, grids[i].picture);
        }
    }
}

/* Steps a copy of the board that has a ring of the cells past its edges. */
static void step_plainly(const struct plain_board *board, const struct life_edges *edges)
{
    struct plain_board ringed = *board;
    ringed.width += 2;
    ringed.height += 2;
    int count = ringed.width * ringed.height;
    ringed.cells = must(calloc(2, (size_t)count));
    for (int i = 0; i < count; i++) {
        int x = i % ringed.width - 1, y = i / ringed.width - 1;
        if (life_edges_locate(edges, board->width, board->height, &x, &y))
            ringed.cells[i] = board->cells[y * board->width + x];
    }
    reference_life(&ringed, ringed.cells + count);
    for (int i = 0; i < board->width * board->height; i++)
        board->cells[i] =
            ringed.cells[count + (i / board->width + 1) * ringed.width + i % board->width + 1];
    free(ringed.cells);
}

static void try_board(struct queue *queue, struct plain_board board, const struct life_edges *edges)
{
    enum { GENERATIONS = 5 };
    size_t count = (size_t)board.width * (size_t)board.height;
    size_t bytes = life_row_bytes(board.width) * (size_t)board.height;
    uint8_t *expected = must(malloc(bytes)), *got = must(malloc(bytes));
    board.cells = must(malloc(count));
    for (size_t i = 0; i < count; i++)
        board.cells[i] = (uint8_t)random_below(2);

    struct life *life = must(life_create(queue, board.width, board.height));
    EXPECT(life_set_rule(life, board.rule, false), "no memory for the rule");
    life_set_edges(life, edges);
    reference_pack(&board, 0, got);
    life_write_rows(queue, life, 0, 0, board.height, got);
    while (life_generation(life) < GENERATIONS) {
        life->slice_rows = 1 + random_below(2 * (uint32_t)board.height);
        life_advance(queue, life, GENERATIONS);
    }
    for (int i = 0; i < GENERATIONS; i++)
        step_plainly(&board, edges);
    for (int plane = 0; plane < life_plane_count(board.rule); plane++) {
        reference_pack(&board, plane, expected);
        life_read_rows(queue, life, plane, 0, board.height, got);
        EXPECT(memcmp(got, expected, bytes) == 0, "%dx%d, joins %d and %d: plane %d differs",
               board.width, board.height, edges->horizontal.join, edges->vertical.join, plane);
    }
    life_destroy(life);
    free(board.cells);
    free(expected);
    free(got);
}

static void borders_see_across_seams(struct queue *queue)
{
    static const int sides[] = { 1, 2, 7, 32, 33, 64, 70 };
    for (size_t i = 0; i < COUNT_OF(sides) * COUNT_OF(grids); i++) {
        const struct life_edges *edges = &grids[i / COUNT_OF(sides)].edges;
        struct plain_board board = { .width = sides[i % COUNT_OF(sides)], .rule = LIFE_CONWAY };
        board.height = edges->vertical.join == ADJACENT ? board.width : 1 + (int)random_below(20);
        board.rule.dying_states = i % 3 ? 0 : 3;
        board.rule.mapped = i % 2;
        for (size_t word = 0; word < COUNT_OF(board.rule.map); word++)
            board.rule.map[word] = random_below(UINT32_MAX);
        try_board(queue, board, edges);
    }
}

const struct check life_edge_checks[] = {
    { "places past a seam stand for their cells", places_stand_for_their_cells },
    { "Life's borders see across seams", borders_see_across_seams },
    { 0 },
};
