/* The engines for rule trees and Larger than Life, and the view of a table's states. */
#include "gpu/life/board.h"
#include "tests/kernels/harness.h"
#include "tests/kernels/reference.h"

enum { NODES_A_LEVEL = 6 };

static const struct life_edges dead = { 0 };
static const struct life_edges torus = { { LIFE_JOIN_STRAIGHT, 0 }, { LIFE_JOIN_STRAIGHT, 0 } };
static const struct life_edges klein = { { LIFE_JOIN_TWISTED, 1 }, { LIFE_JOIN_STRAIGHT, 0 } };

/* A board, and a plain copy of it that is stepped by the rule's definition. */
struct twins {
    struct queue *queue;
    struct life *life;
    struct plain_board plain;
    struct life_edges edges;
};

static int state_at(const struct twins *twins, int x, int y)
{
    const struct plain_board *plain = &twins->plain;
    bool found = life_edges_locate(&twins->edges, plain->width, plain->height, &x, &y);
    return found ? plain->cells[y * plain->width + x] : 0;
}

static int next_by_tree(const struct twins *twins, int x, int y)
{
    const struct life_tree *tree = twins->plain.rule.tree;
    uint32_t at = tree->root;
    for (const uint8_t *place = tree->places; place < tree->places + tree->depth; place++)
        at = tree->nodes[at + (uint32_t)state_at(twins, x + *place % 3 - 1, y + *place / 3 - 1)];
    return (int)at;
}

static int next_by_count(const struct twins *twins, int x, int y)
{
    const struct life_larger *rule = &twins->plain.rule.larger;
    int state = state_at(twins, x, y), range = rule->range, count = 0;
    for (int dy = -range; dy <= range; dy++) {
        for (int dx = -range; dx <= range; dx++) {
            bool within = rule->shape == LIFE_SQUARE ? true
                          : rule->shape == LIFE_DIAMOND
                              ? abs(dx) + abs(dy) <= range
                              : dx * dx + dy * dy < (range + 0.5) * (range + 0.5);
            count +=
                within && (dx || dy || rule->counts_middle) && state_at(twins, x + dx, y + dy) == 1;
        }
    }
    struct life_counts counts = state ? rule->survival : rule->birth;
    if (state <= 1 && count >= counts.least && count <= counts.most)
        return 1;
    return state ? (state + 1) % (twins->plain.rule.dying_states + 2) : 0;
}

static size_t cell_count(const struct twins *twins)
{
    return (size_t)twins->plain.width * (size_t)twins->plain.height;
}

static size_t plane_bytes(const struct twins *twins)
{
    return life_row_bytes(twins->plain.width) * (size_t)twins->plain.height;
}

/* Fills the top-left part of the board at random, and leaves the rest empty. */
static struct twins create_twins(struct queue *queue, struct size size, struct life_rule rule,
                                 const struct life_edges *edges, struct size filled)
{
    struct twins twins = { queue,
                           must(life_create(queue, size.width, size.height)),
                           { size.width, size.height, .rule = rule },
                           *edges };
    EXPECT(life_set_rule(twins.life, rule, life_edges_are_torus(edges)), "no memory for the rule");
    life_set_edges(twins.life, edges);
    twins.plain.cells = must(calloc(1, cell_count(&twins)));
    for (int y = 0; y < MIN(filled.height, size.height); y++)
        for (int x = 0; x < MIN(filled.width, size.width); x++)
            twins.plain.cells[y * size.width + x] =
                (uint8_t)random_below(random_below(4) ? 2 : rule.dying_states + 2U);
    uint8_t *bits = must(malloc(plane_bytes(&twins)));
    for (int plane = 0; plane < life_plane_count(rule); plane++) {
        reference_pack(&twins.plain, plane, bits);
        life_write_rows(queue, twins.life, plane, 0, size.height, bits);
    }
    free(bits);
    return twins;
}

static void destroy_twins(struct twins *twins)
{
    life_destroy(twins->life);
    free(twins->plain.cells);
}

/* Steps both, the board in slices of random sizes, and compares them. */
static void advance_twins(struct twins *twins, int generations)
{
    struct plain_board *plain = &twins->plain;
    uint64_t goal = life_generation(twins->life) + (uint64_t)generations;
    while (life_generation(twins->life) < goal) {
        twins->life->slice_rows = 1 + random_below(2 * (uint32_t)plain->height);
        life_advance(twins->queue, twins->life, goal);
    }
    for (; generations > 0; generations--) {
        uint8_t *next = must(malloc(cell_count(twins)));
        for (int i = 0; i < plain->width * plain->height; i++)
            next[i] = (uint8_t)(plain->rule.tree ? next_by_tree : next_by_count)(
                twins, i % plain->width, i / plain->width);
        free(plain->cells);
        plain->cells = next;
    }
    uint8_t *expected = must(malloc(plane_bytes(twins))), *got = must(malloc(plane_bytes(twins)));
    for (int plane = 0; plane < life_plane_count(plain->rule); plane++) {
        reference_pack(plain, plane, expected);
        life_read_rows(twins->queue, twins->life, plane, 0, plain->height, got);
        EXPECT(memcmp(got, expected, plane_bytes(twins)) == 0,
               "%dx%d, %d states, range %d, shape %d, join %d: plane %d differs at generation %d",
               plain->width, plain->height, plain->rule.dying_states + 2, plain->rule.larger.range,
               plain->rule.larger.shape, twins->edges.horizontal.join, plane, (int)goal);
    }
    free(expected);
    free(got);
}

/* The caller frees the nodes. Entry 0 of each level's first node leads to the next level's. */
static struct life_tree random_tree(int states, int depth, uint32_t after_empty)
{
    uint32_t level_size = NODES_A_LEVEL * (uint32_t)states;
    struct life_tree tree = { .size = (size_t)depth * level_size,
                              .depth = depth,
                              .after_empty = after_empty };
    uint32_t *nodes = must(malloc(tree.size * sizeof *nodes));
    for (uint32_t i = 0; i < tree.size; i++) {
        uint32_t next_level = (i / level_size + 1) * level_size;
        bool empty = i % level_size == 0;
        if (next_level == tree.size)
            nodes[i] = empty ? after_empty : random_below((uint32_t)states);
        else
            nodes[i] = next_level + (empty ? 0 : random_below(NODES_A_LEVEL)) * (uint32_t)states;
    }
    uint32_t first_place = random_below(9);
    for (uint32_t level = 0; level < (uint32_t)depth; level++)
        tree.places[level] = (uint8_t)((first_place + 2 * level) % 9);
    tree.nodes = nodes;
    return tree;
}

static void trees_match_their_walk(struct queue *queue)
{
    static const int widths[] = { 1, 2, 31, 32, 33, 64, 97, 2081 };
    static const int states[] = { 2, 3, 4, 5, 29, 256, 17 };
    const struct life_edges *const edges[] = { &dead, &torus, &klein };
    for (size_t i = 0; i < COUNT_OF(widths) * COUNT_OF(edges); i++) {
        int count = states[i % COUNT_OF(states)];
        struct life_tree tree = random_tree(count, i % 2 ? 9 : 5, i % 5 == 0);
        struct life_rule rule = { .tree = &tree, .dying_states = (uint16_t)(count - 2) };
        struct size size = { widths[i / COUNT_OF(edges)], 1 + (int)random_below(12) };
        struct twins twins =
            create_twins(queue, size, rule, edges[i % COUNT_OF(edges)], (struct size){ 40, 3 });
        advance_twins(&twins, 7);
        destroy_twins(&twins);
        free((void *)tree.nodes);
    }
}

/* Under a rule that copies one neighbour, a few cells travel over a board that is otherwise asleep,
 * and through its seams. Then some are added. */
static void moving_cells_wake_their_neighbours(struct queue *queue)
{
    static const uint32_t copy[] = { 0, 1, 2 };
    for (uint8_t i = 0; i < 2 * 9; i++) {
        struct life_tree tree = { copy, COUNT_OF(copy), .depth = 1, .places = { i / 2 } };
        struct life_rule rule = { .tree = &tree, .dying_states = 1 };
        struct twins twins = create_twins(queue, (struct size){ 101, 9 }, rule,
                                          i % 2 ? &torus : &klein, (struct size){ 2, 2 });
        advance_twins(&twins, 110);
        struct rectangle all = { 0, 0, 101, 9 };
        life_draw_stroke(queue, twins.life, NULL,
                         &(struct life_stroke){ 70, 5, 70, 5, .bounds = all });
        twins.plain.cells[5 * 101 + 70] = 1;
        advance_twins(&twins, 4);
        life_fill_random(queue, twins.life,
                         &(struct life_soup){ .density = 1, .region = { 40, 7, 1, 1 } });
        twins.plain.cells[7 * 101 + 40] = 1;
        advance_twins(&twins, 4);
        destroy_twins(&twins);
    }
}

static void larger_matches_its_counts(struct queue *queue)
{
    /* The last has several batches, and tiles with no live cell. */
    static const struct {
        struct size size;
        int range;
    } cases[] = { { { 1, 1 }, 1 },    { { 5, 3 }, 7 },    { { 33, 20 }, 2 }, { { 64, 9 }, 16 },
                  { { 270, 7 }, 5 },  { { 7, 263 }, 4 },  { { 21, 6 }, 70 }, { { 3, 2 }, 500 },
                  { { 2081, 3 }, 1 }, { { 2, 16500 }, 1 } };
    for (size_t i = 0; i < 3 * COUNT_OF(cases); i++) {
        struct life_rule rule = { .dying_states = (uint16_t)(i % 4 ? 0 : random_below(255)),
                                  .larger = { cases[i / 3].range, (enum life_shape)(i % 3),
                                              random_below(2) } };
        struct size size = cases[i / 3].size;
        bool wraps = (i + i / 3) % 2;
        int range = rule.larger.range, side = 2 * range + 1;
        int seen = wraps ? side * side : MIN(side, size.width) * MIN(side, size.height);
        int usual = rule.larger.shape == LIFE_SQUARE ? seen * 2 / 5 : seen / 4;
        rule.larger.birth = (struct life_counts){ i % 7 ? usual / 2 + 1 : 0, usual + 1 };
        rule.larger.survival = (struct life_counts){ usual, 2 * usual + 1 };
        struct twins twins =
            create_twins(queue, size, rule, wraps ? &torus : &dead, (struct size){ 300, 300 });
        advance_twins(&twins, range > 100 ? 1 : 2);
        destroy_twins(&twins);
    }
}

/* The fixture's colour at each entry is that entry's number. */
static void states_take_their_own_colours(struct queue *queue)
{
    enum { WIDTH = 70, HEIGHT = 8, FILLED = 40 };
    struct life_tree tree = random_tree(LIFE_STATES_MAX, 1, 0);
    struct life_rule rule = { .tree = &tree, .dying_states = LIFE_STATES_MAX - 2 };
    struct twins twins = create_twins(queue, (struct size){ WIDTH, HEIGHT }, rule, &dead,
                                      (struct size){ FILLED, HEIGHT });
    for (int block = 1; block <= 2; block++) {
        struct life_framing framing = { WIDTH / block, HEIGHT / block, 1.0 / block, WIDTH / 2.0,
                                        .centre_y = HEIGHT / 2.0 };
        struct fixture fixture = fixture_create(queue, framing.width, framing.height);
        struct life_view *view = must(life_view_create(queue, twins.life, &framing));
        life_view_show_states(view, true);
        life_view_draw(view, 0.1, 1, fixture.colormap, &fixture.frame);
        queue_wait(queue);
        for (int i = 0; i < framing.width * framing.height; i++) {
            int entry = (int)fixture.frame.picture.pixels[i], occupied = 0;
            bool present = false;
            for (int k = 0; k < block * block; k++) {
                int state = state_at(&twins, i % framing.width * block + k % block,
                                     i / framing.width * block + k / block);
                occupied += state > 0;
                present |= state > 0 && state == entry / LIFE_STATE_SHADES;
            }
            bool full = entry % LIFE_STATE_SHADES == LIFE_STATE_SHADES - 1;
            EXPECT(occupied ? present && full == (occupied == block * block)
                            : entry < LIFE_STATE_SHADES,
                   "blocks of %d: pixel %d has entry %d", block, i, entry);
        }
        life_view_destroy(view);
        fixture_destroy(&fixture);
    }
    destroy_twins(&twins);
    free((void *)tree.nodes);
}

const struct check life_table_checks[] = {
    { "rule trees match their walk", trees_match_their_walk },
    { "moving cells wake their neighbours", moving_cells_wake_their_neighbours },
    { "Larger than Life matches its counts", larger_matches_its_counts },
    { "states take their own colours", states_take_their_own_colours },
    { 0 },
};
