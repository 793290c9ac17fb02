#include "clients/web/routes.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include "clients/http/health.h"
#include "clients/http/snapshot.h"
#include "clients/web/mjpeg.h"
#include "clients/web/pages.h"
#include "clients/web/touch_socket.h"
#include "common/names.h"

#define POLICY                                                             \
    "default-src 'none'; img-src 'self' data: blob:; connect-src 'self'; " \
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'"

struct request {
    struct web *web;
    struct server *server;
    struct MHD_Connection *connection;
    const char *url;
};

static struct answer page(unsigned status, void (*print)(FILE *))
{
    struct body body;
    if (!body_open(&body))
        return (struct answer){ 0 };
    print(body.file);
    return body_answer(&body, status, HTML_TYPE);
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
    bool failing = print == health_print_summary && health_trouble(&health);
    return body_answer(&body, failing ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_OK, type);
}

/* A browser gets the message in a page, and any other client gets it as one line. */
static struct answer error_answer(const struct request *request, unsigned status,
                                  const char *message)
{
    struct body body;
    if (!body_open(&body))
        return (struct answer){ 0 };
    if (!header_contains(request->connection, MHD_HTTP_HEADER_ACCEPT, "text/html")) {
        fprintf(body.file, "%s\n", message);
        return body_answer(&body, status, PLAIN_TYPE);
    }
    struct health health;
    health_check(&health, request->server);
    pages_print_error(body.file, request->url, message, &health);
    return body_answer(&body, status, HTML_TYPE);
}

static struct answer snapshot(const struct request *request, const char *stream)
{
    struct answer answer;
    return snapshot_answer(request->server, request->connection, stream, &answer)
               ? answer
               : error_answer(request, MHD_HTTP_SERVICE_UNAVAILABLE, "the stream has no frame");
}

/* Limits the unsent data in the kernel, where a backlog would make a slow client's picture lag. */
static struct answer mjpeg(const struct request *request, const char *stream)
{
    int fd =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){ 32 * KIB }, sizeof(int));
    const char *after = request_argument(request->connection, "after");
    return (struct answer){ MHD_HTTP_OK, MJPEG_TYPE, mjpeg_create(request->server, stream, after) };
}

/* Returns 200 if the stream is live. Otherwise returns 404 or 503, with the reason in `err`. */
static unsigned find_stream(struct server *server, const char *name, struct error *err)
{
    if (stream_is_live(server, name))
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
static struct answer view(struct web *web, const char *stream)
{
    struct error ignored;
    bool unknown = find_stream(&web->server, stream, &ignored) == MHD_HTTP_NOT_FOUND;
    return page(unknown ? MHD_HTTP_NOT_FOUND : MHD_HTTP_OK,
                web->touch ? pages_print_touch_view : pages_print_view);
}

static struct answer touch_socket(const struct request *request, const char *stream)
{
    struct error err;
    struct MHD_Response *response = NULL;
    unsigned status =
        touch_socket_accept(request->web, request->connection, stream, &response, &err);
    return status == MHD_HTTP_SWITCHING_PROTOCOLS ? (struct answer){ status, PLAIN_TYPE, response }
                                                  : error_answer(request, status, err.text);
}

static struct answer route(const struct request *request)
{
    struct server *server = request->server;
    const char *url = request->url;
    char name[SHIMMER_NAME_MAX + 1];
    if (strcmp(url, "/") == 0)
        return page(MHD_HTTP_OK, pages_print_overview);
    if (strcmp(url, "/healthz") == 0)
        return report(server, PLAIN_TYPE, health_print_summary);
    if (strcmp(url, "/streams.json") == 0)
        return report(server, JSON_TYPE, health_print_json);
    if (strcmp(url, "/metrics") == 0)
        return report(server, "text/plain; version=0.0.4; charset=utf-8", health_print_metrics);
    if (url_names_stream(url, "/view/", "", name) || url_names_stream(url, "/view/", "/", name))
        return view(request->web, name);
    if (url_names_stream(url, "/stream/", ".mjpg", name))
        return pictures(request, name, mjpeg);
    if (url_names_stream(url, "/snapshot/", ".jpg", name))
        return pictures(request, name, snapshot);
    if (url_names_stream(url, "/touch/", "", name))
        return touch_socket(request, name);
    return error_answer(request, MHD_HTTP_NOT_FOUND,
                        "there is no such page; try /, /view/STREAM, /stream/STREAM.mjpg, "
                        "/snapshot/STREAM.jpg, /healthz or /metrics");
}

enum MHD_Result routes_answer(void *context, struct MHD_Connection *connection, const char *url,
                              const char *method, UNUSED const char *version,
                              UNUSED const char *upload, size_t *upload_bytes, void **state)
{
    struct web *web = context;
    /* libmicrohttpd calls first with the headers alone. Answering then would close the
     * connection. */
    bool reads =
        strcmp(method, MHD_HTTP_METHOD_GET) == 0 || strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
    if (reads && !*state) {
        *state = web;
        return MHD_YES;
    }
    if (*upload_bytes > 0)
        return MHD_NO;
    struct answer answer = reads ? route(&(struct request){ web, &web->server, connection, url })
                                 : text_answer(MHD_HTTP_METHOD_NOT_ALLOWED, PLAIN_TYPE,
                                               "this server takes only GET and HEAD\n");
    answer_add_header(answer, "Allow", "GET, HEAD");
    return answer_send(answer, connection, POLICY);
}
