#include "daemon/control/message.h"

#include <string.h>

#include "common/json_shape.h"
#include "common/text.h"

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/* Whether the string whose quotes are at `start` and `end` says "oneway", with or without \u
 * escapes. */
static bool is_oneway_key(const char *start, const char *end)
{
    const char *text = start + 1;
    for (const char *letter = "oneway"; *letter; letter++) {
        if (*text == *letter) {
            text++;
            continue;
        }
        char escape[] = "\\u00XX";
        escape[4] = "0123456789abcdef"[*letter >> 4];
        escape[5] = "0123456789abcdef"[*letter & 15];
        if (strncasecmp(text, escape, strlen(escape)) != 0)
            return false;
        text += strlen(escape);
    }
    return text == end;
}

bool message_is_oneway(const char *text)
{
    bool oneway = false;
    if (*skip_spaces(text) != '{')
        return false;
    for (int depth = 0; (text = strpbrk(text, "\"[]{}")); text++) {
        if (*text != '"') {
            depth += *text == '[' || *text == '{' ? 1 : -1;
            if (depth == 0)
                break;
            continue;
        }
        const char *start = text;
        if (!*(text = json_string_end(start)))
            break;
        const char *next = skip_spaces(text + 1);
        if (depth == 1 && *next == ':' && is_oneway_key(start, text))
            oneway = text_starts_with(skip_spaces(next + 1), "true");
    }
    return oneway;
}

static int parse(const char *text, json_t **request, struct call *call, struct error *err)
{
    if (json_check_shape(text, err) < 0)
        return -EINVAL;
    json_error_t problem;
    json_t *message = *request = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    if (!message)
        return FAIL(err, -EINVAL, "the message is not JSON: %s", problem.text);
    if (json_is_object(message) && !json_is_object(json_object_get(message, "parameters"))) {
        const json_t *other = json_object_get(message, "parameters");
        if (other && !json_is_null(other))
            return FAIL(err, -EINVAL, "a call's \"parameters\" must be an object");
        if (json_object_set_new(message, "parameters", json_object()) < 0)
            return FAIL_MEMORY(err);
    }
    *call = (struct call){
        .method = json_string_value(json_object_get(message, "method")),
        .parameters = json_object_get(message, "parameters"),
        .more = json_is_true(json_object_get(message, "more")),
        .oneway = json_is_true(json_object_get(message, "oneway")),
        .upgrade = json_is_true(json_object_get(message, "upgrade")),
    };
    return call->method ? 0 : FAIL(err, -EINVAL, "a call needs a \"method\" string");
}

int message_parse(const char *text, json_t **request, struct call *call, struct error *err)
{
    *request = NULL;
    int r = parse(text, request, call, err);
    if (r < 0)
        *call = (struct call){ .oneway = message_is_oneway(text) };
    return r;
}
