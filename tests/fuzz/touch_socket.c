/* Whatever a client sends to shimmer-web's touch socket, and whatever origin it claims, messages
 * stay short and finite, and no page from a name that is not this machine's may touch. */
#include <math.h>
#include <stdio.h>

#include "clients/http/origin.h"
#include "clients/web/touch_message.h"
#include "clients/web/websocket.h"
#include "tests/fuzz/fuzz.h"

static void check_message(const char *text)
{
    struct touch_message message;
    if (touch_message_parse(text, &message))
        REQUIRE(message.verb <= VERB_HOLD && isfinite(message.x) && isfinite(message.y) &&
                isfinite(message.notches));
}

static void check_frames(const uint8_t *data, size_t size)
{
    struct websocket_reader reader = { 0 };
    enum websocket_event event = WEBSOCKET_NOTHING;
    for (size_t i = 0; i < size && event != WEBSOCKET_END; i++) {
        event = websocket_read(&reader, data[i]);
        REQUIRE(reader.frame_bytes < sizeof reader.frame);
        if (event == WEBSOCKET_MESSAGE) {
            REQUIRE(strlen(reader.message) <= WEBSOCKET_PAYLOAD_MAX);
            check_message(reader.message);
        } else if (event != WEBSOCKET_NOTHING) {
            REQUIRE(reader.reply_bytes == 2U + reader.reply[1]);
        }
    }
}

static void check_origin(const char *host)
{
    char origin[256];
    snprintf(origin, sizeof origin, "http://%s", host);
    const struct site site = { "http://", "kiosk", NULL };
    REQUIRE(host_is_own(&site, host) || !origin_is_own(&site, origin, host));
    if (host_is_own(&site, host))
        REQUIRE(*host == '[' || strspn(host, "0123456789.") == strcspn(host, ":") ||
                strncasecmp(host, "kiosk", 5) == 0 || strncasecmp(host, "localhost", 9) == 0);
    REQUIRE(!origin_is_own(&site, "http://other.example", host));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes content = content_of(data, size);
    check_frames(data, size);
    check_message(content.data);
    check_origin(content.data);
    bytes_finish(&content);
    return 0;
}
