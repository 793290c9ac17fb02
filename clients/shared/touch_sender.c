#include "clients/shared/touch_sender.h"

void touch_sender_open(struct touch_sender *sender, const char *instance, const char *stream)
{
    touch_sender_close(sender);
    if (shimmer_input_open(instance, stream, &sender->input) < 0)
        sender->input = NULL;
}

void touch_sender_close(struct touch_sender *sender)
{
    shimmer_input_close(sender->input);
    *sender = (struct touch_sender){ 0 };
}

static void report(struct touch_sender *sender, int r)
{
    if (r >= 0 || r == -EAGAIN || r == sender->reported)
        return;
    sender->reported = r;
    char explanation[SHIMMER_EXPLANATION_SIZE];
    shimmer_input_explain(sender->input, r, explanation, sizeof explanation);
    cli_say("touches have no effect: %s", explanation);
}

/* Returns the finger's index, which is also its number for the daemon, or -1 if it is not down. */
static int find(const struct touch_sender *sender, uint64_t id)
{
    for (int i = 0; i < SENDER_FINGERS_MAX; i++)
        if (sender->fingers[i].down && sender->fingers[i].id == id)
            return i;
    return -1;
}

static int land(struct touch_sender *sender, uint64_t id)
{
    for (int i = 0; i < SENDER_FINGERS_MAX; i++) {
        if (!sender->fingers[i].down) {
            sender->fingers[i].id = id;
            sender->fingers[i].down = true;
            return i;
        }
    }
    return -1;
}

void touch_sender_move(struct touch_sender *sender, uint64_t id, struct frame_place place)
{
    int finger = find(sender, id);
    if (finger < 0 && sender->input && place.on_picture)
        finger = land(sender, id);
    if (finger >= 0)
        report(sender, shimmer_touch(sender->input, (uint32_t)finger, place.x, place.y));
}

void touch_sender_lift(struct touch_sender *sender, uint64_t id)
{
    int finger = find(sender, id);
    if (finger < 0)
        return;
    sender->fingers[finger].down = false;
    shimmer_lift(sender->input, (uint32_t)finger);
}

void touch_sender_lift_all(struct touch_sender *sender)
{
    for (int i = 0; i < SENDER_FINGERS_MAX; i++)
        touch_sender_lift(sender, sender->fingers[i].id);
}

void touch_sender_wheel(struct touch_sender *sender, struct frame_place place, double notches)
{
    if (sender->input && place.on_picture && notches != 0)
        report(sender, shimmer_wheel(sender->input, place.x, place.y, notches));
}
