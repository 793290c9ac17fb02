/* Finding the values that stand for files, among keys that may be nested in lists and groups. */
#pragma once

#include "common/params/params.h"

/* Whether text that a person typed names a file. Where a choice would also do, the text names a
 * file if it has a '.' or a '/', unless it is a list of colours whose positions have a '.'. */
bool param_names_file(enum file_use use, const char *text);

/* Whether the text stands for a built-in Life pattern. */
bool param_names_pattern(enum file_use use, const char *text);

/* Whether the text would, but there is a file at the `path` that it also names. The file wins. */
bool param_is_hidden_by_file(enum file_use use, const char *text, const char *path);

/* Returns `result`, the failure to read the file that `text` names. If the name is close to that of
 * a built-in pattern, adds that to the message. */
int param_explain_pattern(enum file_use use, const char *text, int result, struct error *err);

/* Whether text has the form in which a file's content travels: base64, or several lines. */
bool param_is_file_content(const char *text);

/* Whether text is what Get gives in place of a file's content. */
#define FILE_DESCRIPTION_PREFIX "<file: "
bool param_is_file_description(const char *text);

/* Returns a new value to stand in place of `text`, or NULL on failure. */
typedef json_t *(*param_string_mapper)(void *context, const char *key, const char *text);

/* Returns a deep copy of `value` in which `map` has replaced every string, or NULL if `map` failed
 * or memory ran out. `map` is told the nearest key above each string, which at the top is `key`. */
json_t *param_map_strings(const char *key, const json_t *value, param_string_mapper map,
                          void *context);
