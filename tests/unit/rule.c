/* Rule strings. The spellings that come back are those of Golly 3.3. */
#include "daemon/life/rule.h"

#include <stdio.h>

#include "tests/unit/unit.h"

#define LIFE_MAP \
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"

static struct life_rule parsed(const char *text)
{
    struct rule rule;
    struct error err;
    if (rule_parse(text, &rule, &err) < 0)
        fail_msg("%s", err.text);
    return rule.counts;
}

static void rules_take_every_spelling(UNUSED void **state)
{
    static const char *const cases[][2] = {
        { "b3s23", "B3/S23" },
        { "S23/B36", "B36/S23" },
        { "23/3", "B3/S23" },
        { "/2", "B2/S" },
        { " B3 / S32 ", "B3/S23" },
        { "HighLife", "B36/S23" },
        { "B0/S8:P4,5", "B0/S8" },
        { "Day & Night", "B3678/S34678" },
        { "Brian's Brain", "/2/3" },
        { "B2/S345/C4", "345/2/4" },
        { "B2S345C4", "345/2/4" },
        { "g4b2s345", "345/2/4" },
        { "B2/S/3", "/2/3" },
        { "345/2/256", "345/2/256" },
        { "23/3/2", "B3/S23" },
        { "B3_S23", "B3/S23" },
        { "B24", "B24/S" },
        { "S23", "B/S23" },
        { "B3/2a34", "B3/S2a34" },
        { "b3s23c4", "B3/S23c4" },
        { "b2s345c4", "345/2/4" },
        { "b3s23c21", "23/3/21" },
        { "b3s23c49", "23/3/49" },
        { "B2a/S3c2", "B2a/S23c" },
        { "tlife", "B3/S2-i34q" },
        { "B2cekin/S12", "B2-a/S12" },
        { "B4-qjrtwz/S", "B4aceikny/S" },
        { "B3aceinq/S", "B3-jkry/S" },
        { "B2aceikn3/S", "B23/S" },
        { "B2-aceikn3/S", "B3/S" },
        { "B2nic/S3i/C5", "3i/2cin/5" },
        { "34/2h", "B2/S34H" },
        { "B2/S013V", "B2/S013V" },
        { "B2/S34/C4H", "34/2/4H" },
        { "w22", "W22" },
        { LIFE_MAP "==", LIFE_MAP },
        { LIFE_MAP "/256", LIFE_MAP "/256" },
        { "MAPARYXfhZofugWaH7oaIDogA", "MAPARYXfhZofugWaH7oaIDogA" },
        { "MAPAR/X/g/12", "MAPAR/X/g/12" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[RULE_TEXT_SIZE];
        rule_format(parsed(cases[i][0]), text);
        assert_string_equal(text, cases[i][1]);
    }
}

static void other_rules_are_refused_by_name(UNUSED void **state)
{
    static const char *const cases[] = {
        "B9/S2", "/2/257", "/2/1",    "23",      "B3/S239", "B5/SV",       "B7/S3H",
        "B1a/S", "B5z/S",  "B2a/S3H", "B2H/S34", "B3/B3",   "LifeSuper",   "W23",
        "W256",  "MAPAAA", "H",       "C4",      "",        "MAPAAAAAA/1",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct rule rule;
        struct error err;
        char quoted[32];
        snprintf(quoted, sizeof quoted, "\"%s\"", cases[i]);
        assert_int_equal(rule_parse(cases[i], &rule, &err), -EINVAL);
        assert_contains(err.text, quoted);
    }
}

static void a_rule_of_counts_needs_no_map_however_it_is_written(UNUSED void **state)
{
    static const char *const spellings[] = { LIFE_MAP, "B3/S2aceikn3", "Life" };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        struct life_rule rule = parsed(spellings[i]);
        assert_false(rule.mapped);
        assert_true(life_rule_equal(&rule, &LIFE_CONWAY));
    }
    static const char *const others[] = { "B3/S23H", "B3/S23V", "B3/S23-y", "23/3/3" };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        struct life_rule rule = parsed(others[i]);
        assert_false(life_rule_equal(&rule, &LIFE_CONWAY));
    }
}

static void suffixes_come_back_as_golly_writes_them(UNUSED void **state)
{
    static const char *const cases[][2] = {
        { "t30", "T30,30" },
        { "T16-3,12", "T16-3,12" },
        { "T16,12+15", "T16,12+3" },
        { "T0,12", "T0,12" },
        { "T12,0", "T12,0" },
        { "P0,5", "P0,5" },
        { "K16,12", "K16,12*" },
        { "K16*+3,12", "K16*+1,12" },
        { "K15*+1,12", "K15*,12" },
        { "K5,6*-1", "K5,6*+1" },
        { "C5", "C5,5" },
        { "S14", "S14" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct topology topology;
        struct error err;
        char text[TOPOLOGY_TEXT_SIZE];
        assert_int_equal(topology_parse(cases[i][0], &topology, &err), 0);
        topology_format(&topology, text);
        assert_string_equal(text, cases[i][1]);
    }
}

static void impossible_suffixes_name_the_fault(UNUSED void **state)
{
    static const char *const cases[][2] = {
        { "", "such as" },        { "X5,5", ":X5,5" },        { "T2000000", "1048576" },
        { "T-5,5", "such as" },   { "K0,5", "side of 0" },    { "S5,6", "equal" },
        { "K5*,5*", "one side" }, { "T5*,5", "Klein" },       { "T0+1,5", "shift" },
        { "C5+1,5", "shift" },    { "T5+1,5+1", "one side" }, { "K16*,12+1", "with the *" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct topology topology;
        struct error err;
        assert_int_equal(topology_parse(cases[i][0], &topology, &err), -EINVAL);
        assert_contains(err.text, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_take_every_spelling),
        cmocka_unit_test(other_rules_are_refused_by_name),
        cmocka_unit_test(a_rule_of_counts_needs_no_map_however_it_is_written),
        cmocka_unit_test(suffixes_come_back_as_golly_writes_them),
        cmocka_unit_test(impossible_suffixes_name_the_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
