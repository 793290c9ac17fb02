#include "clients/web/touch_socket.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "clients/http/answer.h"
#include "clients/http/origin.h"
#include "clients/shared/touch_sender.h"
#include "clients/web/touch_message.h"
#include "clients/web/websocket.h"
#include "common/clock.h"

/* A page that holds a finger still says so twice a second, and closes a socket that it has not used
 * for ten seconds. Longer silences mean that the page has hung, or has lost its network. */
#define LIFT_AFTER_NS (2 * NS_PER_S)
#define CLOSE_AFTER_NS (20 * NS_PER_S)

/* After each full read the thread rests, which bounds what a flood can cost. */
#define REST_NS (4 * NS_PER_MS)
enum { READ_BYTES = 2048, POLL_MS = 250 };

struct session {
    int fd;
    struct websocket_reader reader;
    struct touch_sender sender;
    int64_t heard_ns; /* when the latest whole message came */
};

static bool handle_message(struct session *session)
{
    struct touch_message message;
    if (!touch_message_parse(session->reader.message, &message))
        return false;
    session->heard_ns = monotonic_ns();
    struct frame_place place = { CLAMP(message.x, 0, 1), CLAMP(message.y, 0, 1), false };
    place.on_picture = place.x == message.x && place.y == message.y;
    if (message.verb == VERB_TOUCH)
        touch_sender_move(&session->sender, (uint64_t)message.finger, place);
    else if (message.verb == VERB_LIFT)
        touch_sender_lift(&session->sender, (uint64_t)message.finger);
    else if (message.verb == VERB_WHEEL)
        touch_sender_wheel(&session->sender, place, message.notches);
    return true;
}

static bool send_reply(const struct session *session)
{
    const struct websocket_reader *reader = &session->reader;
    return send(session->fd, reader->reply, reader->reply_bytes, MSG_DONTWAIT | MSG_NOSIGNAL) ==
           (ssize_t)reader->reply_bytes;
}

/* This and receive() return false when the session is over. */
static bool handle_bytes(struct session *session, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        enum websocket_event event = websocket_read(&session->reader, (uint8_t)bytes[i]);
        if (event == WEBSOCKET_MESSAGE && !handle_message(session))
            return false;
        if ((event == WEBSOCKET_PING || event == WEBSOCKET_END) &&
            (!send_reply(session) || event == WEBSOCKET_END))
            return false;
    }
    return true;
}

static bool receive(struct session *session)
{
    char bytes[READ_BYTES];
    if (poll(&(struct pollfd){ session->fd, POLLIN, 0 }, 1, POLL_MS) <= 0)
        return true;
    ssize_t count = recv(session->fd, bytes, sizeof bytes, MSG_DONTWAIT);
    if (count <= 0)
        return count < 0 && errno == EAGAIN;
    if (!handle_bytes(session, bytes, (size_t)count))
        return false;
    if (count == READ_BYTES)
        sleep_until(monotonic_ns() + REST_NS);
    return true;
}

/* Runs on the connection's own thread, until the socket ends. */
static void serve(void *argument, UNUSED struct MHD_Connection *connection, UNUSED void *state,
                  const char *early, size_t early_bytes, MHD_socket fd,
                  struct MHD_UpgradeResponseHandle *handle)
{
    const struct touch_slot *slot = argument;
    struct session session = { fd, .heard_ns = monotonic_ns() };
    touch_sender_open(&session.sender, slot->server->instance, slot->stream);
    for (bool open = handle_bytes(&session, early, early_bytes); open && !slot->server->closing;) {
        open = receive(&session) && monotonic_ns() < session.heard_ns + CLOSE_AFTER_NS;
        if (monotonic_ns() > session.heard_ns + LIFT_AFTER_NS)
            touch_sender_lift_all(&session.sender);
    }
    touch_sender_close(&session.sender);
    MHD_upgrade_action(handle, MHD_UPGRADE_ACTION_CLOSE);
}

/* Gives the first slot that `from` holds to `to`. NULL stands for nobody. */
static struct touch_slot *pass_slot(struct web *web, struct MHD_Connection *from,
                                    struct MHD_Connection *to)
{
    for (int i = 0; i < TOUCH_SOCKETS_MAX; i++) {
        struct MHD_Connection *holder = from;
        if (atomic_compare_exchange_strong(&web->touch_slots[i].holder, &holder, to))
            return &web->touch_slots[i];
    }
    return NULL;
}

void touch_socket_release(void *web, struct MHD_Connection *connection, UNUSED void **state,
                          UNUSED enum MHD_RequestTerminationCode reason)
{
    pass_slot(web, connection, NULL);
}

static unsigned check_request(const struct web *web, struct MHD_Connection *connection,
                              struct error *err)
{
    char hostname[HOST_NAME_MAX + 1] = "localhost";
    gethostname(hostname, sizeof hostname);
    const char *upgrade = request_header(connection, "Upgrade"),
               *version = request_header(connection, "Sec-WebSocket-Version");
    if (!web->touch) {
        error_set(err, "this server takes no touches; start shimmer-web with --touch");
        return MHD_HTTP_FORBIDDEN;
    }
    const struct site site = { "http://", hostname, web->server.origin };
    if (!origin_is_own(&site, request_header(connection, "Origin"),
                       request_header(connection, "Host"))) {
        error_set(err, "a page from that origin may not touch; if it is this server's own, behind "
                       "a proxy or another name, give it to shimmer-web with --origin");
        return MHD_HTTP_FORBIDDEN;
    }
    if (!upgrade || strcasecmp(upgrade, "websocket") != 0 || !version ||
        strcmp(version, "13") != 0 || !request_header(connection, "Sec-WebSocket-Key")) {
        error_set(err, "this address takes only a WebSocket, of version 13");
        return MHD_HTTP_BAD_REQUEST;
    }
    return MHD_HTTP_SWITCHING_PROTOCOLS;
}

unsigned touch_socket_accept(struct web *web, struct MHD_Connection *connection, const char *stream,
                             struct MHD_Response **response, struct error *err)
{
    unsigned status = check_request(web, connection, err);
    /* A page cannot read why its WebSocket was refused, so the log has to say. */
    if (status == MHD_HTTP_FORBIDDEN && !atomic_exchange(&web->refusal_reported, true))
        cli_say("%s", err->text);
    if (status != MHD_HTTP_SWITCHING_PROTOCOLS)
        return status;
    struct touch_slot *slot = pass_slot(web, NULL, connection);
    if (!slot) {
        error_set(err, "%d pages are touching already; try again later", TOUCH_SOCKETS_MAX);
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    }
    slot->server = &web->server;
    snprintf(slot->stream, sizeof slot->stream, "%s", stream);
    char accept[WEBSOCKET_ACCEPT_SIZE];
    websocket_accept(request_header(connection, "Sec-WebSocket-Key"), accept);
    *response = MHD_create_response_for_upgrade(serve, slot);
    if (*response) {
        MHD_add_response_header(*response, MHD_HTTP_HEADER_UPGRADE, "websocket");
        MHD_add_response_header(*response, "Sec-WebSocket-Accept", accept);
    }
    return status;
}
