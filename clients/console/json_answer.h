/* The bodies of the console's API, which are JSON both ways. */
#pragma once

#include "clients/console/console.h"

/* Takes over the reference to `value`, which is NULL if memory has run out. */
struct answer json_answer(unsigned status, json_t *value);

/* Answers { "message", "field" }. The second is there if one field is at fault. */
struct answer error_answer(unsigned status, const struct error *err);
struct answer refusal(unsigned status, const char *format, ...) PRINTF_LIKE(2);

/* Parses the request's body and frees it. Returns NULL unless it is a JSON object. */
json_t *request_take_object(struct request *request, struct error *err);
