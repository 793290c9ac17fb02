/* Checks the packets of the input socket, and applies them to a stream's touch queue. */
#pragma once

#include "common/input_message.h"
#include "daemon/input/touch_queue.h"

/* `bytes` is the size of the packet that was read into `message`. */
bool input_message_is_valid(const struct input_message *message, size_t bytes);

/* The message must be valid. Returns whether it is news for a frame thread that is at rest. */
bool input_message_apply(const struct input_message *message, const void *source,
                         struct touch_queue *queue, int64_t now_ns);
