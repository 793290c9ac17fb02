/* The method Subscribe. Each reply holds the whole present state rather than an event, so nothing
 * is queued for a slow reader: it is sent the newest state once it has read the one before. */
#include "daemon/control/subscribe.h"

#include "daemon/control/methods.h"

enum { CHECK_INTERVAL_US = 100000 };

struct subscriber {
    struct call *call;
    json_t *sent; /* the last state that went to this client, or NULL */
    bool hung_up;
    LIST_ENTRY(subscriber) link;
};

/* Exists only while the list has members. */
struct subscribers {
    LIST_HEAD(, subscriber) list;
    sd_event_source *timer;
};

/* The scene is taken from the report, so that it always goes with the values. */
static json_t *stream_state(const struct stream *stream, json_t *report)
{
    json_t *status = stream_describe(stream);
    json_t *state = json_pack(
        "{sO sO sO sO sO* sO*}", "name", json_object_get(status, "name"), "scene",
        json_object_get(json_object_get(report, "values"), "scene"), "showing",
        json_object_get(status, "showing"), "state", json_object_get(status, "state"), "item",
        json_object_get(status, "item"), "overridden", json_object_get(status, "overridden"));
    json_decref(status);
    if (json_object_update(state, report) == 0)
        return state;
    json_decref(state);
    return NULL;
}

/* NULL if memory runs out, or while a stream is starting. Counters and progress are left out, since
 * they change all the time. */
static json_t *daemon_state(struct daemon *daemon)
{
    json_t *streams = json_array(), *jobs = jobs_describe(daemon, false);
    bool complete = true;
    const struct stream_list *list = daemon_lock_streams(daemon);
    for (const struct stream *stream = NULL; (stream = stream_list_next(list, stream));)
        complete &=
            json_array_append_new(streams, stream_state(stream, stream_report(list, stream))) == 0;
    json_t *state =
        json_pack("{so so sO}", "streams", streams, "jobs", jobs, "removed", removed_streams(list));
    daemon_unlock_streams(daemon);
    if (complete)
        return state;
    json_decref(state);
    return NULL;
}

/* Subscribers that are up to date share one copy of the state. */
static void send_if_new(struct subscriber *subscriber, json_t *state)
{
    if (json_equal(subscriber->sent, state) ||
        call_continue(subscriber->call, json_incref(state))) {
        json_decref(subscriber->sent);
        subscriber->sent = json_incref(state);
    }
}

static void subscriber_destroy(struct subscriber *subscriber)
{
    struct error err;
    call_fail(subscriber->call,
              FAIL(&err, -ESHUTDOWN, "the daemon is stopping; watch again once it has started"),
              &err);
    LIST_REMOVE(subscriber, link);
    json_decref(subscriber->sent);
    free(subscriber);
}

static void destroy_list_if_empty(struct daemon *daemon)
{
    if (!LIST_EMPTY(&daemon->subscribers->list))
        return;
    sd_event_source_disable_unref(daemon->subscribers->timer);
    free(daemon->subscribers);
    daemon->subscribers = NULL;
}

/* Ends the calls of all subscribers, or only of those that have hung up. */
static void remove_subscribers(struct daemon *daemon, bool all)
{
    for (struct subscriber *each = LIST_FIRST(&daemon->subscribers->list), *next; each;
         each = next) {
        next = LIST_NEXT(each, link);
        if (all || each->hung_up)
            subscriber_destroy(each);
    }
    destroy_list_if_empty(daemon);
}

void subscribers_notify(struct daemon *daemon)
{
    json_t *state = daemon->subscribers ? daemon_state(daemon) : NULL;
    if (!state)
        return;
    for (struct subscriber *each = LIST_FIRST(&daemon->subscribers->list); each;
         each = LIST_NEXT(each, link))
        send_if_new(each, state);
    json_decref(state);
}

void subscribers_close(struct daemon *daemon)
{
    if (daemon->subscribers)
        remove_subscribers(daemon, true);
}

static int on_timer(sd_event_source *timer, UNUSED uint64_t now_us, void *daemon)
{
    sd_event_source_set_time_relative(timer, CHECK_INTERVAL_US);
    sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
    remove_subscribers(daemon, false);
    subscribers_notify(daemon);
    return 0;
}

/* This can run in the middle of a send to the same client, so the timer ends the call later. */
static void on_hangup(void *subscriber)
{
    ((struct subscriber *)subscriber)->hung_up = true;
}

static int create_list(struct daemon *daemon)
{
    struct subscribers *subscribers = calloc(1, sizeof *subscribers);
    if (!subscribers || sd_event_add_time_relative(daemon->loop, &subscribers->timer,
                                                   CLOCK_MONOTONIC, CHECK_INTERVAL_US,
                                                   CHECK_INTERVAL_US / 10, on_timer, daemon) < 0) {
        free(subscribers);
        return -ENOMEM;
    }
    daemon->subscribers = subscribers;
    return 0;
}

int method_subscribe(struct daemon *daemon, struct call *call, struct error *err)
{
    if (call_read(call, no_params, NULL, err) < 0)
        return -EINVAL;
    if (!call->more || call->oneway)
        return FAIL(err, -EINVAL, "Subscribe sends many replies; call it with \"more\": true");

    struct subscriber *subscriber = calloc(1, sizeof *subscriber);
    if (!subscriber || (!daemon->subscribers && create_list(daemon) < 0)) {
        free(subscriber);
        return FAIL_MEMORY(err);
    }
    subscriber->call = call;
    LIST_INSERT_HEAD(&daemon->subscribers->list, subscriber, link);
    call->on_hangup = on_hangup;
    call->owner = subscriber;
    subscribers_notify(daemon);
    return 0;
}
