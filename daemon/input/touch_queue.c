#include "daemon/input/touch_queue.h"

#include <math.h>

enum { WHEEL_UNITS = 1 << 16 }; /* in a notch */

static void store_place(struct place *place, double x, double y)
{
    struct place value = { (float)CLAMP(x, 0, 1), (float)CLAMP(y, 0, 1) };
    __atomic_store(place, &value, __ATOMIC_RELAXED);
}

static struct place load_place(struct place *place)
{
    struct place value;
    __atomic_load(place, &value, __ATOMIC_RELAXED);
    return value;
}

/* Acquire and release: a thread that sees a state also sees what was done to the contact before. */
static unsigned state_of(const struct contact *contact)
{
    return __atomic_load_n(&contact->state, __ATOMIC_ACQUIRE);
}

static void set_state(struct contact *contact, unsigned state)
{
    __atomic_store_n(&contact->state, state, __ATOMIC_RELEASE);
}

/* The event loop's end */

static bool is_down(const struct contact *contact, const void *source)
{
    return state_of(contact) == CONTACT_DOWN && (!source || contact->id.source == source);
}

static struct contact *find_finger(struct touch_queue *queue, struct finger_id id)
{
    for (int i = 0; i < CONTACTS_MAX; i++)
        if (is_down(&queue->contacts[i], id.source) && queue->contacts[i].id.number == id.number)
            return &queue->contacts[i];
    return NULL;
}

static struct contact *find_room(struct touch_queue *queue)
{
    if (touch_queue_count(queue, NULL) == FINGERS_MAX)
        return NULL;
    for (int i = 0; i < CONTACTS_MAX; i++)
        if (state_of(&queue->contacts[i]) == CONTACT_FREE)
            return &queue->contacts[i];
    return NULL;
}

bool touch_queue_touch(struct touch_queue *queue, struct finger_id id, double x, double y,
                       int64_t now_ns)
{
    struct contact *known = find_finger(queue, id), *contact = known ? known : find_room(queue);
    if (!contact)
        return false;
    store_place(&contact->place, x, y);
    contact->heard_ns = now_ns;
    if (known)
        return false;
    contact->id = id;
    contact->landing = load_place(&contact->place);
    contact->order = queue->landings;
    set_state(contact, CONTACT_DOWN);
    __atomic_fetch_add(&queue->landings, 1, __ATOMIC_RELEASE);
    return true;
}

void touch_queue_lift(struct touch_queue *queue, struct finger_id id)
{
    struct contact *contact = find_finger(queue, id);
    if (contact)
        set_state(contact, CONTACT_LIFTED);
}

void touch_queue_wheel(struct touch_queue *queue, double x, double y, double notches)
{
    store_place(&queue->wheel_place, x, y);
    notches = CLAMP(notches, -WHEEL_NOTCHES_MAX, WHEEL_NOTCHES_MAX);
    __atomic_fetch_add(&queue->wheel, llround(notches * WHEEL_UNITS), __ATOMIC_RELEASE);
}

void touch_queue_lift_all(struct touch_queue *queue, const void *source)
{
    for (int i = 0; i < CONTACTS_MAX; i++)
        if (is_down(&queue->contacts[i], source))
            set_state(&queue->contacts[i], CONTACT_LIFTED);
}

int touch_queue_count(const struct touch_queue *queue, const void *source)
{
    int count = 0;
    for (int i = 0; i < CONTACTS_MAX; i++)
        count += is_down(&queue->contacts[i], source);
    return count;
}

void touch_queue_expire(struct touch_queue *queue, int64_t now_ns)
{
    for (int i = 0; i < CONTACTS_MAX; i++) {
        struct contact *contact = &queue->contacts[i];
        if (is_down(contact, NULL) && now_ns - contact->heard_ns >= FINGER_TIMEOUT_NS)
            set_state(contact, CONTACT_LIFTED);
    }
}

/* The frame thread's end */

bool touch_queue_is_empty(const struct touch_queue *queue)
{
    for (int i = 0; i < CONTACTS_MAX; i++)
        if (state_of(&queue->contacts[i]) != CONTACT_FREE)
            return false;
    return __atomic_load_n(&queue->wheel, __ATOMIC_RELAXED) == 0;
}

/* Lists the contacts that are in use, in the order of their landing, and returns their number.
 * Those that land during the search are left out, since it could find one and miss an earlier one.
 */
static int list_contacts(struct touch_queue *queue, struct contact *list[CONTACTS_MAX])
{
    uint64_t landings = __atomic_load_n(&queue->landings, __ATOMIC_ACQUIRE);
    int count = 0;
    for (int i = 0; i < CONTACTS_MAX; i++) {
        struct contact *contact = &queue->contacts[i];
        if (state_of(contact) == CONTACT_FREE || contact->order >= landings)
            continue;
        int at = count++;
        for (; at > 0 && list[at - 1]->order > contact->order; at--)
            list[at] = list[at - 1];
        list[at] = contact;
    }
    return count;
}

static struct finger take_finger(struct contact *contact)
{
    /* The state is read first, so that a lifted finger is at its last place. */
    bool lifted = state_of(contact) == CONTACT_LIFTED;
    struct place from = contact->seen ? contact->seen_place : contact->landing;
    struct place to = load_place(&contact->place);
    struct finger finger = { to.x, to.y, from.x, from.y, !contact->seen, lifted };
    contact->seen = !lifted;
    contact->seen_place = to;
    if (lifted)
        set_state(contact, CONTACT_FREE);
    return finger;
}

struct touches touch_queue_take(struct touch_queue *queue, int64_t now_ns, double idle_seconds)
{
    struct contact *list[CONTACTS_MAX];
    int count = list_contacts(queue, list);
    /* If fingers have come and gone faster than frames, the newest wait for the next frame. */
    struct touches touches = { .count = MIN(count, FINGERS_MAX) };
    for (int i = 0; i < touches.count; i++)
        touches.fingers[i] = take_finger(list[i]);

    int64_t wheel = __atomic_exchange_n(&queue->wheel, 0, __ATOMIC_ACQUIRE);
    if (wheel != 0) {
        struct place place = load_place(&queue->wheel_place);
        touches.wheel = CLAMP((double)wheel / WHEEL_UNITS, -WHEEL_NOTCHES_MAX, WHEEL_NOTCHES_MAX);
        touches.wheel_x = place.x;
        touches.wheel_y = place.y;
    }
    if (count > 0 || wheel != 0)
        queue->touched_ns = now_ns;
    touches.playing =
        queue->touched_ns != 0 && (double)(now_ns - queue->touched_ns) < idle_seconds * NS_PER_S;
    return touches;
}

void touch_queue_discard(struct touch_queue *queue)
{
    struct contact *list[CONTACTS_MAX];
    int count = list_contacts(queue, list);
    for (int i = 0; i < count; i++) {
        list[i]->seen = false;
        if (state_of(list[i]) == CONTACT_LIFTED)
            set_state(list[i], CONTACT_FREE);
        else
            list[i]->landing = load_place(&list[i]->place);
    }
    __atomic_store_n(&queue->wheel, 0, __ATOMIC_RELAXED);
}
