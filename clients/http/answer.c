#include "clients/http/answer.h"

#include "common/names.h"
#include "common/text.h"

const char *request_header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

const char *request_argument(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

bool header_contains(struct MHD_Connection *connection, const char *name, const char *part)
{
    const char *value = request_header(connection, name);
    return value && strstr(value, part);
}

bool url_names_stream(const char *url, const char *before, const char *after,
                      char name[SHIMMER_NAME_MAX + 1])
{
    if (!text_starts_with(url, before))
        return false;
    url += strlen(before);
    size_t length = strcspn(url, "./");
    snprintf(name, SHIMMER_NAME_MAX + 1, "%.*s", (int)MIN(length, SHIMMER_NAME_MAX), url);
    return length <= SHIMMER_NAME_MAX && name_is_valid(name) && strcmp(url + length, after) == 0;
}

struct answer bytes_answer(unsigned status, const char *type, const void *data, size_t bytes)
{
    return (struct answer){
        status, type, MHD_create_response_from_buffer(bytes, (void *)data, MHD_RESPMEM_MUST_COPY)
    };
}

struct answer text_answer(unsigned status, const char *type, const char *text)
{
    return bytes_answer(status, type, text, strlen(text));
}

void answer_add_header(struct answer answer, const char *name, const char *value)
{
    if (answer.response)
        MHD_add_response_header(answer.response, name, value);
}

enum MHD_Result answer_send(struct answer answer, struct MHD_Connection *connection,
                            const char *policy)
{
    if (!answer.response)
        return MHD_NO;
    answer_add_header(answer, "Content-Type", answer.type);
    answer_add_header(answer, "Cache-Control", "no-store");
    answer_add_header(answer, "X-Content-Type-Options", "nosniff");
    answer_add_header(answer, "Content-Security-Policy", policy);
    enum MHD_Result result = MHD_queue_response(connection, answer.status, answer.response);
    MHD_destroy_response(answer.response);
    return result;
}

bool body_open(struct body *body)
{
    *body = (struct body){ 0 };
    body->file = open_memstream(&body->text, &body->bytes);
    return body->file != NULL;
}

struct answer body_answer(struct body *body, unsigned status, const char *type)
{
    struct answer answer =
        fclose(body->file) == 0 ? text_answer(status, type, body->text) : (struct answer){ 0 };
    free(body->text);
    return answer;
}
