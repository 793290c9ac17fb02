/* Rules and RLE text. */
#include <stdlib.h>

#include "daemon/life/pattern.h"
#include "tests/unit/unit.h"

static void rules_take_every_spelling(UNUSED void **state)
{
    static const char *const cases[][2] = {
        { "b3s23", "B3/S23" },     { "S23/B36", "B36/S23" },   { "23/3", "B3/S23" },
        { "/2", "B2/S" },          { " B3 / S32 ", "B3/S23" }, { "HighLife", "B36/S23" },
        { "B0/S8:P4,5", "B0/S8" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct rule rule;
        struct error err;
        char text[RULE_TEXT_SIZE];
        assert_int_equal(rule_parse(cases[i][0], &rule, &err), 0);
        rule_format(rule.counts, text);
        assert_string_equal(text, cases[i][1]);
    }
}

static void other_rules_are_refused_by_name(UNUSED void **state)
{
    static const char *const cases[][2] = {
        { "B9/S2", "B9/S2" }, { "/2/3", "/2/3" },          { "B2-a/S12", "B2-a" },
        { "B2/S34H", "34H" }, { "B3/S23:K10,10", ":K10" }, { "B3/S23:T0,5", ":T0,5" },
        { "", "rule" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct rule rule;
        struct error err;
        assert_int_equal(rule_parse(cases[i][0], &rule, &err), -EINVAL);
        assert_contains(err.text, cases[i][1]);
    }
}

static void broken_patterns_name_the_cause(UNUSED void **state)
{
    static const char *const cases[][2] = {
        { "", "no pattern" },
        { "x = 3, y = 3\nbo$2bo$3", "cut short" },
        { "#C a\r\nx = 3, y = 3\r\nbo$2b?!", "line 3" },
        { "x = -1, y = 3\no!", "from 0 to" },
        { "99999999999999999999o!", "cells across" },
        { "x = 2, y = 1, rule = /2/3\nAB!", "more than two states" },
        { "!Name: Glider\n.O.\n", ".cells" },
        { "#Life 1.06\n0 0\n", "1.06" },
        { "[M2] (golly)\n", "macrocell" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct pattern pattern = { 0 };
        struct error err;
        assert_int_equal(pattern_parse(cases[i][0], strlen(cases[i][0]), &pattern, &err), -EINVAL);
        assert_contains(err.text, cases[i][1]);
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
        cmocka_unit_test(rules_take_every_spelling),
        cmocka_unit_test(other_rules_are_refused_by_name),
        cmocka_unit_test(broken_patterns_name_the_cause),
        cmocka_unit_test(accepted_runs_lie_within_the_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
