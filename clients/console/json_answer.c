#include "clients/console/json_answer.h"

#include <stdarg.h>
#include <stdlib.h>

#include "common/json_shape.h"

struct answer json_answer(unsigned status, json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    struct answer answer = text ? text_answer(status, JSON_TYPE, text) : (struct answer){ 0 };
    free(text);
    return answer;
}

struct answer error_answer(unsigned status, const struct error *err)
{
    return json_answer(
        status, json_pack("{ss ss*}", "message", err->text, "field", *err->key ? err->key : NULL));
}

struct answer refusal(unsigned status, const char *format, ...)
{
    struct error err;
    char text[sizeof err.text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    error_set(&err, "%s", text);
    return error_answer(status, &err);
}

json_t *request_take_object(struct request *request, struct error *err)
{
    const struct bytes *body = &request->body;
    json_t *object = NULL;
    if (body->size > 0 && json_check_shape(body->data, err) < 0)
        return NULL;
    if (body->size > 0)
        object = json_loadb(body->data, body->size, JSON_REJECT_DUPLICATES, NULL);
    bytes_finish(&request->body);
    if (json_is_object(object))
        return object;
    json_decref(object);
    error_set(err, "the request's body must be a JSON object, in UTF-8");
    return NULL;
}
