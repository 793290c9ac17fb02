/* Follows each tracker's cursors from packet to packet. */
#include <string.h>

#include "daemon/input/tuio.h"

/* A frame number that is further behind than this comes from a tracker that has started again. */
enum { LATE_FRAMES_MAX = 100 };

static struct cursor *find_cursor(struct cursor_list *list, int32_t id)
{
    for (int i = 0; i < list->count; i++)
        if (list->cursors[i].id == id)
            return &list->cursors[i];
    return NULL;
}

static struct tracker *find_tracker(struct trackers *trackers,
                                    const struct sockaddr_storage *sender)
{
    struct tracker *spare = NULL;
    for (int i = 0; i < TRACKERS_MAX; i++) {
        struct tracker *tracker = &trackers->entries[i];
        if (!tracker->heard_ns)
            spare = tracker;
        else if (memcmp((const char *)&tracker->address, (const char *)sender, sizeof *sender) == 0)
            return tracker;
    }
    if (spare)
        *spare = (struct tracker){ .address = *sender, .fseq = -1 };
    return spare;
}

/* An equal number is not late, since a large frame is sent as several bundles. */
static bool is_late(const struct tracker *tracker, int32_t fseq)
{
    int64_t behind = (int64_t)tracker->fseq - fseq;
    return fseq > 0 && behind > 0 && behind <= LATE_FRAMES_MAX;
}

static void replace_alive(struct tracker *tracker, struct cursor_list alive,
                          struct touch_queue *queue)
{
    for (int i = 0; i < tracker->alive.count; i++) {
        const struct cursor *old = &tracker->alive.cursors[i];
        if (find_cursor(&tracker->alive, old->id) != old)
            continue; /* The tracker listed it twice. */
        struct cursor *kept = find_cursor(&alive, old->id);
        if (kept)
            *kept = *old;
        else
            touch_queue_lift(queue, (struct finger_id){ tracker, (uint32_t)old->id });
    }
    tracker->alive = alive;
}

bool trackers_apply(struct trackers *trackers, const struct sockaddr_storage *sender,
                    const struct tuio_packet *packet, struct touch_queue *queue, int64_t now_ns)
{
    struct tracker *tracker = find_tracker(trackers, sender);
    if (!tracker || is_late(tracker, packet->fseq))
        return false;
    tracker->heard_ns = now_ns;
    if (packet->fseq > 0)
        tracker->fseq = packet->fseq;
    if (packet->has_alive)
        replace_alive(tracker, packet->alive, queue);

    /* A place that is only repeated is not passed on, so that a cup left on a table times out. */
    bool landed = false;
    for (int i = 0; i < packet->set.count; i++) {
        struct cursor set = packet->set.cursors[i], *known = find_cursor(&tracker->alive, set.id);
        if (!known || (known->x == set.x && known->y == set.y))
            continue;
        *known = set;
        landed |= touch_queue_touch(queue, (struct finger_id){ tracker, (uint32_t)set.id }, set.x,
                                    set.y, now_ns);
    }
    return landed;
}

void trackers_expire(struct trackers *trackers, struct touch_queue *queue, int64_t now_ns)
{
    for (int i = 0; i < TRACKERS_MAX; i++) {
        struct tracker *tracker = &trackers->entries[i];
        if (tracker->heard_ns && now_ns - tracker->heard_ns >= TRACKER_TIMEOUT_NS) {
            touch_queue_lift_all(queue, tracker);
            tracker->heard_ns = 0;
        }
    }
}
