/* Life against the reference code, and against boards that Golly has run. */
#include <ctype.h>
#include <math.h>

#include "gpu/life/board.h"
#include "tests/kernels/harness.h"
#include "tests/kernels/reference.h"

/* A back end's board beside a plain one. */
struct pair {
    struct queue *queue;
    struct life *life;
    struct plain_board plain;
    size_t cells, packed_bytes;
    uint64_t generation;
};

static struct pair pair_create(struct queue *queue, struct plain_board plain)
{
    struct pair pair = {
        .queue = queue,
        .life = must(life_create(queue, plain.width, plain.height)),
        .plain = plain,
        .cells = (size_t)plain.width * (size_t)plain.height,
        .packed_bytes = life_row_bytes(plain.width) * (size_t)plain.height,
    };
    pair.plain.cells = must(calloc(pair.cells, 1));
    EXPECT(life_set_rule(pair.life, plain.rule, plain.torus), "no memory for the rule");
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
    for (int plane = 0; plane < life_plane_count(pair->plain.rule); plane++) {
        reference_pack(&pair->plain, plane, bits);
        life_write_rows(pair->queue, pair->life, plane, 0, pair->plain.height, bits);
    }
    free(bits);
}

static void download(const struct pair *pair)
{
    uint8_t *bits = must(malloc(pair->packed_bytes));
    for (int plane = 0; plane < life_plane_count(pair->plain.rule); plane++) {
        life_read_rows(pair->queue, pair->life, plane, 0, pair->plain.height, bits);
        reference_unpack(&pair->plain, plane, bits);
    }
    free(bits);
}

static uint64_t plain_population(const struct pair *pair)
{
    uint64_t population = 0;
    for (size_t i = 0; i < pair->cells; i++)
        population += pair->plain.cells[i] != 0;
    return population;
}

/* The padding of each row is compared too. */
static void expect_alike(const struct pair *pair)
{
    const struct plain_board *plain = &pair->plain;
    uint8_t *expected = must(malloc(pair->packed_bytes)), *got = guarded_create(pair->packed_bytes);
    bool alike =
        life_population(pair->queue, pair->life, 0, plain->height) == plain_population(pair);
    for (int plane = 0; plane < life_plane_count(plain->rule); plane++) {
        reference_pack(plain, plane, expected);
        life_read_rows(pair->queue, pair->life, plane, 0, plain->height, got);
        alike &= memcmp(got, expected, pair->packed_bytes) == 0;
    }
    EXPECT(alike, "%dx%d, %s, birth %#x, survival %#x, %d dying: differs at generation %llu",
           plain->width, plain->height, plain->torus ? "torus" : "dead edges", plain->rule.birth,
           plain->rule.survival, plain->rule.dying_states, (unsigned long long)pair->generation);
    guarded_destroy(got, pair->packed_bytes);
    free(expected);
}

static void run_to(struct queue *queue, struct life *life, uint64_t goal)
{
    while (life_generation(life) < goal)
        life_advance(queue, life, goal);
    EXPECT(life_generation(life) == goal, "ran past generation %llu", (unsigned long long)goal);
}

static void advance_both(struct pair *pair, int generations)
{
    pair->generation += (uint64_t)generations;
    run_to(pair->queue, pair->life, pair->generation);
    uint8_t *next = must(malloc(pair->cells));
    for (int i = 0; i < generations; i++) {
        reference_life(&pair->plain, next);
        memcpy(pair->plain.cells, next, pair->cells);
    }
    free(next);
    expect_alike(pair);
}

static void fill_at_random(const struct pair *pair)
{
    uint32_t states = 2U + pair->plain.rule.dying_states;
    for (size_t i = 0; i < pair->cells; i++)
        pair->plain.cells[i] = (uint8_t)(random_below(4) ? random_below(2) : random_below(states));
    upload(pair);
}

/* One generation, then as many as may need several deep passes and a remainder. */
static void try_board(struct queue *queue, struct plain_board plain)
{
    struct pair pair = pair_create(queue, plain);
    fill_at_random(&pair);
    advance_both(&pair, 1);
    advance_both(&pair, 2 + (int)random_below(70));
    pair_destroy(&pair);
}

static void awkward_sizes(struct queue *queue)
{
    static const int sizes[][2] = {
        { 1, 1 },    { 2, 2 },    { 1, 40 },   { 40, 1 },  { 3, 3 },
        { 31, 9 },   { 32, 8 },   { 33, 7 },   { 64, 64 }, { 65, 17 },
        { 959, 11 }, { 960, 33 }, { 961, 20 }, { 5, 700 }, { 4099, 19 }
    };
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++)
        try_board(queue, (struct plain_board){ sizes[i / 2][0], sizes[i / 2][1], LIFE_CONWAY,
                                               .torus = i % 2 });
}

static struct plain_board random_board(int turn)
{
    struct plain_board plain = { .torus = turn % 2 };
    plain.width = 1 + (int)random_below(turn % 10 < 2 ? 1100 : 140);
    plain.height = 1 + (int)random_below(turn % 10 > 7 ? 300 : 40);
    plain.rule.birth = (uint16_t)random_below(512);
    plain.rule.survival = (uint16_t)random_below(512);
    return plain;
}

static void random_rules(struct queue *queue)
{
    for (int i = 0; i < 60; i++)
        try_board(queue, random_board(i));
}

static void random_generations_rules(struct queue *queue)
{
    static const uint16_t dying_states[] = { 1, 2, 3, 4, 7, 8, 19, LIFE_STATES_MAX - 2 };
    for (size_t i = 0; i < 3 * COUNT_OF(dying_states); i++) {
        struct plain_board plain = random_board((int)i);
        plain.rule.dying_states = dying_states[i / 3];
        try_board(queue, plain);
    }
}

static void random_mapped_rules(struct queue *queue)
{
    for (int i = 0; i < 30; i++) {
        struct plain_board plain = random_board(i);
        plain.rule.mapped = true;
        plain.rule.dying_states = i % 3 ? 0 : (uint16_t)random_below(6);
        for (size_t word = 0; word < COUNT_OF(plain.rule.map); word++)
            plain.rule.map[word] = random_below(UINT32_MAX);
        try_board(queue, plain);
    }
}

/* A large torus that is tiled with a small one must stay so. */
static void try_tiled(struct queue *queue, struct plain_board plain, int across, int down)
{
    enum { GENERATIONS = 67 };
    struct pair tile = pair_create(queue, plain);
    fill_at_random(&tile);
    plain.width *= across;
    struct pair band = pair_create(queue, plain);
    struct life *large = must(life_create(queue, plain.width, plain.height * down));
    life_set_rule(large, plain.rule, true);

    uint8_t *bits = must(malloc(band.packed_bytes)), *got = must(malloc(band.packed_bytes));
    for (int stage = 0; stage < 2; stage++) {
        size_t width = (size_t)tile.plain.width;
        for (size_t i = 0; i < band.cells / width; i++)
            memcpy(&band.plain.cells[i * width], &tile.plain.cells[i / (size_t)across * width],
                   width);
        for (int plane = 0; plane < life_plane_count(plain.rule); plane++) {
            reference_pack(&band.plain, plane, bits);
            for (int top = 0; top < plain.height * down; top += plain.height) {
                if (stage == 0)
                    life_write_rows(queue, large, plane, top, plain.height, bits);
                life_read_rows(queue, large, plane, top, plain.height, got);
                EXPECT(memcmp(got, bits, band.packed_bytes) == 0, "%dx%d differs from row %d",
                       plain.width, plain.height * down, top);
            }
        }
        run_to(queue, large, GENERATIONS);
        advance_both(&tile, GENERATIONS);
    }
    free(bits);
    free(got);
    life_destroy(large);
    pair_destroy(&band);
    pair_destroy(&tile);
}

static const struct life_rule day_and_night = { .birth = 0x1c8, .survival = 0x1d8 },
                              star_wars = { .birth = 0x4, .survival = 0x38, .dying_states = 2 };

/* The sizes reach each shape of kernel, and the largest needs several slices for a pass. */
static void large_tori(struct queue *queue)
{
    try_tiled(queue, (struct plain_board){ 64, 32, LIFE_CONWAY, true, NULL }, 16, 32);
    try_tiled(queue, (struct plain_board){ 61, 37, day_and_night, true, NULL }, 35, 55);
    try_tiled(queue, (struct plain_board){ 128, 64, LIFE_CONWAY, true, NULL }, 32, 64);
    try_tiled(queue, (struct plain_board){ 61, 37, star_wars, true, NULL }, 67, 99);
    try_tiled(queue, (struct plain_board){ 97, 37, LIFE_CONWAY, true, NULL }, 165, 150);
    try_tiled(queue, (struct plain_board){ 128, 37, day_and_night, true, NULL }, 125, 150);
    try_tiled(queue, (struct plain_board){ 128, 37, LIFE_CONWAY, true, NULL }, 256, 300);
}

/* Many generations in one slice must match one at a time. That serves dead edges, which do not
 * tile. */
static void long_slices(struct queue *queue)
{
    enum { GENERATIONS = 51 };
    const struct plain_board boards[] = {
        { 1024, 1024, LIFE_CONWAY, false, NULL },
        { 4001, 4001, LIFE_CONWAY, false, NULL },
        { 16001, 5501, LIFE_CONWAY, false, NULL },
        { 12288, 7000, LIFE_CONWAY, false, NULL },
        { 12288, 7000, LIFE_CONWAY, true, NULL },
        { 12288, 7000, { .birth = 0x1cb, .survival = 0x0d8 }, false, NULL },
    };
    for (const struct plain_board *plain = boards; plain < boards + COUNT_OF(boards); plain++) {
        size_t bytes = life_row_bytes(plain->width) * (size_t)plain->height;
        uint8_t *ends[2];
        for (int singly = 0; singly < 2; singly++) {
            struct life *life = must(life_create(queue, plain->width, plain->height));
            life_set_rule(life, plain->rule, plain->torus);
            life->slice_rows = (double)plain->height * GENERATIONS;
            life_fill_random(
                queue, life,
                &(struct life_soup){ 5, 0.5, { 0, 0, plain->width, plain->height }, false });
            for (uint64_t goal = singly ? 1 : GENERATIONS; goal <= GENERATIONS; goal++)
                run_to(queue, life, goal);
            life_read_rows(queue, life, 0, 0, plain->height, ends[singly] = must(malloc(bytes)));
            life_destroy(life);
        }
        EXPECT(memcmp(ends[0], ends[1], bytes) == 0, "%dx%d differs", plain->width, plain->height);
        free(ends[0]);
        free(ends[1]);
    }
}

/* The tiles are 29 cells wide and 7 high, so most of them lie across two words. */
static void changes_are_counted(struct queue *queue)
{
    enum { COLUMNS = 10, ROWS = 9, WIDTH = 29, HEIGHT = 7 };
    struct rectangle region = { 11, 5, COLUMNS * WIDTH, ROWS * HEIGHT };
    struct pair pair = pair_create(queue, (struct plain_board){ 301, 77, star_wars, true, NULL });
    struct buffer *memory = must(buffer_create(queue, life_changes_bytes()));
    uint8_t *before = must(calloc(pair.cells, 1));
    fill_at_random(&pair);
    for (int look = 0; look < 3; look++) {
        int changes[ROWS * COLUMNS] = { 0 };
        for (int y = 0; y < region.height; y++)
            for (int x = 0, i = (region.y + y) * 301 + region.x; x < region.width; x++, i++)
                changes[y / HEIGHT * COLUMNS + x / WIDTH] +=
                    (before[i] == 1) != (pair.plain.cells[i] == 1);
        float shares[ROWS * COLUMNS];
        life_measure_changes(queue, pair.life, memory, region, (struct size){ COLUMNS, ROWS },
                             shares);
        for (int i = 0; i < ROWS * COLUMNS; i++)
            EXPECT(lroundf(shares[i] * WIDTH * HEIGHT) == changes[i], "look %d miscounts tile %d",
                   look, i);
        memcpy(before, pair.plain.cells, pair.cells);
        advance_both(&pair, 3 * look);
    }
    free(before);
    buffer_destroy(memory);
    pair_destroy(&pair);
}

/* A running board moves under a rule with dying states. */
static void swapped_cells(struct queue *queue)
{
    struct pair a = pair_create(queue, (struct plain_board){ 301, 77, LIFE_CONWAY, true, NULL });
    struct pair b = pair_create(queue, (struct plain_board){ 301, 77, star_wars, true, NULL });
    fill_at_random(&a);
    advance_both(&a, 5);

    life_swap_cells(a.life, b.life);
    memcpy(b.plain.cells, a.plain.cells, a.cells);
    memset(a.plain.cells, 0, a.cells);
    EXPECT(life_generation(a.life) == 0 && life_generation(b.life) == 5, "generations stayed");
    b.generation = 5;
    expect_alike(&a);
    advance_both(&b, 7);
    pair_destroy(&a);
    pair_destroy(&b);
}

static void round_soup(struct queue *queue)
{
    struct pair pair = pair_create(queue, (struct plain_board){ 120, 70, LIFE_CONWAY, true, NULL });
    life_fill_random(queue, pair.life,
                     &(struct life_soup){ 1, 1, { 10, 5, 100, 60 }, .round = true });
    download(&pair);
    for (int y = 0; y < 70; y++) {
        for (int x = 0; x < 120; x++) {
            double out = hypot((x + 0.5 - 60) / 50, (y + 0.5 - 35) / 30);
            EXPECT(fabs(out - 1) < 0.03 || pair.plain.cells[y * 120 + x] == (out < 1), "at %d,%d",
                   x, y);
        }
    }
    pair_destroy(&pair);
}

static void soups(struct queue *queue)
{
    const struct plain_board plain = { 301, 200, LIFE_CONWAY, true, NULL };
    const struct rectangle region = { 33, 5, 230, 190 };
    static const double densities[] = { 0, 0.03, 0.3, 0.5, 1 };
    for (size_t i = 0; i < COUNT_OF(densities); i++) {
        struct pair whole = pair_create(queue, plain), part = pair_create(queue, plain);
        life_fill_random(queue, whole.life,
                         &(struct life_soup){ i, densities[i], { 0, 0, 301, 200 }, false });
        life_fill_random(queue, part.life, &(struct life_soup){ i, densities[i], region, false });
        download(&whole);
        expect_alike(&whole);
        double fraction = (double)plain_population(&whole) / (double)whole.cells;
        double spread = sqrt(densities[i] * (1 - densities[i]) / (double)whole.cells);
        EXPECT(fabs(fraction - densities[i]) <= 4 * spread, "density %g gave %g", densities[i],
               fraction);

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
static void soup_of_a_seed(struct queue *queue)
{
    struct pair pair = pair_create(queue, (struct plain_board){ 100, 70, LIFE_CONWAY, true, NULL });
    life_fill_random(queue, pair.life, &(struct life_soup){ 42, 0.3, { 0, 0, 100, 70 }, false });
    download(&pair);
    EXPECT(crc32_of(&pair) == 0x1a1f255e, "the soup's CRC is %#x", crc32_of(&pair));
    pair_destroy(&pair);
}

static struct life_rule known_rule(const char *text)
{
    struct life_rule rule = { 0 };
    if (strcmp(text, "/2/3") == 0)
        return (struct life_rule){ .birth = 1 << 2, .dying_states = 1 };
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
        if (*rle == 'o' || *rle == 'A')
            memset(&pair->plain.cells[y * pair->plain.width + x], 1, (size_t)run);
        x = *rle == '$' ? left : x + run;
        y += *rle == '$' ? run : 0;
    }
    upload(pair);
}

static void known_board(struct queue *queue, char *line)
{
    enum {
        NAME,
        RLE,
        RULE,
        TOPOLOGY,
        WIDTH,
        HEIGHT,
        GENERATIONS,
        POPULATION,
        X,
        Y,
        ALIVE,
        CRC,
        COLUMNS
    };
    char *text[COLUMNS];
    int number[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        text[i] = must(strsep(&line, "\t"));
        number[i] = (int)strtol(text[i], NULL, 10);
    }
    struct pair pair = pair_create(queue, (struct plain_board){ number[WIDTH], number[HEIGHT],
                                                                known_rule(text[RULE]),
                                                                *text[TOPOLOGY] == 'T', NULL });
    place_known(&pair, text[RLE], number[X], number[Y]);
    run_to(queue, pair.life, (uint64_t)number[GENERATIONS]);
    download(&pair);
    EXPECT(life_population(queue, pair.life, 0, number[HEIGHT]) == (uint64_t)number[POPULATION] &&
               crc32_of(&pair) == strtoul(text[CRC], NULL, 16),
           "%s ends otherwise than it does in Golly", text[NAME]);
    pair_destroy(&pair);
}

static void known_boards(struct queue *queue)
{
    FILE *table = open_known("life.tsv");
    int boards = 0;
    for (char line[4096]; fgets(line, sizeof line, table); boards++)
        known_board(queue, line);
    EXPECT(boards > 0, "the table is empty");
    fclose(table);
}

static double distance_from(const struct life_stroke *stroke, int x, int y)
{
    double dx = stroke->x - stroke->from_x, dy = stroke->y - stroke->from_y;
    double right = x - stroke->from_x, down = y - stroke->from_y;
    double along = CLAMP((right * dx + down * dy) / MAX(dx * dx + dy * dy, 1), 0, 1);
    return hypot(right - along * dx, down - along * dy);
}

/* For a density of 0 or 1. Returns false if some cell is too close to the outline to call. */
static bool draw_plainly(const struct plain_board *plain, const struct life_stroke *stroke)
{
    const struct rectangle *bounds = &stroke->bounds;
    double radius = stroke->density > 0 ? MAX(stroke->radius, 0.75) : 0.75;
    bool certain = true;
    for (int y = bounds->y; y < bounds->y + bounds->height; y++)
        for (int x = bounds->x; x < bounds->x + bounds->width; x++) {
            int column = (x + 1000 * plain->width) % plain->width;
            int row = (y + 1000 * plain->height) % plain->height;
            double distance = distance_from(stroke, x, y);
            certain &= fabs(distance - radius) > 1e-4;
            if (distance < radius && (plain->torus || (column == x && row == y)))
                plain->cells[row * plain->width + column] = 1;
        }
    return certain;
}

static int random_between(int low, int high)
{
    return low + (int)random_below((uint32_t)(high - low + 1));
}

static void strokes(struct queue *queue)
{
    for (int i = 0; i < 300; i++) {
        struct life_rule rule = LIFE_CONWAY;
        rule.dying_states = i % 3 ? 0 : 5;
        struct pair pair =
            pair_create(queue, (struct plain_board){ random_between(1, 100), random_between(1, 60),
                                                     rule, random_below(2), NULL });
        for (size_t cell = 0; cell < pair.cells; cell++)
            pair.plain.cells[cell] =
                (uint8_t)(random_below(4) ? 0 : random_below(rule.dying_states + 2U));
        upload(&pair);

        struct life_stroke stroke = { .radius = random_below(1200) / 101.0, .density = i % 4 > 0 };
        stroke.from_x = random_between(-40, 120);
        stroke.from_y = random_between(-40, 80);
        stroke.x = i % 5 < 2 ? stroke.from_x : random_between(-40, 120);
        stroke.y = i % 5 % 2 ? stroke.from_y : random_between(-40, 80);
        stroke.bounds =
            (struct rectangle){ random_between(-60, 10), random_between(-60, 10), 150, 110 };
        life_draw_stroke(queue, pair.life, NULL, &stroke);
        if (draw_plainly(&pair.plain, &stroke))
            expect_alike(&pair);
        pair_destroy(&pair);
    }
}

/* Every cell survives under this rule, so the stroke must be whole in the next generation. */
static void stroke_between_slices(struct queue *queue)
{
    enum { SIDE = 256 };
    for (uint16_t dying = 0; dying <= 2; dying += 2) {
        struct pair pair = pair_create(
            queue, (struct plain_board){
                       SIDE, SIDE, { .survival = 0x1ff, .dying_states = dying }, true, NULL });
        struct life_stroke stroke = { 9, -20, 200, 220, 4.3, { 0, -30, SIDE, SIDE }, .density = 1 };
        pair.life->slice_rows = SIDE / 2.0;
        life_advance(queue, pair.life, 1);
        life_draw_stroke(queue, pair.life, NULL, &stroke);
        EXPECT(pair.life->pending_rows == SIDE / 2, "%d rows are done", pair.life->pending_rows);
        draw_plainly(&pair.plain, &stroke);
        expect_alike(&pair);
        run_to(queue, pair.life, ++pair.generation);
        expect_alike(&pair);
        pair_destroy(&pair);
    }
}

const struct check life_checks[] = {
    { "Life at awkward sizes", awkward_sizes },
    { "Life under random rules", random_rules },
    { "Life under random Generations rules", random_generations_rules },
    { "Life under random maps", random_mapped_rules },
    { "Life on large tori", large_tori },
    { "Life on large boards, in long slices", long_slices },
    { "cells that come and go are counted", changes_are_counted },
    { "two boards swap their cells", swapped_cells },
    { "a round soup fills its ellipse", round_soup },
    { "Life's known boards", known_boards },
    { "soups keep to their density and region", soups },
    { "a seed gives one soup", soup_of_a_seed },
    { "a stroke brings its cells to life", strokes },
    { "a stroke outlasts a sliced generation", stroke_between_slices },
    { 0 },
};
