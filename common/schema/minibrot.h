/* The fields of the method Minibrot. fields.h explains these macros. */
#pragma once

#include "common/params/types.h"
#include "common/schema/formulas.h"

/* clang-format off */

/* The view to search. The daemon reads these as the fields of Fractal with the same names. */
#define MINIBROT_VIEW_FIELDS                                                                     \
    { PARAM_UNREAD("kind", choice), "mandelbrot", "the formula; any but julia",                  \
      CHOICES(FRACTAL_KINDS), .placeholder = "KIND" },                                           \
    { PARAM_UNREAD("center", center), NULL, "the middle of the view", -1e6, 1e6,                 \
      .default_help = "the middle of the set" },                                                 \
    { PARAM_UNREAD("span", length), NULL, "the side of the square that is searched", 0, 1e6,     \
      .default_help = "the whole set", .placeholder = "HEIGHT" },                                \
    { PARAM_UNREAD("location", file), .help = "a location file to take the view from" },         \
    { PARAM_UNREAD("power", real), NULL, "the exponent of multibrot or multicorn, a whole one",  \
      2, 63, .default_help = "3", .placeholder = "D" }

#define MINIBROT_FIELDS(owner)                                                                   \
    { PARAM(owner, max_period, whole), "10000000", "the highest period to look for", 1, 1e9 }

/* clang-format on */
