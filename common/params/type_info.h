/* What users and clients are told about each type of parameter. It is kept apart from the parsers,
 * so that a client can describe a type whose parser is in the daemon. */
#pragma once

#include <stdbool.h>

/* The JSON in which values of a type are reported. Every type also accepts a string. */
enum value_kind {
    VALUE_STRING,
    VALUE_INTEGER,
    VALUE_NUMBER,
    VALUE_SECONDS, /* a number in replies, and usually text such as "1h30m" in requests */
    VALUE_BOOLEAN,
    VALUE_LIST,
    VALUE_OBJECT,
};

/* The daemon never opens a path that a client names, so a file travels as its content. */
enum file_use {
    FILE_NEVER,
    FILE_ALWAYS,     /* the value is a file, or a list of files */
    FILE_OR_CHOICE,  /* the value is a file unless it is one of the type's choices */
    FILE_IF_RULE,    /* the value is a file if it ends in ".rule" */
    FILE_OR_PATTERN, /* the value is a file unless it is the name of a built-in Life pattern */
};

/* How the value of a parameter travels. */
struct file_handling {
    enum file_use use;
    bool is_image; /* see image_type_info */
};

/* The word that Describe uses for it, or NULL. Clients tell FILE_IF_RULE by the type's name,
 * since older ones take any word that they do not know for "always". */
const char *file_use_name(enum file_use use);

struct type_info {
    const char *name;        /* as Describe gives it */
    const char *placeholder; /* stands for a value in --help */
    enum value_kind kind;
    enum file_use file;
    const char *const *choices; /* shared by every row of the type, and ending in NULL; or NULL */
};

struct file_handling type_file_handling(const struct type_info *type);

/* Sets the `choices` of a type_info or of a row. */
#define CHOICES(...) .choices = ((const char *const[]){ __VA_ARGS__, NULL })

/* For the types of common/params/types.h. */
extern const struct type_info whole_type_info, real_type_info, switch_type_info, choice_type_info,
    name_type_info, text_type_info, size_type_info, position_type_info, region_type_info,
    complex_type_info, duration_type_info;

/* For any type whose value is a list, an object, a file or a list of files. */
extern const struct type_info list_type_info, object_type_info, file_type_info, files_type_info;

/* For a PNG whose pixels are wanted. Of a PNG that is given for a type of any other name, only the
 * chunk that records its request is sent. */
extern const struct type_info image_type_info;

/* For the types that the daemon defines. */
extern const struct type_info center_type_info, length_type_info, corners_type_info,
    points_type_info, palette_type_info, colour_type_info, pattern_type_info, placement_type_info,
    rule_type_info, rule_file_type_info, frame_range_type_info, hours_type_info, time_type_info,
    generations_type_info, scene_type_info;
