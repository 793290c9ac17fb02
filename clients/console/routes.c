#include "clients/console/routes.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

#include "clients/console/calls.h"
#include "clients/console/guard.h"
#include "clients/console/json_answer.h"
#include "clients/console/page_files.h"
#include "clients/console/peers.h"
#include "clients/console/sign_in.h"
#include "clients/http/snapshot.h"
#include "clients/shared/palette_list.h"
#include "common/text.h"

#define CALL_URL "/api/call/"

/* The last directive makes the browser refuse any attempt to turn text into markup. */
#define POLICY                                                                          \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "         \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " \
    "require-trusted-types-for 'script'"

static struct answer snapshot(struct request *request, const char *stream)
{
    if (request_argument(request->connection, "peer"))
        return relay_snapshot(request, stream);

    /* Asking for a stream that does not exist must not make a cache for it. */
    struct server *server = &request->console->server;
    struct answer answer;
    if (stream_is_live(server, stream) &&
        snapshot_answer(server, request->connection, stream, &answer))
        return answer;
    return refusal(MHD_HTTP_NOT_FOUND, "there is no picture of such a stream");
}

static struct answer route_get(struct request *request)
{
    const char *url = request->url;
    char stream[SHIMMER_NAME_MAX + 1];
    struct answer answer;
    if (strcmp(url, "/api/state") == 0)
        return report_state(request);
    if (strcmp(url, "/api/palettes") == 0)
        return json_answer(MHD_HTTP_OK, palette_list());
    if (strcmp(url, "/api/peers") == 0)
        return report_peers(request);
    if (url_names_stream(url, "/api/snapshot/", ".jpg", stream))
        return snapshot(request, stream);
    if (page_file_answer(url, &answer))
        return answer;
    return text_answer(MHD_HTTP_NOT_FOUND, PLAIN_TYPE,
                       "there is no such page; the console is at /");
}

static struct answer route_post(struct request *request)
{
    const char *url = request->url;
    if (strcmp(url, SIGN_IN_URL) == 0)
        return sign_in(request);
    if (strcmp(url, "/api/sign-out") == 0)
        return sign_out(request);
    if (text_starts_with(url, CALL_URL))
        return call_method(request, url + strlen(CALL_URL));
    return refusal(MHD_HTTP_NOT_FOUND, "there is no such address");
}

static enum MHD_Result respond(const struct request *request, struct answer answer)
{
    answer_add_header(answer, "Cross-Origin-Resource-Policy", "same-origin");
    answer_add_header(answer, "Referrer-Policy", "same-origin");
    return answer_send(answer, request->connection, POLICY);
}

static void identify_client(struct request *request)
{
    const void *client =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    struct in6_addr *address = &request->address;
    if (((const struct sockaddr *)client)->sa_family == AF_INET6) {
        *address = ((const struct sockaddr_in6 *)client)->sin6_addr;
    } else {
        address->s6_addr16[5] = 0xffff;
        address->s6_addr32[3] = ((const struct sockaddr_in *)client)->sin_addr.s_addr;
    }
    if (IN6_IS_ADDR_V4MAPPED(address))
        inet_ntop(AF_INET, &address->s6_addr32[3], request->client, sizeof request->client);
    else
        inet_ntop(AF_INET6, address, request->client, sizeof request->client);
}

/* libmicrohttpd calls with the headers, then with each piece of the body, and then once more. An
 * answer at the first call closes the connection, with the body unread. */
enum MHD_Result routes_answer(void *console, struct MHD_Connection *connection, const char *url,
                              const char *method, UNUSED const char *version, const char *upload,
                              size_t *upload_bytes, void **state)
{
    struct request *request = *state;
    if (!request) {
        if (!(request = *state = malloc(sizeof *request)))
            return MHD_NO;
        *request = (struct request){ console, connection, .url = url };
        identify_client(request);
        struct answer refused;
        return guard_admit(request, method, &refused) ? MHD_YES : respond(request, refused);
    }
    if (*upload_bytes > 0) {
        size_t bytes = *upload_bytes;
        *upload_bytes = 0;
        bool fits = bytes <= request->length - request->body.size;
        return fits && bytes_append(&request->body, upload, bytes) == 0 ? MHD_YES : MHD_NO;
    }
    bool posts = strcmp(method, MHD_HTTP_METHOD_POST) == 0;
    return respond(request, posts ? route_post(request) : route_get(request));
}

void routes_complete(UNUSED void *console, UNUSED struct MHD_Connection *connection, void **state,
                     UNUSED enum MHD_RequestTerminationCode reason)
{
    struct request *request = *state;
    if (!request)
        return;
    guard_release(request);
    bytes_finish(&request->body);
    free(request);
    *state = NULL;
}
