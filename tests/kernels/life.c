#include <ctype.h>
#include <math.h>

#include "tests/kernels/harness.h"
#include "tests/kernels/reference.h"

/* A back end's board beside a plain one. */
struct pair {
    struct life *life;
    struct plain_board plain;
    size_t cells, packed_bytes;
    uint64_t generation;
};

static struct pair pair_create(struct lane *lane, struct plain_board plain)
{
    struct pair pair = {
        .life = must(life_create(lane, plain.width, plain.height)),
        .plain = plain,
        .cells = (size_t)plain.width * (size_t)plain.height,
        .packed_bytes = life_row_bytes(plain.width) * (size_t)plain.height,
    };
    pair.plain.cells = must(calloc(pair.cells, 1));
    life_set_rule(pair.life, plain.rule, plain.torus);
    return pair;
}

static void pair_destroy(struct pair *pair)
{
    life_destroy(pair->life);
    free(pair->plain.cells);
}

static void upload(const struct pair *pair)
{
    uint8_t *bits = must(malloc(pair->packed_bytes));
    reference_pack(&pair->plain, bits);
    life_write_rows(pair->life, 0, pair->plain.height, bits);
    free(bits);
}

static void download(const struct pair *pair)
{
    uint8_t *bits = must(malloc(pair->packed_bytes));
    life_read_rows(pair->life, 0, pair->plain.height, bits);
    reference_unpack(&pair->plain, bits);
    free(bits);
}

static uint64_t plain_population(const struct pair *pair)
{
    uint64_t population = 0;
    for (size_t i = 0; i < pair->cells; i++)
        population += pair->plain.cells[i];
    return population;
}

/* The padding of each row is compared too. */
static void expect_alike(const struct pair *pair)
{
    const struct plain_board *plain = &pair->plain;
    uint8_t *expected = must(malloc(pair->packed_bytes)), *got = guarded_create(pair->packed_bytes);
    reference_pack(plain, expected);
    life_read_rows(pair->life, 0, plain->height, got);
    EXPECT(memcmp(got, expected, pair->packed_bytes) == 0 &&
               life_population(pair->life, 0, plain->height) == plain_population(pair),
           "%dx%d, %s, birth %#x, survival %#x: differs at generation %llu", plain->width,
           plain->height, plain->torus ? "torus" : "dead edges", plain->rule.birth,
           plain->rule.survival, (unsigned long long)pair->generation);
    guarded_destroy(got, pair->packed_bytes);
    free(expected);
}

static void run_to(struct life *life, uint64_t goal)
{
    while (life_generation(life) < goal)
        life_advance(life, goal);
    EXPECT(life_generation(life) == goal, "ran past generation %llu", (unsigned long long)goal);
}

static void advance_both(struct pair *pair, int generations)
{
    pair->generation += (uint64_t)generations;
    run_to(pair->life, pair->generation);
    uint8_t *next = must(malloc(pair->cells));
    for (int i = 0; i < generations; i++) {
        reference_life(&pair->plain, next);
        memcpy(pair->plain.cells, next, pair->cells);
    }
    free(next);
    expect_alike(pair);
}

/* One generation, then enough for both the deep kernel and its remainder. */
static void try_board(struct lane *lane, struct plain_board plain)
{
    struct pair pair = pair_create(lane, plain);
    for (size_t i = 0; i < pair.cells; i++)
        pair.plain.cells[i] = random_below(100) < 40;
    upload(&pair);
    advance_both(&pair, 1);
    advance_both(&pair, 19);
    pair_destroy(&pair);
}

static void awkward_sizes(struct lane *lane)
{
    static const int sizes[][2] = {
        { 1, 1 },    { 2, 2 },    { 1, 40 },   { 40, 1 },  { 3, 3 },
        { 31, 9 },   { 32, 8 },   { 33, 7 },   { 64, 64 }, { 65, 17 },
        { 959, 11 }, { 960, 33 }, { 961, 20 }, { 5, 700 }, { 4099, 19 }
    };
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++)
        try_board(lane, (struct plain_board){ sizes[i / 2][0], sizes[i / 2][1], LIFE_CONWAY,
                                              .torus = i % 2 });
}

static void random_rules(struct lane *lane)
{
    for (int i = 0; i < 60; i++) {
        struct plain_board plain = { .torus = i % 2 };
        plain.width = 1 + (int)random_below(i % 10 == 0 ? 1100 : 140);
        plain.height = 1 + (int)random_below(40);
        plain.rule.birth = (uint16_t)random_below(512);
        plain.rule.survival = (uint16_t)random_below(512);
        try_board(lane, plain);
    }
}

/* A board too large for one slice, and for the plain code. It is tiled with a small torus, so it
 * must stay so. */
static void sliced_board(struct lane *lane)
{
    enum { TILE_WIDTH = 96, TILE_HEIGHT = 37, ACROSS = 341, DOWN = 450, GENERATIONS = 9 };
    struct pair tile =
        pair_create(lane, (struct plain_board){ TILE_WIDTH, TILE_HEIGHT, LIFE_CONWAY, true, NULL });
    life_sow(tile.life, &(struct life_soup){ 7, 0.4, { 0, 0, TILE_WIDTH, TILE_HEIGHT } });
    download(&tile);

    struct life *large = must(life_create(lane, TILE_WIDTH * ACROSS, TILE_HEIGHT * DOWN));
    uint8_t bits[TILE_HEIGHT][TILE_WIDTH / 8];
    static uint8_t band[TILE_HEIGHT][ACROSS][TILE_WIDTH / 8], got[sizeof band];
    for (int stage = 0; stage < 2; stage++) {
        reference_pack(&tile.plain, &bits[0][0]);
        for (int i = 0; i < TILE_HEIGHT * ACROSS; i++)
            memcpy(band[i / ACROSS][i % ACROSS], bits[i / ACROSS], sizeof bits[0]);
        for (int top = 0; top < TILE_HEIGHT * DOWN; top += TILE_HEIGHT) {
            if (stage == 0)
                life_write_rows(large, top, TILE_HEIGHT, &band[0][0][0]);
            life_read_rows(large, top, TILE_HEIGHT, got);
            EXPECT(memcmp(got, band, sizeof band) == 0, "the band at row %d differs", top);
        }
        run_to(large, GENERATIONS);
        advance_both(&tile, GENERATIONS);
    }
    life_destroy(large);
    pair_destroy(&tile);
}

static void soups(struct lane *lane)
{
    const struct plain_board plain = { 301, 200, LIFE_CONWAY, true, NULL };
    const struct rectangle region = { 33, 5, 230, 190 };
    static const double densities[] = { 0, 0.03, 0.3, 0.5, 1 };
    for (size_t i = 0; i < COUNT_OF(densities); i++) {
        struct pair whole = pair_create(lane, plain), part = pair_create(lane, plain);
        life_sow(whole.life, &(struct life_soup){ i, densities[i], { 0, 0, 301, 200 } });
        life_sow(part.life, &(struct life_soup){ i, densities[i], region });
        download(&whole);
        expect_alike(&whole);
        double share = (double)plain_population(&whole) / (double)whole.cells;
        double spread = sqrt(densities[i] * (1 - densities[i]) / (double)whole.cells);
        EXPECT(fabs(share - densities[i]) <= 4 * spread, "density %g gave %g", densities[i], share);

        for (int y = region.y; y < region.y + region.height; y++) {
            int start = y * plain.width + region.x;
            memcpy(&part.plain.cells[start], &whole.plain.cells[start], (size_t)region.width);
        }
        expect_alike(&part);
        pair_destroy(&whole);
        pair_destroy(&part);
    }
}

static uint32_t crc32_of(const struct pair *pair)
{
    uint32_t crc = ~0U;
    for (size_t i = 0; i < pair->cells; i++) {
        crc ^= pair->plain.cells[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

/* A seed names one soup on every back end, and in every release. */
static void soup_of_a_seed(struct lane *lane)
{
    struct pair pair = pair_create(lane, (struct plain_board){ 100, 70, LIFE_CONWAY, true, NULL });
    life_sow(pair.life, &(struct life_soup){ 42, 0.3, { 0, 0, 100, 70 } });
    download(&pair);
    EXPECT(crc32_of(&pair) == 0x1a1f255e, "the soup's CRC is %#x", crc32_of(&pair));
    pair_destroy(&pair);
}

static struct life_rule known_rule(const char *text)
{
    struct life_rule rule = { 0 };
    for (uint16_t *counts = &rule.birth; *text; text++) {
        if (*text == 'S')
            counts = &rule.survival;
        if (*text >= '0' && *text <= '8')
            *counts |= (uint16_t)(1 << (*text - '0'));
    }
    return rule;
}

static void place_known(const struct pair *pair, char *rle, int left, int y)
{
    for (int x = left; *rle != '!'; rle++) {
        int run = isdigit(*rle) ? (int)strtol(rle, &rle, 10) : 1;
        if (*rle == 'o')
            memset(&pair->plain.cells[y * pair->plain.width + x], 1, (size_t)run);
        x = *rle == '$' ? left : x + run;
        y += *rle == '$' ? run : 0;
    }
    upload(pair);
}

static void known_board(struct lane *lane, char *line)
{
    enum { NAME, RLE, RULE, TOPOLOGY, WIDTH, HEIGHT, GENERATIONS, POPULATION, X, Y, CRC, COLUMNS };
    char *text[COLUMNS];
    int number[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        text[i] = must(strsep(&line, "\t"));
        number[i] = (int)strtol(text[i], NULL, 10);
    }
    struct pair pair = pair_create(lane, (struct plain_board){ number[WIDTH], number[HEIGHT],
                                                               known_rule(text[RULE]),
                                                               *text[TOPOLOGY] == 'T', NULL });
    place_known(&pair, text[RLE], number[X], number[Y]);
    run_to(pair.life, (uint64_t)number[GENERATIONS]);
    download(&pair);
    EXPECT(life_population(pair.life, 0, number[HEIGHT]) == (uint64_t)number[POPULATION] &&
               crc32_of(&pair) == strtoul(text[CRC], NULL, 16),
           "%s ends otherwise than it does in Golly", text[NAME]);
    pair_destroy(&pair);
}

static void known_boards(struct lane *lane)
{
    FILE *table = open_known("life.tsv");
    int boards = 0;
    for (char line[4096]; fgets(line, sizeof line, table); boards++)
        known_board(lane, line);
    EXPECT(boards > 0, "the table is empty");
    fclose(table);
}

const struct check life_checks[] = {
    { "Life at awkward sizes", awkward_sizes },
    { "Life under random rules", random_rules },
    { "Life on a board of several slices", sliced_board },
    { "Life's known boards", known_boards },
    { "soups keep to their density and region", soups },
    { "a seed gives one soup", soup_of_a_seed },
    { 0 },
};
