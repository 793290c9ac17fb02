/* On the CPU, a compiled rule is its network, which isa/life_network.c interprets. */
#pragma once

#include "gpu/life/program.h"

struct cpu_program {
    struct life_program base;
    struct network network;
};
