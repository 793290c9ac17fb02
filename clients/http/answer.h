/* Reading a request, and making and sending its answer. */
#pragma once

#include <microhttpd.h>
#include <stdbool.h>
#include <stdio.h>

#include "shimmer.h"

#define PLAIN_TYPE "text/plain; charset=utf-8"
#define HTML_TYPE "text/html; charset=utf-8"
#define JSON_TYPE "application/json"

/* These give NULL if the request has no such header, or no such argument in its URL. */
const char *request_header(struct MHD_Connection *connection, const char *name);
const char *request_argument(struct MHD_Connection *connection, const char *name);

bool header_contains(struct MHD_Connection *connection, const char *name, const char *part);

/* Whether the URL is `before`, a valid stream name and `after`. If so, the name is in `name`. */
bool url_names_stream(const char *url, const char *before, const char *after,
                      char name[SHIMMER_NAME_MAX + 1]);

struct answer {
    unsigned status;
    const char *type;
    struct MHD_Response *response; /* NULL if memory has run out */
};

/* These copy the body. */
struct answer bytes_answer(unsigned status, const char *type, const void *data, size_t bytes);
struct answer text_answer(unsigned status, const char *type, const char *text);

void answer_add_header(struct answer answer, const char *name, const char *value);

/* Queues the answer with a content security policy, and releases it. */
enum MHD_Result answer_send(struct answer answer, struct MHD_Connection *connection,
                            const char *policy);

/* The body of an answer, while it is being printed. */
struct body {
    FILE *file;
    char *text;
    size_t bytes;
};

bool body_open(struct body *body);

/* Closes and frees the body. */
struct answer body_answer(struct body *body, unsigned status, const char *type);
