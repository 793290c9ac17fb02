/* The fields of the method Record, which also has those of a fractal's view. fields.h explains
 * these macros. */
#pragma once

#include "common/params/types.h"

/* clang-format off */

#define RECORD_FIELDS(owner)                                                                     \
    { PARAM(owner, stream, name), NULL, "the stream whose settings are filmed",                  \
      .default_help = "a zoom into the view that the flags give", .placeholder = "STREAM" },     \
    { PARAM(owner, duration, duration), NULL, "the film's length", 0.001, 604800,                \
      .default_help = "10s, or a loop's own period" },                                           \
    { PARAM(owner, fps, real), NULL, "frames a second", 0.01, 1000,                              \
      .default_help = "the stream's, else 60" },                                                 \
    { PARAM(owner, loop, switch), "false", "whether the last frame leads into the first",        \
      .flag = PARAM_FLAG_OPTIONAL },                                                             \
    { PARAM(owner, frames, frame_range), NULL,                                                   \
      "the first and last frame to render, counted from 0", .default_help = "all" },             \
    { PARAM(owner, matrix, choice), "bt709", "the Y'CbCr matrix", CHOICES("bt709", "bt601"),     \
      .default_help = "bt709, but bt601 for y4m" }

/* clang-format on */
