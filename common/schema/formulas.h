/* The fractal formulas, a row each. Clients use only the names. The rest of a row initialises a
 * struct formula, which daemon/fractal/formula.h describes. */
#pragma once

/* clang-format off */
#define FRACTAL_FORMULAS(ROW)                                                                  \
    ROW("mandelbrot",   .power = 2, .span = 2.5, .center = { -0.5, 0 }),                       \
    ROW("tricorn",      .power = 2, .span = 3.6, .center = { -0.3, 0 }, .conjugate = true),    \
    ROW("burning-ship", .power = 2, .span = 2.8, .center = { -0.4, -0.55 }, .fold = true),     \
    ROW("multibrot",    .power = 3, .span = 3,   .any_power = true),                           \
    ROW("multicorn",    .power = 3, .span = 3,   .any_power = true, .conjugate = true),        \
    ROW("julia",        .power = 2, .span = 2.4, .any_power = true, .julia = true)
/* clang-format on */

#define FORMULA_NAME(name, ...) name

/* The names, as a list of string literals. */
#define FRACTAL_KINDS FRACTAL_FORMULAS(FORMULA_NAME)
