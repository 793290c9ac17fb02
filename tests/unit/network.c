/* Networks of gates against the rules that they come from, and the PTX that is written for them. */
#include <stdlib.h>

#include "gpu/kernels/soup.h"
#include "gpu/life/ptx.h"
#include "tests/unit/unit.h"

static const struct life_rule high_life = { .birth = 0x48, .survival = 0xc };

/* Returns the next state of a block's centre, which is dying if it has an age. */
static int next_state(const struct network *network, unsigned block, int age)
{
    int signals[NETWORK_SIGNALS_MAX] = { 0 };
    for (size_t row = 0; row < 3; row++) {
        int *inputs = &signals[row * ROW_SIGNALS], sum = 0;
        for (int column = 0; column < 3; column++)
            sum += inputs[ROW_LEFT + column] = (int)block >> (8 - 3 * (int)row - column) & 1;
        inputs[ROW_ONES] = sum % 2;
        inputs[ROW_TWOS] = sum / 2;
    }
    for (int digit = 0; digit < network->digits; digit++)
        signals[SIGNAL_AGES + digit] = age >> digit & 1;
    for (int i = 0; i < network->gate_count; i++) {
        const uint8_t *in = network->gates[i].inputs;
        signals[NETWORK_INPUTS + i] =
            network->gates[i].table >> (4 * signals[in[0]] + 2 * signals[in[1]] + signals[in[2]]) &
            1;
    }
    int next_age = 0;
    for (int digit = 0; digit < network->digits; digit++)
        next_age |= signals[network->outputs[1 + digit]] << digit;
    assert_false(next_age && signals[network->outputs[0]]);
    return next_age ? 1 + next_age : signals[network->outputs[0]];
}

static struct network expect_right(const struct life_rule *rule)
{
    struct network network = network_for_rule(rule, NETWORK_QUICK);
    for (unsigned block = 0; block < LIFE_BLOCKS; block++) {
        bool alive = block & LIFE_BLOCK_CENTRE, lives = life_rule_next(rule, block);
        assert_int_equal(next_state(&network, block, 0),
                         alive && !lives && rule->dying_states ? 2 : lives);
        for (int age = 1; age <= rule->dying_states && !alive; age++)
            assert_int_equal(next_state(&network, block, age),
                             age == rule->dying_states ? 0 : age + 2);
    }
    return network;
}

/* The GPU's tiles pass only the sums between threads for such a rule. */
static void rules_that_count_need_only_sums(UNUSED void **state)
{
    for (uint64_t i = 0; i < 24; i++) {
        uint64_t bits = i < 2 ? -i : soup_mix(i);
        struct network network =
            expect_right(&(struct life_rule){ .birth = bits & 511, .survival = bits >> 9 & 511 });
        assert_in_range(network.gate_count, 1, 11);
        assert_false(network_reads(&network, ROW_LEFT) || network_reads(&network, ROW_RIGHT));
    }
}

static void any_map_has_a_network(UNUSED void **state)
{
    for (uint64_t i = 0; i < 16; i++) {
        struct life_rule rule = { .mapped = true, .dying_states = i % 4 ? 0 : 254 };
        for (uint64_t word = 0; word < COUNT_OF(rule.map); word++) {
            rule.map[word] = UINT32_MAX;
            for (uint64_t turn = 0; turn < i % 8; turn++)
                rule.map[word] &= (uint32_t)soup_mix(i << 16 | word << 8 | turn);
        }
        expect_right(&rule);
    }
}

static void cells_age_through_any_number_of_states(UNUSED void **state)
{
    static const uint16_t counts[] = { 1, 2, 3, 4, 5, 7, 8, 15, 21, 64, 127, 128 };
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        struct life_rule rule = high_life;
        rule.dying_states = counts[i];
        expect_right(&rule);
    }
}

static void a_kernel_is_cut_out_and_filled_in(UNUSED void **state)
{
    static const char template_text[] =
        ".version 9.0\n"
        ".visible .entry one_more(\n)\n{\n// shimmer.planes %x;\n}\n"
        ".visible .entry one(\n)\n{\n// shimmer.planes %p;\n// shimmer.sums %s;\n"
        "// shimmer.rule o0 o1 o2 o3 o4 o5 o6 o7 o8 nw n ne n1 n2 w c e c1 c2 sw s se s1 s2 "
        "a0 a1 a2 a3 a4 a5 a6 a7;\nret;\n}\n"
        ".visible .entry two(\n)\n{\n// shimmer.sums %y;\n}\n";
    struct network network = { .digits = 1, .outputs = { NETWORK_INPUTS + 1, SIGNAL_AGES + 7 } };
    int first = network_add(&network, GATE_PARITY, ROW_LEFT, SIGNAL_CELLS, SIGNAL_AGES - 1);
    network_add(&network, GATE_MAJORITY, first, ROW_ONES, SIGNAL_AGES);

    char *text = ptx_for_network(template_text, "one", &network, true);
    assert_string_equal(text, ".version 9.0\n"
                              ".visible .entry one(\n)\n{\nmov.b32 %p, 2;\nmov.b32 %s, 1;\n"
                              "{\n.reg .b32 gate<2>;\n"
                              "lop3.b32 gate0, nw, c, s2, 150;\n"
                              "lop3.b32 gate1, gate0, n1, a0, 232;\n"
                              "mov.b32 o0, gate1;\nmov.b32 o1, a7;\nmov.b32 o2, 0;\n"
                              "mov.b32 o3, 0;\nmov.b32 o4, 0;\nmov.b32 o5, 0;\nmov.b32 o6, 0;\n"
                              "mov.b32 o7, 0;\nmov.b32 o8, 0;\n}\nret;\n}\n");
    free(text);
    assert_null(ptx_for_network(template_text, "three", &network, true));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_that_count_need_only_sums),
        cmocka_unit_test(any_map_has_a_network),
        cmocka_unit_test(cells_age_through_any_number_of_states),
        cmocka_unit_test(a_kernel_is_cut_out_and_filled_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
