#include "common/json_shape.h"

#include <string.h>

enum { NESTING_MAX = 16, VALUES_MAX = 4096 };

const char *json_string_end(const char *text)
{
    for (text++; *(text += strcspn(text, "\"\\")) == '\\';)
        text += text[1] ? 2 : 1;
    return text;
}

int json_check_shape(const char *text, struct error *err)
{
    int depth = 0, values = 0;
    for (; (text = strpbrk(text, "\"[]{},")); text++) {
        if (*text == '"') {
            if (!*(text = json_string_end(text)))
                break;
            continue;
        }
        depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
        if (depth > NESTING_MAX)
            return FAIL(err, -EINVAL, "a message nests at most %d deep", NESTING_MAX);
        if (++values > VALUES_MAX)
            return FAIL(err, -EINVAL,
                        "a message has at most %d commas and brackets outside its strings",
                        VALUES_MAX);
    }
    return 0;
}
