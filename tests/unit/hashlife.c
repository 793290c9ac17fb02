/* HashLife's leaves against the rule itself, and its slices and collections against a plain run. */
#include "tests/unit/unit.h"

#include "daemon/life/hashlife/census.h"
#include "daemon/life/hashlife/exporter.h"
#include "daemon/life/hashlife/window.h"

enum { SIDE = 2 * LEAF_SIDE };

static void step_plainly(const struct life_rule *rule, uint32_t rows[SIDE])
{
    uint32_t next[SIDE] = { 0 };
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            unsigned block = 0;
            for (int i = 0; i < 9; i++)
                block = block << 1 | (rows[y - 1 + i / 3] >> (x - 1 + i % 3) & 1);
            next[y] |= (uint32_t)life_rule_next(rule, block) << x;
        }
    }
    memcpy(rows, next, sizeof next);
}

static void check_leaves(const struct life_rule *rule, enum leaf_isa isa, uint64_t *random)
{
    struct leaf_rule compiled;
    leaf_rule_compile(&compiled, rule, isa);
    union leaf leaves[4], middle;
    uint32_t rows[SIDE];
    for (int y = 0; y < SIDE; y++) {
        rows[y] = next_random(random);
        leaves[y < LEAF_SIDE ? NW : SW].rows[y % LEAF_SIDE] = (uint16_t)rows[y];
        leaves[y < LEAF_SIDE ? NE : SE].rows[y % LEAF_SIDE] = (uint16_t)(rows[y] >> LEAF_SIDE);
    }
    const union leaf *const quadrants[4] = { &leaves[NW], &leaves[NE], &leaves[SW], &leaves[SE] };
    for (int generations = 1; generations <= LEAF_SIDE / 2; generations++) {
        step_plainly(rule, rows);
        compiled.step(&compiled, quadrants, generations, &middle);
        for (int y = 0; y < LEAF_SIDE; y++)
            assert_int_equal(middle.rows[y], (uint16_t)(rows[y + LEAF_SIDE / 2] >> LEAF_SIDE / 2));
    }
}

static void every_instruction_set_follows_any_rule(UNUSED void **state)
{
    uint64_t random = 1;
    for (int trial = 0; trial < 30; trial++) {
        struct life_rule counted = { .birth = (uint16_t)(next_random(&random) & 0x1fe),
                                     .survival = (uint16_t)(next_random(&random) & 0x1ff) };
        struct life_rule mapped = { .mapped = true };
        for (size_t i = 0; i < COUNT_OF(mapped.map); i++)
            mapped.map[i] = next_random(&random);
        for (enum leaf_isa isa = LEAF_ISA_BASELINE; isa <= leaf_best_isa(); isa++) {
            check_leaves(&LIFE_CONWAY, isa, &random);
            check_leaves(&counted, isa, &random);
            check_leaves(&mapped, isa, &random);
        }
    }
}

static bool always(UNUSED struct store_allowance *allowance, UNUSED size_t bytes,
                   UNUSED bool is_essential)
{
    return true;
}

static bool never(UNUSED struct store_allowance *allowance, UNUSED size_t bytes,
                  UNUSED bool is_essential)
{
    return false;
}

static struct store_allowance roomy = { always }, cramped = { never };

static struct universe *acorn(struct store_allowance *allowance)
{
    struct universe *universe = universe_create(&LIFE_CONWAY, allowance);
    universe_add_tile(universe, -1, 0, &(struct tile){ { 0x02, 0x08, 0x73 } });
    return universe;
}

/* Returns how many slices it took. */
static int step(struct universe *universe, int exponent, int64_t deadline_ns)
{
    int r, slices = 1;
    while ((r = universe_step(universe, exponent, deadline_ns)) == SLICE_GOES_ON)
        slices++;
    assert_int_equal(r, SLICE_DONE);
    return slices;
}

static struct exporter *export_rle(struct universe *universe)
{
    struct error err;
    struct exporter *exporter = exporter_create(universe, &LIFE_CONWAY, EXPORT_RLE);
    int r;
    while ((r = exporter_advance(exporter, 0, &err)) == SLICE_GOES_ON)
        continue;
    assert_int_equal(r, SLICE_DONE);
    return exporter;
}

static void slices_and_collections_change_nothing(UNUSED void **state)
{
    struct universe *plain = acorn(&roomy), *pressed = acorn(&cramped);
    assert_int_equal(step(plain, 13, INT64_MAX), 1);
    assert_int_equal(plain->collector.collections, 0);
    assert_in_range(step(pressed, 12, 0), 50, INT32_MAX);
    for (int exponent = 0; exponent < 12; exponent++)
        step(pressed, exponent, 0);
    step(pressed, 0, 0);
    assert_in_range(pressed->collector.collections, 2, INT32_MAX);

    struct exporter *wanted = export_rle(plain), *got = export_rle(pressed);
    assert_string_equal(exporter_cells(got)->data, exporter_cells(wanted)->data);
    assert_contains(exporter_cells(got)->data, "Gen=8192");
    exporter_destroy(wanted);
    exporter_destroy(got);
    universe_destroy(plain);
    universe_destroy(pressed);
}

static void cells_that_do_not_fit_leave_the_universe_whole(UNUSED void **state)
{
    struct universe *universe = acorn(&cramped);
    uint64_t random = 1;
    int64_t tiles = 0;
    for (; universe_make_room(universe, UNIVERSE_EDIT_NODES, INT64_MAX) == SLICE_DONE; tiles++) {
        struct tile tile;
        for (int y = 0; y < TILE_SIDE; y++)
            tile.rows[y] = next_random(&random) | UINT64_C(1) << 63;
        universe_add_tile(universe, tiles, 0, &tile);
    }
    assert_int_equal(universe_step(universe, 10, INT64_MAX), -ENOMEM);
    struct big_bounds bounds;
    big_bounds_init(&bounds);
    assert_int_equal(universe_bounds(universe, &bounds), 0);
    assert_int_equal(mpz_get_si(bounds.width), (tiles + 1) * TILE_SIDE);
    big_bounds_finish(&bounds);
    universe_destroy(universe);
}

static void a_window_lights_the_blocks_that_have_cells(UNUSED void **state)
{
    enum { WIDTH = 64, HEIGHT = 48 };
    static const int64_t cells[][2] = { { -3, 5 }, { 17, -9 }, { 125, 5 }, { -900, -70000 } };
    struct universe *universe = universe_create(&LIFE_CONWAY, &roomy);
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        struct tile tile = { 0 };
        tile.rows[cells[i][1] & 63] = UINT64_C(1) << (cells[i][0] & 63);
        universe_add_tile(universe, cells[i][0] >> TILE_LEVEL, cells[i][1] >> TILE_LEVEL, &tile);
    }
    for (int level = 0; level < 40; level++) {
        uint8_t brightness[HEIGHT][WIDTH];
        bool wanted[HEIGHT][WIDTH] = { 0 };
        universe_paint(universe, &(struct life_window){ level, -16, -32, WIDTH, HEIGHT },
                       &brightness[0][0]);
        for (size_t i = 0; i < COUNT_OF(cells); i++) {
            int64_t x = (cells[i][0] >> level) + 16, y = (cells[i][1] >> level) + 32;
            if (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT)
                wanted[y][x] = true;
        }
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                assert_int_equal(brightness[y][x] > 0, wanted[y][x]);
    }
    universe_destroy(universe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_follows_any_rule),
        cmocka_unit_test(slices_and_collections_change_nothing),
        cmocka_unit_test(cells_that_do_not_fit_leave_the_universe_whole),
        cmocka_unit_test(a_window_lights_the_blocks_that_have_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
