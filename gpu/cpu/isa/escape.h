/* The CPU's escape kernel in each precision, for escape.c to choose from. */
#pragma once

#include "gpu/cpu/isa/isa.h"
#include "gpu/kernels/escape.h"

/* Iterates up to ESCAPE_BATCH of a pass's orbits. Returns how many it put in `survivors`. */
typedef uint32_t escape_batch(const struct escape_pass *pass, uint32_t first, uint32_t count,
                              struct orbit *survivors);

escape_batch ISA_NAME(escape_double), ISA_NAME(escape_single), ISA_NAME(deep_double),
    ISA_NAME(deep_single);
