/* Any run of UDP packets gives scenes only places in the frame, and leaves nothing stuck once the
 * trackers are silent. Each packet follows a byte for its sender and two for its length. */
#include "daemon/input/tuio.h"
#include "tests/fuzz/touches.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct touch_queue queue = { 0 };
    struct trackers trackers = { 0 };
    for (size_t at = 0; at + 3 < size;) {
        struct sockaddr_storage sender = { .ss_family = data[at] % (TRACKERS_MAX + 1) };
        size_t length = MIN((size_t)data[at + 1] << 8 | data[at + 2], size - at - 3);
        char *copy = malloc(MAX(length, 1));
        REQUIRE(copy);
        memcpy(copy, data + at + 3, length);
        struct tuio_packet packet;
        if (tuio_parse(copy, length, &packet))
            trackers_apply(&trackers, &sender, &packet, &queue, 1);
        free(copy);
        check_next_frame(&queue);
        at += 3 + length;
    }
    trackers_expire(&trackers, &queue, 1 + TRACKER_TIMEOUT_NS);
    check_nothing_is_stuck(&queue);
    return 0;
}
