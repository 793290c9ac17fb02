/* Life under compiled rules. */
#include <math.h>
#include <time.h>

#include "gpu/life/program.h"
#include "tests/kernels/harness.h"
#include "tests/kernels/reference.h"

static const struct life_rule day_and_night = { .birth = 0x1c8, .survival = 0x1d8 },
                              star_wars = { .birth = 0x4, .survival = 0x38, .dying_states = 2 };

static void run_to(struct queue *queue, struct life *life, uint64_t goal)
{
    while (life_generation(life) < goal)
        life_advance(queue, life, goal);
}

/* Waits for the compiler. Returns NULL if the back end does not compile such a rule. */
static struct life_program *compile(struct queue *queue, const struct plain_board *plain)
{
    struct life_program *program = life_program_create(
        queue, (struct size){ plain->width, plain->height }, &plain->rule, plain->torus, INFINITY);
    while (life_program_depth(program) == PROGRAM_COMPILING)
        nanosleep(&(struct timespec){ .tv_nsec = 5000000 }, NULL);
    EXPECT(!program || life_program_depth(program) > 0, "a rule did not compile");
    EXPECT(program || !plain->rule.mapped, "a mapped rule has no program");
    return program;
}

/* The built-in kernels are the reference here, since the plain code is too slow for large boards.
 */
static void try_compiled(struct queue *queue, struct plain_board plain)
{
    enum { FIRST_GENERATIONS = 5, GENERATIONS = 75 };
    struct life_program *program = compile(queue, &plain);
    if (!program)
        return;
    size_t bytes = life_row_bytes(plain.width) * (size_t)plain.height;
    struct life *lives[2];
    uint8_t *ends[2];
    for (int i = 0; i < 2; i++) {
        lives[i] = must(life_create(queue, plain.width, plain.height));
        ends[i] = must(malloc(bytes));
        life_set_rule(lives[i], plain.rule, plain.torus);
        life_fill_random(queue, lives[i],
                         &(struct life_soup){ 3, 0.4, { 0, 0, plain.width, plain.height }, false });
        run_to(queue, lives[i], FIRST_GENERATIONS);
        life_set_program(lives[i], i ? program : NULL);
        run_to(queue, lives[i], GENERATIONS);
    }
    for (int plane = 0; plane < life_plane_count(plain.rule); plane++) {
        for (int i = 0; i < 2; i++)
            life_read_rows(queue, lives[i], plane, 0, plain.height, ends[i]);
        EXPECT(memcmp(ends[0], ends[1], bytes) == 0, "%dx%d, torus %d, mapped %d: plane %d differs",
               plain.width, plain.height, plain.torus, plain.rule.mapped, plane);
    }
    for (int i = 0; i < 2; i++) {
        life_destroy(lives[i]);
        free(ends[i]);
    }
    life_program_destroy(program);
}

/* A map that differs from a rule that counts in some random blocks. */
static struct life_rule mapped_like(struct life_rule rule, int changes)
{
    for (unsigned block = 0; block < LIFE_BLOCKS; block++)
        rule.map[block / 32] |= (uint32_t)life_rule_next(&rule, block) << block % 32;
    for (int i = 0; i < changes; i++)
        rule.map[random_below(COUNT_OF(rule.map))] ^= 1U << random_below(32);
    rule.mapped = true;
    return rule;
}

/* The sizes reach each kernel of the GPU's template, and there are more than it keeps. */
static void compiled_rules(struct queue *queue)
{
    struct life_rule long_fade = day_and_night, longest_fade = star_wars, b0 = day_and_night;
    long_fade.dying_states = 11;
    longest_fade.dying_states = LIFE_STATES_MAX - 2;
    b0.birth |= 1;
    const struct plain_board boards[] = {
        { 1, 1, mapped_like(b0, 9), true, NULL },
        { 33, 7, mapped_like(star_wars, 4), true, NULL },
        { 301, 77, mapped_like(b0, 1000), false, NULL },
        { 2113, 40, mapped_like(long_fade, 3), true, NULL },
        { 4128, 21, mapped_like(longest_fade, 2), false, NULL },
        { 2048, 1300, mapped_like(LIFE_CONWAY, 5), true, NULL },
        { 1024, 1024, star_wars, true, NULL },
        { 2001, 2001, star_wars, false, NULL },
        { 4096, 4096, day_and_night, true, NULL },
        { 4001, 4001, b0, false, NULL },
        { 12288, 7000, b0, false, NULL },
        { 16001, 5501, star_wars, true, NULL },
        { 16001, 5501, star_wars, false, NULL },
        { 12288, 7000, star_wars, true, NULL },
        { 12288, 7000, longest_fade, false, NULL },
        { 16001, 5501, long_fade, true, NULL },
        { 16001, 5501, long_fade, false, NULL },
    };
    for (size_t i = 0; i < COUNT_OF(boards); i++)
        try_compiled(queue, boards[i]);
}

const struct check life_program_checks[] = {
    { "Life under compiled rules", compiled_rules },
    { 0 },
};
