/* The fields that several methods share, and those of the methods that are not jobs.
 *
 * Each macro in this folder is a run of `struct param` rows. The daemon expands it with the
 * structure that receives the values, and methods.c expands it again for Describe and for
 * shimmerctl's flags, help and completion. To add a field, add its row here and a member to that
 * structure; tests/system/test_schema.py then says what the .varlink file and the docs lack. */
#pragma once

#include "common/params/types.h"

/* clang-format off */

#define STREAM_FIELD(owner)                                                                      \
    { PARAM(owner, stream, name), .help = "a stream's name", .placeholder = "STREAM",            \
      .required = true }

#define INLINE_FIELD(owner, member)                                                              \
    { PARAM_AS("inline", owner, member, switch), "false",                                        \
      "whether the data comes as base64, in place of a descriptor", .flag = PARAM_FLAG_NONE }

#define SHOW_FIELDS(owner)                                                                       \
    { PARAM(owner, show, text), NULL, "the stream to show the result on; the gallery if empty",  \
      .placeholder = "STREAM", .flag = PARAM_FLAG_OPTIONAL },                                    \
    { PARAM_AS("for", owner, show_seconds, duration), NULL, "how long the result is shown",      \
      0.1, 604800, .default_help = "until the next result" }

#define KEEP_FIELD(owner)                                                                        \
    { PARAM(owner, keep, switch), "false", "whether the change outlives the daemon",             \
      .flag = PARAM_FLAG_OPTIONAL }

#define SET_FIELDS(owner)                                                                        \
    { PARAM_UNREAD("values", object), .help = "keys and their new values", .required = true },   \
    KEEP_FIELD(owner),                                                                           \
    { PARAM(owner, merge, switch), "false", "whether Undo takes this back with the last change", \
      .flag = PARAM_FLAG_NONE }

#define KEY_NAMES_FIELD                                                                          \
    { PARAM_UNREAD("keys", list), .help = "the names of keys", .default_help = "all",            \
      .placeholder = "KEY..." }

#define ADD_STREAM_FIELDS                                                                        \
    { PARAM_UNREAD("values", object), .help = "its keys, with scene among them",                 \
      .default_help = "those that it had when it was removed" }

#define EXPORT_FIELDS(owner)                                                                     \
    { PARAM(owner, stream, name), .help = "the one stream to export", .default_help = "all",     \
      .placeholder = "STREAM" },                                                                 \
    INLINE_FIELD(owner, in_line)

#define IMPORT_FIELDS                                                                            \
    { PARAM_UNREAD("settings", file), .help = "a file that export wrote", .required = true }

#define CANCEL_FIELDS(owner)                                                                     \
    { PARAM(owner, id, whole), NULL, "a job's number", 0, 9e18, .placeholder = "ID",             \
      .required = true }

#define DESCRIBE_FIELDS(owner)                                                                   \
    { PARAM(owner, scene, scene), .help = "the scene to describe", .placeholder = "SCENE",       \
      .default_help = "every scene" }

/* clang-format on */
