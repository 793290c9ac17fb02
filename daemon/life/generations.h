/* A number of generations as a parameter, which may be far past the range of an int64_t. */
#pragma once

#include <gmp.h>

#include "common/params/params.h"

/* The field is an mpz_t, from 0 to the row's `high`. It is written as 1000, 1e30 or 2^60. */
extern const struct param_type generations_type;
