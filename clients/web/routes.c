#include "clients/web/routes.h"

#include <inttypes.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include "clients/web/health.h"
#include "clients/web/mjpeg.h"
#include "clients/web/pages.h"
#include "clients/web/touch_socket.h"
#include "common/names.h"
#include "common/text.h"

#define PLAIN "text/plain; charset=utf-8"
#define HTML "text/html; charset=utf-8"
#define POLICY                                                             \
    "default-src 'none'; img-src 'self' data: blob:; connect-src 'self'; " \
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'"

struct request {
    struct server *server;
    struct MHD_Connection *connection;
    const char *url;
};

struct answer {
    unsigned status;
    const char *type;
    struct MHD_Response *response; /* NULL if memory has run out */
};

/* The body of an answer, while it is being printed. */
struct body {
    FILE *file;
    char *text;
    size_t bytes;
};

static struct answer text_answer(unsigned status, const char *type, const char *text)
{
    return (struct answer){ status, type,
                            MHD_create_response_from_buffer(strlen(text), (void *)text,
                                                            MHD_RESPMEM_MUST_COPY) };
}

static bool body_open(struct body *body)
{
    *body = (struct body){ 0 };
    body->file = open_memstream(&body->text, &body->bytes);
    return body->file != NULL;
}

/* Closes and frees the body. */
static struct answer body_answer(struct body *body, unsigned status, const char *type)
{
    struct answer answer =
        fclose(body->file) == 0 ? text_answer(status, type, body->text) : (struct answer){ 0 };
    free(body->text);
    return answer;
}

static bool header_contains(const struct request *request, const char *header, const char *part)
{
    const char *value = MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, header);
    return value && strstr(value, part);
}

static struct answer page(unsigned status, void (*print)(FILE *))
{
    struct body body;
    if (!body_open(&body))
        return (struct answer){ 0 };
    print(body.file);
    return body_answer(&body, status, HTML);
}

static struct answer report(struct server *server, const char *type,
                            void (*print)(const struct health *, FILE *))
{
    struct health health;
    health_check(&health, server);
    struct body body;
    if (!body_open(&body))
        return (struct answer){ 0 };
    print(&health, body.file);
    bool failing = print == health_print_summary && *health.trouble.text;
    return body_answer(&body, failing ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_OK, type);
}

/* A browser gets the message in a page, and any other client gets it as one line. */
static struct answer error_answer(const struct request *request, unsigned status,
                                  const char *message)
{
    struct body body;
    if (!body_open(&body))
        return (struct answer){ 0 };
    if (!header_contains(request, MHD_HTTP_HEADER_ACCEPT, "text/html")) {
        fprintf(body.file, "%s\n", message);
        return body_answer(&body, status, PLAIN);
    }
    struct health health;
    health_check(&health, request->server);
    pages_print_error(body.file, request->url, message, &health);
    return body_answer(&body, status, HTML);
}

static struct answer snapshot(const struct request *request, const char *stream)
{
    struct jpeg_cache *cache = jpeg_cache_acquire(request->server, stream);
    if (!cache)
        return (struct answer){ 0 };
    struct jpeg *jpeg = jpeg_cache_next(cache, 0, 0);
    jpeg_cache_release(cache);
    if (!jpeg)
        return error_answer(request, MHD_HTTP_SERVICE_UNAVAILABLE, "the stream has no frame");

    /* With status 304, libmicrohttpd sends the length of the body but not the body. */
    bool unchanged = header_contains(request, MHD_HTTP_HEADER_IF_NONE_MATCH, jpeg->etag);
    char frame[24];
    snprintf(frame, sizeof frame, "%" PRIu64, jpeg->frame);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(jpeg->bytes, jpeg->data, MHD_RESPMEM_MUST_COPY);
    if (response) {
        MHD_add_response_header(response, "X-Frame", frame);
        MHD_add_response_header(response, MHD_HTTP_HEADER_ETAG, jpeg->etag);
    }
    request->server->sent += !unchanged;
    jpeg_release(jpeg);
    return (struct answer){ unchanged ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK, "image/jpeg",
                            response };
}

/* Limits the unsent data in the kernel, where a backlog would make a slow client's picture lag. */
static struct answer mjpeg(const struct request *request, const char *stream)
{
    int fd =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){ 32 * KIB }, sizeof(int));
    const char *after =
        MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, "after");
    return (struct answer){ MHD_HTTP_OK, MJPEG_TYPE, mjpeg_create(request->server, stream, after) };
}

/* Returns 200 if the stream is live. Otherwise returns 404 or 503, with the reason in `err`. */
static unsigned find_stream(struct server *server, const char *name, struct error *err)
{
    struct shimmer_stream streams[SHIMMER_STREAMS_MAX];
    int count = shimmer_list(server->instance, streams, COUNT_OF(streams));
    for (int i = 0; i < count; i++)
        if (strcmp(streams[i].name, name) == 0)
            return MHD_HTTP_OK;

    /* While health is bad, a stream that is not listed may exist all the same. */
    struct health health;
    health_check(&health, server);
    *err = health.trouble;
    if (*err->text)
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    error_set(err, "there is no such stream; the overview at / lists them");
    return MHD_HTTP_NOT_FOUND;
}

static struct answer pictures(const struct request *request, const char *stream,
                              struct answer (*serve)(const struct request *, const char *))
{
    struct error err;
    unsigned status = find_stream(request->server, stream, &err);
    return status == MHD_HTTP_OK ? serve(request, stream) : error_answer(request, status, err.text);
}

/* The page is the same for a stream that does not exist, because the stream may yet be added. */
static struct answer view(struct server *server, const char *stream)
{
    struct error ignored;
    bool unknown = find_stream(server, stream, &ignored) == MHD_HTTP_NOT_FOUND;
    return page(unknown ? MHD_HTTP_NOT_FOUND : MHD_HTTP_OK,
                server->touch ? pages_print_touch_view : pages_print_view);
}

static struct answer touch_socket(const struct request *request, const char *stream)
{
    struct error err;
    struct MHD_Response *response = NULL;
    unsigned status =
        touch_socket_accept(request->server, request->connection, stream, &response, &err);
    return status == MHD_HTTP_SWITCHING_PROTOCOLS ? (struct answer){ status, PLAIN, response }
                                                  : error_answer(request, status, err.text);
}

/* Whether the URL is `before`, a valid stream name and `after`. If so, the name is in `name`. */
static bool names_stream(const char *url, const char *before, const char *after,
                         char name[SHIMMER_NAME_MAX + 1])
{
    if (!text_starts_with(url, before))
        return false;
    url += strlen(before);
    size_t length = strcspn(url, "./");
    snprintf(name, SHIMMER_NAME_MAX + 1, "%.*s", (int)MIN(length, SHIMMER_NAME_MAX), url);
    return length <= SHIMMER_NAME_MAX && name_is_valid(name) && strcmp(url + length, after) == 0;
}

static struct answer route(const struct request *request)
{
    struct server *server = request->server;
    const char *url = request->url;
    char name[SHIMMER_NAME_MAX + 1];
    if (strcmp(url, "/") == 0)
        return page(MHD_HTTP_OK, pages_print_overview);
    if (strcmp(url, "/healthz") == 0)
        return report(server, PLAIN, health_print_summary);
    if (strcmp(url, "/streams.json") == 0)
        return report(server, "application/json", health_print_json);
    if (strcmp(url, "/metrics") == 0)
        return report(server, "text/plain; version=0.0.4; charset=utf-8", health_print_metrics);
    if (names_stream(url, "/view/", "", name) || names_stream(url, "/view/", "/", name))
        return view(server, name);
    if (names_stream(url, "/stream/", ".mjpg", name))
        return pictures(request, name, mjpeg);
    if (names_stream(url, "/snapshot/", ".jpg", name))
        return pictures(request, name, snapshot);
    if (names_stream(url, "/touch/", "", name))
        return touch_socket(request, name);
    return error_answer(request, MHD_HTTP_NOT_FOUND,
                        "there is no such page; try /, /view/STREAM, /stream/STREAM.mjpg, "
                        "/snapshot/STREAM.jpg, /healthz or /metrics");
}

enum MHD_Result routes_answer(void *server, struct MHD_Connection *connection, const char *url,
                              const char *method, UNUSED const char *version,
                              UNUSED const char *upload, size_t *upload_bytes, void **state)
{
    /* libmicrohttpd calls first with the headers alone. Answering then would close the
     * connection. */
    bool reads =
        strcmp(method, MHD_HTTP_METHOD_GET) == 0 || strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
    if (reads && !*state) {
        *state = server;
        return MHD_YES;
    }
    if (*upload_bytes > 0)
        return MHD_NO;
    struct answer answer = reads ? route(&(struct request){ server, connection, url })
                                 : text_answer(MHD_HTTP_METHOD_NOT_ALLOWED, PLAIN,
                                               "this server takes only GET and HEAD\n");
    if (!answer.response)
        return MHD_NO;
    const char *const headers[][2] = {
        { "Content-Type", answer.type },
        { "Cache-Control", "no-store" },
        { "X-Content-Type-Options", "nosniff" },
        { "Content-Security-Policy", POLICY },
        { "Allow", "GET, HEAD" },
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        MHD_add_response_header(answer.response, headers[i][0], headers[i][1]);
    enum MHD_Result result = MHD_queue_response(connection, answer.status, answer.response);
    MHD_destroy_response(answer.response);
    return result;
}
