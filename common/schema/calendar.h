/* The fields of Hours and Jump, and the one with which Set picks a playlist's item. */
#pragma once

/* clang-format off */

#define HOURS_FIELDS(owner)                                                                      \
    { PARAM(owner, at, time), .help = "the local time to ask about", .default_help = "now" },    \
    { PARAM(owner, hours, hours), .help = "opening hours to try, which changes nothing",         \
      .default_help = "the stream's" }

#define JUMP_FIELDS(owner)                                                                       \
    { PARAM(owner, item, whole), NULL, "an item's number", 1, 32, .placeholder = "ITEM",         \
      .required = true }

#define ITEM_FIELD(owner)                                                                        \
    { PARAM(owner, item, whole), NULL, "the playlist's item whose keys these are", 1, 32,        \
      .default_help = "the stream's own keys" }

/* clang-format on */
