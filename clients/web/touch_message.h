/* What a page sends to /touch/STREAM. Each WebSocket message is one of:
 *
 *     touch FINGER X Y      lands or moves a finger; X and Y are fractions of the frame
 *     lift FINGER
 *     wheel NOTCHES X Y
 *     hold                  the fingers that are down are still there
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum touch_verb { VERB_TOUCH, VERB_LIFT, VERB_WHEEL, VERB_HOLD };

struct touch_message {
    enum touch_verb verb;
    int64_t finger;
    double x, y, notches; /* finite, but perhaps outside the frame */
};

/* Returns false if the text is not a message. */
bool touch_message_parse(const char *text, struct touch_message *message);
