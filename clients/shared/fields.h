/* The fields of a reply. One that is missing reads as "" or 0. */
#pragma once

#include <jansson.h>

static inline const char *text_field(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline long long whole_field(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static inline double real_field(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}
