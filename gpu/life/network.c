#include "gpu/life/network.h"

int network_add(struct network *network, int table, int a, int b, int c)
{
    network->gates[network->gate_count] =
        (struct logic_gate){ { (uint8_t)a, (uint8_t)b, (uint8_t)c }, (uint8_t)table };
    return NETWORK_INPUTS + network->gate_count++;
}

/* Copies the gates behind a signal, and returns its number in the copy. */
// NOLINTNEXTLINE(misc-no-recursion)
static int copy_signal(const struct network *from, int signal, struct network *to, uint8_t *copies)
{
    if (signal < NETWORK_INPUTS)
        return signal;
    if (!copies[signal]) {
        const struct logic_gate *gate = &from->gates[signal - NETWORK_INPUTS];
        int inputs[3];
        for (int i = 0; i < 3; i++)
            inputs[i] = copy_signal(from, gate->inputs[i], to, copies);
        copies[signal] = (uint8_t)network_add(to, gate->table, inputs[0], inputs[1], inputs[2]);
    }
    return copies[signal];
}

void network_prune(struct network *network)
{
    struct network pruned = { 0 };
    uint8_t copies[NETWORK_SIGNALS_MAX] = { 0 };
    pruned.outputs[0] = (uint8_t)copy_signal(network, network->outputs[0], &pruned, copies);
    *network = pruned;
}

/* Joins the digits of the age that are set in `which`, by a table that is an AND or an OR. */
static int join_digits(struct network *network, int table, unsigned which)
{
    int joined = SIGNAL_AGES + __builtin_ctz(which);
    for (which &= which - 1; which; which &= which - 1) {
        int first = SIGNAL_AGES + __builtin_ctz(which);
        if (which & (which - 1))
            which &= which - 1;
        joined = network_add(network, table, joined, first, SIGNAL_AGES + __builtin_ctz(which));
    }
    return joined;
}

void network_add_ages(struct network *network, unsigned dying_states)
{
    enum { ANY = GATE_A | GATE_B | GATE_C, ALL = GATE_A & GATE_B & GATE_C };
    if (dying_states == 0)
        return;
    int digits = 32 - __builtin_clz(dying_states), next = network->outputs[0];
    int dying = join_digits(network, ANY, (1U << digits) - 1);
    /* No age is past the last, so only the last has all of the digits that it has. */
    int last = join_digits(network, ALL, dying_states);
    network->digits = (uint8_t)digits;
    network->outputs[0] = (uint8_t)network_add(network, GATE_A & ~GATE_B, next, dying, dying);

    int carry = network_add(network, GATE_A | (GATE_B & ~GATE_C), dying, SIGNAL_CELLS, next);
    for (int digit = 0; digit < digits; digit++) {
        int age = SIGNAL_AGES + digit;
        network->outputs[1 + digit] =
            (uint8_t)network_add(network, (GATE_A ^ GATE_B) & ~GATE_C, age, carry, last);
        if (digit == 0) /* a cell with an odd age is dying, and so has a carry */
            carry = age;
        else if (digit < digits - 1)
            carry = network_add(network, ALL, carry, age, age);
    }
}

bool network_reads(const struct network *network, int row_signal)
{
    for (int gate = 0; gate < network->gate_count; gate++) {
        for (int i = 0; i < 3; i++) {
            int signal = network->gates[gate].inputs[i];
            if (signal < SIGNAL_AGES && signal % ROW_SIGNALS == row_signal)
                return true;
        }
    }
    return false;
}
