/* The formats of patterns. */
#include <stdlib.h>

#include "common/text.h"
#include "daemon/life/formats/formats.h"
#include "daemon/life/pattern_file.h"
#include "tests/unit/unit.h"

static void broken_patterns_name_the_cause(UNUSED void **state)
{
    static const char *const cases[][2] = {
        { "", "no pattern" },
        { "x = 3, y = 3\nbo$2bo$3", "cut short" },
        { "x = 3, y = 3\nbo$2bo$\n", "cut short" },
        { "x = 3, y = 3\nbo$2bo\n", "cut short" },
        { "bo$2bo$3o", "cut short" },
        { "#C a\r\nx = 3, y = 3\r\nbo$2b?!", "line 3" },
        { "x = -1, y = 3\no!", "from 0 to" },
        { "99999999999999999999o!", "cells across" },
        { "x = 3000000000, y = 7\no!", "3000000000x7" },
        { "yPo!", "is not RLE" },
        { "!Name: Glider\n", "no pattern" },
        { "!Name: Glider\n.O.\n.#O\n", "line 3" },
        { "#Life 1.05\n#P one two\n*\n", "block's place" },
        { "#Life 1.06\n0 0\n1 2 3\n", "line 3" },
        { "2000000o!", "a run of live cells" },
        { "#Life 1.06\n-5000000000 0\n5000000000 1\n0 9\n", "10000000001x10" },
        { "[M2]\n*$\n4 0 2 0 0\n", "line 3" },
        { "[M2]\n*$\n5 1 0 0 0\n", "line 3" },
        { "[M2]\n*********$\n", "line 2" },
        { "[M2]\n1021 0 0 0 0\n", "1020 levels" },
        { "#MCell 4.20\n#L 3A\n#L 2Z\n", "line 3" },
        { "#MCell 4.20\n#BOARD 0x9\n#L A\n", "line 2" },
        { "#MCell 4.20\n#RULE 23/3\n", "no pattern" },
        { "#MCell 4.20\n#L 3A$\n3A\n", "line 3" },
        { "\x1f\x8b\x08", "cut short" },
        { "\x1f\x8bnot gzip at all", "damaged" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct pattern pattern = { 0 };
        struct error err;
        assert_int_equal(pattern_parse(cases[i][0], strlen(cases[i][0]), &pattern, &err), -EINVAL);
        assert_contains(err.text, cases[i][1]);
        pattern_finish(&pattern);
    }
}

static void every_format_gives_the_same_runs(UNUSED void **state)
{
    static const char *const gliders[] = {
        "\xef\xbb\xbf.O.\r\n..O  \r\nOOO\r\n\r\n",
        "\n!A glider\n!Rule: 23/3\n\n.o\n..o\nooo",
        "#Life 1.05\r#R 23/3\r#P 7 11\r***\r#P 8 9\r*\r.*\r",
        "x = 3, y = 3\nbo$2bo$3o\n",
        "#MCell 4.20\r\n#GAME Life\r\n#RULE 23/3\r\n#D A\r\n#L .A$..C$\r\n#L 3aB\r\n",
        "0 1\n1 1\n2 1\n\n2 0\n1 -1",
        "[M2]\n#R Life\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n",
    };
    for (size_t i = 0; i < COUNT_OF(gliders); i++) {
        struct pattern pattern = { 0 };
        struct error err;
        char picture[] = "... ... ...";
        size_t count;
        assert_int_equal(pattern_parse(gliders[i], strlen(gliders[i]), &pattern, &err), 0);
        assert_true(size_equal(pattern.size, (struct size){ 3, 3 }));
        for (const struct run *run = pattern_runs(&pattern, &count); count > 0; count--, run++)
            memset(&picture[4 * run->y + run->x], 'O', run->length);
        assert_string_equal(picture, ".O. ..O OOO");
        pattern_finish(&pattern);
    }
}

static void mcell_gives_a_rule_and_a_board(UNUSED void **state)
{
    static const char *const cases[][2] = {
        { "#MCell 2.0\n#L A", "B3/S23" },
        { "#MCell 2.0\n#GAME Generations\n#RULE /2/3\n#BOARD 80x60\n#WRAP 1\n#L A", "/2/3:T80,60" },
        { "#MCell 2.0\n#GAME Rules table\n#GOLLY WireWorld\n#RULE 1,0\n#BOARD 8x6\n#L A",
          "WireWorld:P8,6" },
        { "#MCell 2.0\n#GAME 1-D totalistic\n#RULE R2,C0,M1,S1,B2\n#L A",
          "MCell's 1-D totalistic" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct pattern pattern = { 0 };
        struct error err;
        assert_int_equal(pattern_parse(cases[i][0], strlen(cases[i][0]), &pattern, &err), 0);
        assert_string_equal(pattern.rule, cases[i][1]);
        pattern_finish(&pattern);
    }
}

static void a_vast_tree_opens_and_is_not_flattened(UNUSED void **state)
{
    static const struct {
        int levels;
        const char *cause;
    } cases[] = { { 20, "runs of cells" }, { 40, "cells across" }, { 70, "61 levels" } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[2048] = "[M2]\n*$\n";
        for (int level = 4, node = 1; level <= cases[i].levels; level++, node++)
            text_append(text, sizeof text, "%d %d %d %d %d\n", level, node, node, node, node);
        struct pattern pattern = { 0 };
        struct error err;
        struct pattern flat = { 0 };
        assert_int_equal(pattern_parse(text, strlen(text), &pattern, &err), 0);
        assert_true(pattern_is_tree(&pattern));
        assert_int_equal(macrocell_flatten(&pattern, &flat, &err), -EINVAL);
        assert_contains(err.text, cases[i].cause);
        assert_int_equal(flat.runs.size, 0);
        pattern_finish(&pattern);
    }
}

static void accepted_runs_lie_within_the_pattern(UNUSED void **state)
{
    static const char sample[] =
        "#N x\nx = 9, y = 4, rule = B3/S23:T20,20\n2bo3b2o$o2$\n12o3bo$bo!";
    static const char letters[] = "0123456789bo$!xy=, \n#A";
    uint64_t random = 1;
    int accepted = 0;
    for (int trial = 0; trial < 20000; trial++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof text);
        for (int i = 0; i < 3; i++) {
            char letter = letters[next_random(&random) % strlen(letters)];
            text[next_random(&random) % strlen(sample)] = letter;
        }
        struct pattern pattern = { 0 };
        struct error err;
        size_t count = 0;
        const struct run *runs = NULL;
        if (pattern_parse(text, strlen(text), &pattern, &err) == 0)
            runs = pattern_runs(&pattern, &count);
        accepted += count > 0;
        for (size_t i = 0; i < count; i++) {
            assert_in_range(runs[i].x + runs[i].length, 1, pattern.size.width);
            assert_in_range(runs[i].y, i ? runs[i - 1].y : 0, pattern.size.height - 1);
        }
        pattern_finish(&pattern);
    }
    assert_in_range(accepted, 1000, 19000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_patterns_name_the_cause),
        cmocka_unit_test(every_format_gives_the_same_runs),
        cmocka_unit_test(mcell_gives_a_rule_and_a_board),
        cmocka_unit_test(a_vast_tree_opens_and_is_not_flattened),
        cmocka_unit_test(accepted_runs_lie_within_the_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
