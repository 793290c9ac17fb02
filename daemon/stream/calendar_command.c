#include "daemon/stream/calendar_command.h"

#include "common/schema/calendar.h"
#include "daemon/base/log.h"
#include "daemon/scenes/playlist.h"

struct hours_request {
    time_t at;
    struct hours hours;
};

static const struct param hours_params[] = { HOURS_FIELDS(struct hours_request), { 0 } };

/* Returns a new array, or NULL if the stream has no playlist. */
static json_t *due_item_numbers(const struct stream_config *config, time_t time)
{
    const struct items *items = playlist_items_of(config);
    if (!items)
        return NULL;
    json_t *numbers = json_array();
    item_set due = items_due(items, time);
    for (size_t i = 0; i < items->count; i++)
        if (due & item_bit(i))
            json_array_append_new(numbers, json_integer((json_int_t)i + 1));
    return numbers;
}

/* An override ends when the hours come to agree with it, so its end is not a change. */
static json_t *describe_hours(const struct stream_config *config, const struct hours *hours,
                              struct hours_override override, time_t time)
{
    bool overridden = time < override.until;
    time_t from = overridden ? override.until : time;
    return json_pack("{so sb so sb so*}", "at", local_time_json(time), "open",
                     hours_say_open(hours, override, time), "next_change",
                     local_time_json(from == TIME_NEVER ? from : hours_next_change(hours, from)),
                     "overridden", overridden, "items", due_item_numbers(config, time));
}

int command_hours(struct stream_command *command, struct stream *stream)
{
    struct outcome *outcome = &command->outcome;
    const struct stream_config *config = stream->renderer->config;
    time_t now = time(NULL);
    struct hours_request request = { .at = now };
    struct meter meter;
    meter_start(&meter, outcome->memory.account);
    int r = params_read(hours_params, command->parameters, &request, &outcome->err);
    r = meter_stop(&meter, r, &outcome->err);

    bool is_trial = params_has(command->parameters, "hours");
    struct hours_override override = { 0 };
    if (!is_trial && request.at / 60 >= now / 60)
        override = frame_thread_override(stream->thread);
    if (r == 0) {
        outcome->reply = describe_hours(config, is_trial ? &request.hours : &config->hours,
                                        override, request.at);
        r = outcome->reply ? 0 : FAIL_MEMORY(&outcome->err);
    }
    params_finish(hours_params, &request);
    reservation_shrink(&meter.memory, 0);
    return r;
}

static int override_hours(struct stream_command *command, struct stream *stream, bool open)
{
    const struct hours *hours = &stream->renderer->config->hours;
    time_t now = time(NULL);
    struct hours_override override = { .open = open };
    if (hours_include(hours, now) != open)
        override.until = hours_next_change(hours, now);
    log_line(LOG_INFO, "stream %s: told to %s", stream->name.text, open ? "open" : "close");
    frame_thread_set_override(stream->thread, override);
    return command_reply_with_stream(command, stream);
}

int command_open(struct stream_command *command, struct stream *stream)
{
    return override_hours(command, stream, true);
}

int command_close(struct stream_command *command, struct stream *stream)
{
    return override_hours(command, stream, false);
}

int command_jump(struct stream_command *command, struct stream *stream)
{
    struct error *err = &command->outcome.err;
    const struct stream_config *config = stream->renderer->config;
    const struct items *items = playlist_items_of(config);
    if (!items)
        return REFUSE(err, "stream",
                      "%s shows %s, which has no items; choose one that shows playlist",
                      stream->name.text, config->scene->name);
    if ((size_t)command->item > items->count)
        return REFUSE(err, "item", "the playlist has no such item; choose from 1 to %zu",
                      items->count);
    bool stands_still = ring_state(stream->renderer->ring) != SHIMMER_RUNNING;
    frame_thread_input(stream->thread,
                       &(struct input){ INPUT_JUMP, (size_t)command->item - 1, stands_still });
    return command_reply_with_stream(command, stream);
}
