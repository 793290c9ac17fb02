#include "common/params/type_info.h"

#include <string.h>

#include "common/schema/palettes.h"
#include "common/schema/patterns.h"

const char *file_use_name(enum file_use use)
{
    static const char *const names[] = { [FILE_ALWAYS] = "always",
                                         [FILE_OR_CHOICE] = "or_choice",
                                         [FILE_IF_RULE] = NULL,
                                         [FILE_OR_PATTERN] = "always" };
    return names[use];
}

struct file_handling type_file_handling(const struct type_info *type)
{
    return (struct file_handling){ type->file, strcmp(type->name, image_type_info.name) == 0 };
}

const struct type_info whole_type_info = { "integer", "N", .kind = VALUE_INTEGER };
const struct type_info real_type_info = { "number", "X", .kind = VALUE_NUMBER };
const struct type_info switch_type_info = { "boolean", "true|false", .kind = VALUE_BOOLEAN };
const struct type_info choice_type_info = { "choice", "NAME", .kind = VALUE_STRING };
const struct type_info name_type_info = { "name", "NAME", .kind = VALUE_STRING };
const struct type_info text_type_info = { "text", "TEXT", .kind = VALUE_STRING };
const struct type_info size_type_info = { "size", "WxH", .kind = VALUE_STRING };
const struct type_info position_type_info = { "position", "X,Y", .kind = VALUE_STRING };
const struct type_info region_type_info = { "region", "X,Y,WxH", .kind = VALUE_STRING };
const struct type_info complex_type_info = { "complex", "RE,IM", .kind = VALUE_STRING };
const struct type_info duration_type_info = { "duration", "TIME", .kind = VALUE_SECONDS };

const struct type_info list_type_info = { "list", "LIST", .kind = VALUE_LIST };
const struct type_info object_type_info = { "object", "KEY=VALUE...", .kind = VALUE_OBJECT };
const struct type_info file_type_info = { "file", "FILE", .file = FILE_ALWAYS };
const struct type_info files_type_info = { "files", "FILE,...", VALUE_LIST, .file = FILE_ALWAYS };
const struct type_info image_type_info = { "image", "FILE", .file = FILE_ALWAYS };

const struct type_info center_type_info = { "complex", "RE,IM", .kind = VALUE_STRING };
const struct type_info length_type_info = { "length", "X", .kind = VALUE_STRING };
const struct type_info corners_type_info = { "corners", "RE0,IM0,RE1,IM1", .kind = VALUE_STRING };
const struct type_info points_type_info = { "file", "FILE", .file = FILE_ALWAYS };
const struct type_info palette_type_info = {
    "palette",
    "NAME|COLOURS|FILE",
    .file = FILE_OR_CHOICE,
    .choices = (const char *const[]){ BUILT_IN_PALETTES(BUILT_IN_PALETTE_NAME) NULL },
};
const struct type_info colour_type_info = { "colour", "#RRGGBB", .kind = VALUE_STRING };
const struct type_info pattern_type_info = {
    "file",
    "PATTERN",
    .file = FILE_OR_PATTERN,
    .choices = (const char *const[]){ BUILT_IN_PATTERNS(BUILT_IN_PATTERN_NAME) NULL },
};
const struct type_info placement_type_info = { "position", "X,Y", .kind = VALUE_STRING };
const struct type_info rule_type_info = { "rule", "RULE|FILE", .file = FILE_IF_RULE };
const struct type_info rule_file_type_info = { "file", "FILE", .file = FILE_ALWAYS };
const struct type_info generations_type_info = { "integer", "N", .kind = VALUE_INTEGER };
const struct type_info frame_range_type_info = { "range", "A-B", .kind = VALUE_STRING };
const struct type_info time_type_info = { "time", "TIME", .kind = VALUE_STRING };
const struct type_info hours_type_info = { "hours", "HOURS", .kind = VALUE_STRING };
const struct type_info scene_type_info = { "choice", "SCENE", .kind = VALUE_STRING };
