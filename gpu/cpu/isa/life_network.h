/* One generation of a compiled rule on the CPU. */
#pragma once

#include "gpu/cpu/isa/isa.h"

/* Steps some rows of a life_step pass that has a program. */
cpu_range ISA_NAME(network_rows);
