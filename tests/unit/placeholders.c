/* The placeholders of captions, and how their figures are written. */
#include <math.h>
#include <stdlib.h>

#include "daemon/signage/placeholders.h"
#include "tests/unit/unit.h"

/* Compares what a reader sees, which leaves out the marks that isolate each figure. */
static void expect_text(const char *text, struct figures figures, const char *expected)
{
    static const char opening[] = { '\xe2', '\x81', '\xa6', 0 }, closing[] = "\xe2\x81\xa9";
    struct bytes out = { 0 };
    struct error err;
    assert_int_equal(placeholders_check(text, ~0U, &err), 0);
    assert_int_equal(placeholders_expand(text, &figures, &out), 0);
    for (char *mark; (mark = strstr(out.data, opening)) || (mark = strstr(out.data, closing));)
        memmove(mark, mark + 3, strlen(mark + 3) + 1);
    assert_string_equal(out.data, expected);
    bytes_finish(&out);
}

static void counts_are_exact_in_128_bits(UNUSED void **state)
{
    expect_text("{generation}, {Population}", (struct figures){ .population = 1000 }, "0, 1,000");
    expect_text("{generation}", (struct figures){ .generation = (UINT64_C(1) << 53) + 1 },
                "9,007,199,254,740,993");
    expect_text("{population}", (struct figures){ .population = ~(uint128_t)1 },
                "340,282,366,920,938,463,463,374,607,431,768,211,454");
    expect_text("{population}", (struct figures){ .population = ~(uint128_t)0 }, ">\u00a010³⁸");
}

static struct figures magnified(double power_of_ten)
{
    return (struct figures){ .span_log2 = 2 - power_of_ten * log2(10) };
}

static void a_deep_zoom_has_a_power_of_ten(UNUSED void **state)
{
    expect_text("{zoom} {depth}", magnified(-1), "1 0.0");
    expect_text("{zoom} {depth}", magnified(6), "1,000,000 5.4");
    expect_text("{zoom}", magnified(12.5), "3.2\u00a0×\u00a010¹²");
    expect_text("{zoom}", magnified(12.9999), "1.0\u00a0×\u00a010¹³");
    expect_text("{zoom} {depth}", magnified(9876.3), "2.0\u00a0×\u00a010⁹⁸⁷⁶ 9875.7");
}

/* The counts are those of Gauss's circle problem. */
static void only_proven_digits_of_pi_are_given(UNUSED void **state)
{
    expect_text("{pi} {digits}", (struct figures){ .radius = 1, .points = 5 }, "… 0");
    expect_text("{pi} {digits}", (struct figures){ .radius = 50, .points = 7845 }, "3… 0");
    expect_text("{pi} {digits} {radius} {points}",
                (struct figures){ .radius = 1000000, .points = 3141592649625 },
                "3.1415… 4 1,000,000 3,141,592,649,625");
}

static void the_clock_is_local(UNUSED void **state)
{
    setenv("TZ", "IST-5:30", 1);
    expect_text("{date} {time}", (struct figures){ .minute = 30000000 }, "2027-01-15 13:30");
}

static void other_braces_are_text(UNUSED void **state)
{
    struct figures figures = { .generation = 7 };
    expect_text("{{generation}} {{{generation}}}", figures, "{generation} {7}");
    expect_text("{1, 2} { } {a b} }{ %s {generation", figures,
                "{1, 2} { } {a b} }{ %s {generation");
}

static void lines_without_their_figures_are_left_out(UNUSED void **state)
{
    struct bytes out = { 0 };
    const char *text = "a {zoom}\n{{zoom}}\n{generation} {pi}\n{generation}";
    assert_int_equal(placeholders_figures(text), FIGURE_ZOOM | FIGURE_GENERATION | FIGURE_CIRCLE);
    assert_int_equal(placeholders_select_lines(text, FIGURE_GENERATION, &out), 0);
    assert_string_equal(out.data, "{{zoom}}\n{generation}");
    bytes_finish(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_exact_in_128_bits),
        cmocka_unit_test(a_deep_zoom_has_a_power_of_ten),
        cmocka_unit_test(only_proven_digits_of_pi_are_given),
        cmocka_unit_test(the_clock_is_local),
        cmocka_unit_test(other_braces_are_text),
        cmocka_unit_test(lines_without_their_figures_are_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
