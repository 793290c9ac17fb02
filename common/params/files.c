#include "common/params/files.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "common/socket.h"
#include "common/text.h"

/* Such as "#000,#fff 0.3", unlike a file called "#1.map". */
static bool is_colour_list(const char *text)
{
    const char *dot = strrchr(text, '.');
    return strchr(text, '#') && !strchr(text, '/') && !(dot && isalpha((unsigned char)dot[1]));
}

bool param_names_pattern(enum file_use use, const char *text)
{
    for (const char *const *name = pattern_type_info.choices; use == FILE_OR_PATTERN && *name;
         name++)
        if (strcmp(text, *name) == 0)
            return true;
    return false;
}

bool param_names_file(enum file_use use, const char *text)
{
    if (param_is_file_description(text))
        return false;
    const char *ending = strrchr(text, '.');
    if (use == FILE_IF_RULE)
        return ending && strcasecmp(ending, ".rule") == 0;
    if (use == FILE_OR_CHOICE)
        return strpbrk(text, "./") && !is_colour_list(text);
    return use != FILE_NEVER && *text != '\0' && !param_names_pattern(use, text);
}

bool param_is_hidden_by_file(enum file_use use, const char *text, const char *path)
{
    struct stat status;
    return param_names_pattern(use, text) && stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

int param_explain_pattern(enum file_use use, const char *text, int result, struct error *err)
{
    struct hint hint = { .typed = text };
    for (const char *const *name = pattern_type_info.choices; *name; name++)
        hint_offer(&hint, *name);
    if (use == FILE_OR_PATTERN && hint_is_close(&hint))
        text_append(err->text, sizeof err->text, "; %s", hint_text(&hint));
    return result;
}

bool param_is_file_content(const char *text)
{
    return text_starts_with(text, BASE64_PREFIX) || strchr(text, '\n');
}

bool param_is_file_description(const char *text)
{
    return text_starts_with(text, FILE_DESCRIPTION_PREFIX);
}

/* The parsers that made the value have limited how deeply it nests. */
// NOLINTNEXTLINE(misc-no-recursion)
json_t *param_map_strings(const char *key, const json_t *value, param_string_mapper map,
                          void *context)
{
    if (json_is_string(value))
        return map(context, key, json_string_value(value));
    if (!json_is_array(value) && !json_is_object(value))
        return json_deep_copy(value);

    json_t *copy = json_is_array(value) ? json_array() : json_object(), *part;
    int r = copy ? 0 : -1;
    for (size_t i = 0; r == 0 && (part = json_array_get(value, i)); i++)
        r = json_array_append_new(copy, param_map_strings(key, part, map, context));
    json_object_foreach((json_t *)value, key, part)
        r = r < 0 ? r : json_object_set_new(copy, key, param_map_strings(key, part, map, context));
    if (r == 0)
        return copy;
    json_decref(copy);
    return NULL;
}
