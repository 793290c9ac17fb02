/* Any run of messages, from two clients, gives scenes only places in the frame and leaves nothing
 * stuck. The byte before each message says who sends it, and whether a frame follows. */
#include "daemon/input/message.h"
#include "tests/fuzz/touches.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char clients[2];
    struct touch_queue queue = { 0 };
    struct input_message message;
    for (size_t at = 0; at + sizeof message < size; at += 1 + sizeof message) {
        const void *client = &clients[data[at] & 1];
        memcpy(&message, data + at + 1, sizeof message);
        if (input_message_is_valid(&message, sizeof message))
            input_message_apply(&message, client, &queue, 1);
        else
            touch_queue_lift_all(&queue, client);
        if (data[at] & 2)
            check_next_frame(&queue);
    }
    touch_queue_lift_all(&queue, &clients[0]);
    touch_queue_lift_all(&queue, &clients[1]);
    check_nothing_is_stuck(&queue);
    return 0;
}
