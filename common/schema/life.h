/* The fields of the methods LifeRun and LifeLoad. fields.h explains these macros. */
#pragma once

#include "common/params/types.h"

enum { BOARD_SIDE_MAX = 1 << 20 };

/* clang-format off */

/* How a board starts. These are also keys of the life scene. */
#define BOARD_FIELDS(owner)                                                                      \
    { PARAM(owner, pattern, pattern), .help = "a pattern file, or a built-in pattern",           \
      .default_help = "a soup of random cells" },                                                \
    { PARAM(owner, rule_file, rule_file), RULE_FILE_DETAILS },                                   \
    { PARAM(owner, rule, rule), "B3/S23", "a rule as Golly writes it, its name, or a .rule file",\
      .default_help = "the pattern's, else B3/S23" },                                            \
    { PARAM(owner, edges, choice), "torus", "what lies past the board's edges",                  \
      CHOICES("torus", "dead", "unbounded", "klein", "cross", "sphere", "tube"),                 \
      .default_help = "the pattern's, else torus" },                                             \
    { PARAM(owner, board, size), NULL, "the board's size in cells", 1, BOARD_SIDE_MAX,           \
      .default_help = "the pattern's, else a stream's frame or at least 1024x1024" },            \
    { PARAM(owner, at, placement), AT_DETAILS },                                                 \
    { PARAM(owner, density, real), "0.3", "the share of a soup's cells that are alive", 0, 1,    \
      .placeholder = "P" },                                                                      \
    { PARAM(owner, seed, whole), "1", "the seed of a soup's random numbers", 0, 9e18 },          \
    { PARAM(owner, region, region), NULL, "the cells that a soup fills", 0, BOARD_SIDE_MAX,      \
      .default_help = "the whole board" }

#define RULE_FILE_DETAILS                                                                        \
    .help = "the .rule file for a rule that is named",                                           \
    .default_help = "NAME.rule, beside the pattern or in Golly's folders"

#define AT_DETAILS                                                                               \
    NULL, "where the pattern's top-left cell goes", 0, BOARD_SIDE_MAX, .default_help = "centred"

#define LIFE_RUN_FIELDS(owner)                                                                   \
    { PARAM(owner, generations, generations), "100",                                             \
      "how many generations to run (such as 500, 1e9 or 2^60)", 0, 0x1p1000 },                   \
    { PARAM(owner, output, choice), "none", "whether the cells come back",                       \
      CHOICES("none", "cells"), .flag = PARAM_FLAG_NONE },                                       \
    LIFE_FORMAT_FIELD(owner)

#define LIFE_FORMAT_FIELD(owner)                                                                 \
    { PARAM(owner, format, choice), "grid", "how the cells of an unbounded universe come back",  \
      CHOICES("grid", "rle", "macrocell"), .flag = PARAM_FLAG_NONE }

/* These become keys of the stream, and are parsed with its others. */
#define LIFE_LOAD_FIELDS                                                                         \
    { PARAM_UNREAD("pattern", pattern), .help = "a pattern file, or a built-in pattern",         \
      .required = true },                                                                        \
    { PARAM_UNREAD("rule_file", rule_file), RULE_FILE_DETAILS },                                 \
    { PARAM_UNREAD("at", placement), AT_DETAILS }

/* clang-format on */
