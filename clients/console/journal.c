#include "clients/console/journal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/socket.h"
#include "common/text.h"

enum { TEXT_BYTES_MAX = 400, QUOTED_BYTES = 80 };

static json_t *abridge_text(const char *text)
{
    size_t bytes = strlen(text);
    if (text_starts_with(text, BASE64_PREFIX))
        return json_sprintf("<file: %zu bytes>",
                            strcspn(text + strlen(BASE64_PREFIX), "=") * 3 / 4);
    if (bytes <= TEXT_BYTES_MAX)
        return json_string(text);
    int cut = QUOTED_BYTES;
    while ((text[cut] & 0xc0) == 0x80)
        cut--;
    return json_sprintf("%.*s... <%zu bytes>", cut, text, bytes);
}

/* NOLINTNEXTLINE(misc-no-recursion): json_check_shape() has limited the depth. */
static json_t *abridge(json_t *value)
{
    if (json_is_string(value))
        return abridge_text(json_string_value(value));
    json_t *copy = json_copy(value), *member;
    for (size_t i = 0; i < json_array_size(value); i++)
        json_array_set_new(copy, i, abridge(json_array_get(value, i)));
    const char *key;
    json_object_foreach(value, key, member)
        json_object_set_new(copy, key, abridge(member));
    return copy;
}

char *journal_describe(json_t *fields)
{
    json_t *abridged = abridge(fields);
    char *text = json_dumps(abridged, JSON_REAL_PRECISION(15));
    json_decref(abridged);
    if (text)
        text_sanitize(text);
    return text;
}

void journal_change(const char *client, const char *method, json_t *fields)
{
    char *text = journal_describe(fields);
    /* A playlist's items can be longer than the line that cli_say() takes. */
    fprintf(stderr, "%s: %s: %s %s\n", program_invocation_short_name, client, method,
            text ? text : "");
    free(text);
}
