#include "clients/console/guard.h"

#include <stdlib.h>
#include <string.h>

#include "clients/console/json_answer.h"
#include "clients/console/sign_in.h"
#include "common/socket.h"
#include "common/text.h"

/* A body up to the small size is always taken, so that uploads cannot lock out a slider, and it is
 * all that a stranger may send. */
#define SMALL_BODY_BYTES (4 * KIB)
#define UPLOADS_BYTES_MAX (2 * MESSAGE_MAX_BYTES)

static bool is_api(const struct request *request)
{
    return text_starts_with(request->url, "/api/");
}

/* Each check returns 0, or else an HTTP status with the reason in `err`. */
static int check_site(const struct request *request, struct error *err)
{
    const struct site *site = &request->console->site;
    struct MHD_Connection *connection = request->connection;
    const char *host = request_header(connection, MHD_HTTP_HEADER_HOST);
    if (!host_is_own(site, host))
        return FAIL(err, MHD_HTTP_FORBIDDEN,
                    "this console does not go by that name; use its IP address, or give the "
                    "name to shimmer-console with --origin");
    /* A browser sends no Origin for a picture, but Sec-Fetch-Site tells whose page wants it. */
    if (!origin_is_own(site, request_header(connection, "Origin"), host) ||
        (is_api(request) && header_contains(connection, "Sec-Fetch-Site", "-site")))
        return FAIL(err, MHD_HTTP_FORBIDDEN,
                    "a page from that origin may not use the console; if it is the console's own, "
                    "behind a proxy, give it to shimmer-console with --origin");
    return 0;
}

static int check_method(const struct request *request, const char *method, struct error *err)
{
    if (strcmp(method, MHD_HTTP_METHOD_GET) == 0 || strcmp(method, MHD_HTTP_METHOD_HEAD) == 0)
        return 0;
    if (strcmp(method, MHD_HTTP_METHOD_POST) != 0 || !is_api(request))
        return FAIL(err, MHD_HTTP_METHOD_NOT_ALLOWED, "this address does not take that method");
    /* A form on another site can send no such type. */
    const char *type = request_header(request->connection, MHD_HTTP_HEADER_CONTENT_TYPE);
    if (!type || !text_starts_with(type, JSON_TYPE))
        return FAIL(err, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, "the body's type must be " JSON_TYPE);
    return 0;
}

static int reserve_body(struct request *request, size_t limit, struct error *err)
{
    if (request_header(request->connection, MHD_HTTP_HEADER_TRANSFER_ENCODING))
        return FAIL(err, MHD_HTTP_LENGTH_REQUIRED, "a body needs a Content-Length");
    const char *length = request_header(request->connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    size_t bytes = length ? strtoull(length, NULL, 10) : 0;
    if (bytes > limit)
        return FAIL(err, MHD_HTTP_CONTENT_TOO_LARGE,
                    "the request is over the limit of %zu bytes, and a file may have %zu MiB",
                    limit, FILE_MAX_BYTES / MIB);
    request->length = bytes;
    if (bytes <= SMALL_BODY_BYTES)
        return 0;
    request->reserved_bytes = bytes;
    if (atomic_fetch_add(&request->console->upload_bytes, bytes) + bytes <= UPLOADS_BYTES_MAX)
        return 0;
    guard_release(request);
    return FAIL(err, MHD_HTTP_SERVICE_UNAVAILABLE,
                "other files are being uploaded; try again when they have arrived");
}

static int check(struct request *request, const char *method, struct error *err)
{
    int status = check_site(request, err);
    if (status == 0)
        status = check_method(request, method, err);
    if (status != 0)
        return status;
    if (!is_api(request) || strcmp(request->url, SIGN_IN_URL) == 0)
        return reserve_body(request, SMALL_BODY_BYTES, err);
    if (!is_signed_in(request))
        return FAIL(err, MHD_HTTP_UNAUTHORIZED, "sign in first");
    return reserve_body(request, MESSAGE_MAX_BYTES, err);
}

bool guard_admit(struct request *request, const char *method, struct answer *refused)
{
    struct error err;
    int status = check(request, method, &err);
    if (status == 0)
        return true;
    *refused = is_api(request) ? error_answer((unsigned)status, &err)
                               : text_answer((unsigned)status, PLAIN_TYPE, err.text);
    return false;
}

void guard_release(struct request *request)
{
    request->console->upload_bytes -= request->reserved_bytes;
    request->reserved_bytes = 0;
}
