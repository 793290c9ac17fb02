#include "clients/console/calls.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

#include "clients/console/journal.h"
#include "clients/console/json_answer.h"
#include "clients/http/health.h"
#include "common/file_param.h"
#include "common/png_text.h"
#include "common/socket.h"

enum { PICTURE_QUALITY = 88, PICTURE_PIXELS_MAX = 4096 * 4096, STATE_TIMEOUT_SECONDS = 3 };

enum method_kind {
    METHOD_READS,
    METHOD_CHANGES,
    METHOD_JOB, /* a change only if its result is to be shown */
};

static const struct method {
    const char *name;
    enum method_kind kind;
} methods[] = {
    { "AddStream", METHOD_CHANGES },
    { "Cancel", METHOD_CHANGES },
    { "Close", METHOD_CHANGES },
    { "Describe", METHOD_READS },
    { "Export", METHOD_READS },
    { "Fractal", METHOD_JOB },
    { "Hours", METHOD_READS },
    { "Import", METHOD_CHANGES },
    { "Jump", METHOD_CHANGES },
    { "Keep", METHOD_CHANGES },
    { "Minibrot", METHOD_JOB },
    { "Next", METHOD_CHANGES },
    { "Open", METHOD_CHANGES },
    { "Pause", METHOD_CHANGES },
    { "Pi", METHOD_JOB },
    { "Reload", METHOD_CHANGES },
    { "RemoveStream", METHOD_CHANGES },
    { "Reset", METHOD_CHANGES },
    { "Resume", METHOD_CHANGES },
    { "Set", METHOD_CHANGES },
    { "Snapshot", METHOD_READS },
    { "Undo", METHOD_CHANGES },
};

static const struct method *find_method(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (strcmp(methods[i].name, name) == 0)
            return &methods[i];
    return NULL;
}

/* These two hear of a job's progress, ten times a second. A failure cancels the job. */
static int check_console(void *context, UNUSED json_t *fields, struct error *err)
{
    const struct request *request = context;
    return request->console->server.closing ? FAIL(err, -ECANCELED, "the console is stopping") : 0;
}

static int check_browser(void *context, json_t *fields, struct error *err)
{
    const struct request *request = context;
    int fd =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    if (poll(&(struct pollfd){ fd, POLLRDHUP, 0 }, 1, 0) > 0)
        return FAIL(err, -ECANCELED, "the browser has hung up");
    return check_console(context, fields, err);
}

static json_t *encode_picture(const struct grid *grid)
{
    tjhandle encoder = tjInitCompress();
    unsigned char *jpeg = NULL;
    unsigned long size = 0;
    struct bytes text = { 0 };
    json_t *value = NULL;
    if (encoder &&
        tjCompress2(encoder, grid->data, grid->width, (int)grid->stride_bytes, grid->height,
                    TJPF_BGRX, &jpeg, &size, TJSAMP_444, PICTURE_QUALITY, 0) == 0 &&
        bytes_append_base64(&text, jpeg, size) == 0)
        value = json_string(text.data);
    bytes_finish(&text);
    tjFree(jpeg);
    if (encoder)
        tjDestroy(encoder);
    return value;
}

/* A PNG that holds only the request: the one kind of location file that loses none of it. */
static json_t *encode_location(const json_t *request)
{
    char *text = json_dumps(request, JSON_ENSURE_ASCII);
    struct bytes png = { 0 }, encoded = { 0 };
    json_t *value = NULL;
    if (text && png_text_write(&png, PNG_REQUEST_KEYWORD, text) == 0 &&
        bytes_append_base64(&encoded, png.data, png.size) == 0)
        value = json_pack("s+", BASE64_PREFIX, encoded.data);
    bytes_finish(&encoded);
    bytes_finish(&png);
    free(text);
    return value;
}

static struct answer reply_answer(const struct reply *reply, bool wants_picture)
{
    const struct grid *grid = &reply->grid;
    if (grid->data && grid->height == 1 && grid->type->bits == 8)
        return bytes_answer(MHD_HTTP_OK, PLAIN_TYPE, grid->data, (size_t)grid->width);
    json_object_del(reply->fields, "data");
    if (wants_picture && grid->type == pixel_grid &&
        (int64_t)grid->width * grid->height <= PICTURE_PIXELS_MAX) {
        json_object_set_new(reply->fields, "jpeg", encode_picture(grid));
        json_object_set_new(reply->fields, "location",
                            encode_location(json_object_get(reply->fields, "request")));
    }
    return json_answer(MHD_HTTP_OK, json_incref(reply->fields));
}

static unsigned status_of(int failure)
{
    return failure == -EBADR       ? MHD_HTTP_BAD_REQUEST
           : failure == -EREMOTEIO ? MHD_HTTP_CONFLICT
                                   : MHD_HTTP_SERVICE_UNAVAILABLE;
}

struct answer call_method(struct request *request, const char *name)
{
    const struct method *method = find_method(name);
    if (!method)
        return refusal(MHD_HTTP_NOT_FOUND, "the console passes on no such method");
    struct error err;
    struct call call = { name, request_take_object(request, &err), .context = request };
    if (!call.parameters)
        return error_answer(MHD_HTTP_BAD_REQUEST, &err);

    /* A job for a screen carries on when the phone that asked for it goes to sleep. */
    bool is_job = method->kind == METHOD_JOB;
    bool is_shown = is_job && json_is_string(json_object_get(call.parameters, "show"));
    if (is_job)
        call.on_interim = is_shown ? check_console : check_browser;
    struct reply reply;
    int r = varlink_call(&request->console->daemon, &call, &reply, &err);
    if (r == 0 && (is_shown || method->kind == METHOD_CHANGES))
        journal_change(request->client, name, call.parameters);
    struct answer answer =
        r < 0 ? error_answer(status_of(r), &err) : reply_answer(&reply, is_job && !is_shown);
    reply_finish(&reply);
    json_decref(call.parameters);
    return answer;
}

static int take_streams(void *state, json_t *fields, UNUSED struct error *err)
{
    json_object_set(state, "streams", json_object_get(fields, "streams"));
    return -ECANCELED;
}

/* Puts the method's whole reply under `key`. With no key, takes a subscription's first reply. */
static int add_reply(json_t *state, const char *key, const struct peer *daemon, const char *method,
                     struct error *err)
{
    const struct call call = { method, json_object(), key ? NULL : take_streams, .context = state };
    struct reply reply;
    int r = varlink_call(daemon, &call, &reply, err);
    if (r == 0 && key)
        json_object_set(state, key, reply.fields);
    reply_finish(&reply);
    json_decref(call.parameters);
    return r == -ECANCELED ? 0 : r;
}

struct answer report_state(struct request *request)
{
    struct console *console = request->console;
    struct peer daemon = console->daemon;
    daemon.timeout_seconds = STATE_TIMEOUT_SECONDS;
    json_t *state = json_object();
    struct error err;
    if (add_reply(state, "status", &daemon, "Status", &err) < 0 ||
        add_reply(state, NULL, &daemon, "Subscribe", &err) < 0 ||
        add_reply(state, "jobs", &daemon, "Jobs", &err) < 0) {
        json_object_clear(state);
        json_object_set_new(state, "away", json_string(err.text));
    }
    struct health health;
    health_check(&health, &console->server);
    json_object_update_new(state, json_pack("{so si sb}", "health", health_to_json(&health),
                                            "peers", console->peers.count, "has_password",
                                            console->password != NULL));
    return json_answer(MHD_HTTP_OK, state);
}
