#include "daemon/input/message.h"

#include <math.h>

bool input_message_is_valid(const struct input_message *message, size_t bytes)
{
    return bytes == sizeof *message && message->kind >= MESSAGE_TOUCH &&
           message->kind <= MESSAGE_WHEEL && isfinite(message->x) && isfinite(message->y) &&
           isfinite(message->notches) && memchr(message->stream, '\0', sizeof message->stream);
}

bool input_message_apply(const struct input_message *message, const void *source,
                         struct touch_queue *queue, int64_t now_ns)
{
    struct finger_id id = { source, message->finger };
    if (message->kind == MESSAGE_TOUCH)
        return touch_queue_touch(queue, id, message->x, message->y, now_ns);
    if (message->kind == MESSAGE_LIFT) {
        touch_queue_lift(queue, id);
        return false;
    }
    bool was_empty = touch_queue_is_empty(queue);
    touch_queue_wheel(queue, message->x, message->y, message->notches);
    return was_empty;
}
