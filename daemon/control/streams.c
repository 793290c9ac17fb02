/* The methods that look at streams and change them. Looking is done on the event loop, and all else
 * is sent to the stream manager. */
#include "common/schema/calendar.h"
#include "common/schema/fields.h"
#include "common/schema/life.h"
#include "daemon/control/methods.h"
#include "daemon/control/subscribe.h"
#include "daemon/stream/calendar_command.h"

static const struct param stream_only[] = { STREAM_FIELD(struct stream_command), { 0 } };
static const struct param data_params[] = {
    STREAM_FIELD(struct stream_command),
    INLINE_FIELD(struct stream_command, in_line),
    { 0 },
};
static const struct param set_params[] = {
    STREAM_FIELD(struct stream_command),
    SET_FIELDS,
    ITEM_FIELD(struct stream_command),
    { 0 },
};
static const struct param jump_params[] = {
    STREAM_FIELD(struct stream_command),
    JUMP_FIELDS(struct stream_command),
    { 0 },
};
static const struct param load_params[] = {
    STREAM_FIELD(struct stream_command),
    LIFE_LOAD_FIELDS,
    { 0 },
};

int method_status(struct daemon *daemon, struct call *call, struct error *err)
{
    if (call_read(call, no_params, NULL, err) < 0)
        return -EINVAL;
    json_t *streams = json_array();
    const struct stream_list *list = daemon_lock_streams(daemon);
    for (const struct stream *stream = NULL; (stream = stream_list_next(list, stream));)
        json_array_append_new(streams, stream_describe(stream));
    json_t *reply = json_pack("{ss ss ss ss ss* ss* so}", "version", SHIMMER_VERSION, "instance",
                              daemon->instance, "backend", backend_name(daemon->backend), "device",
                              backend_device(daemon->backend), "fallback",
                              *daemon->fallback.text ? daemon->fallback.text : NULL, "problem",
                              daemon_problem(daemon), "streams", streams);
    daemon_unlock_streams(daemon);
    call_reply(call, reply);
    return 0;
}

int method_get(struct daemon *daemon, struct call *call, struct error *err)
{
    struct stream_command request = { 0 };
    if (call_read(call, stream_only, &request, err) < 0)
        return -EINVAL;
    struct stream *stream = NULL;
    int r = stream_list_find(daemon_lock_streams(daemon), request.stream.text, &stream, err);
    json_t *values = r == 0 ? json_incref(stream->renderer->values) : NULL;
    daemon_unlock_streams(daemon);
    if (r == 0)
        call_reply(call, json_pack("{so}", "values", values));
    return r;
}

struct pending_command {
    struct stream_command command;
    struct daemon *daemon;
    struct call *call;
};

static void on_done(struct task *task)
{
    struct pending_command *pending = CONTAINER_OF(task, struct pending_command, command.done);
    input_server_update(&pending->daemon->input);
    subscribers_notify(pending->daemon);
    call_answer(pending->call, &pending->command.outcome);
    free(pending);
}

static int send_command(struct daemon *daemon, struct call *call, const struct param *params,
                        stream_action *action, struct error *err)
{
    struct stream_command command = {
        action,
        .parameters = call->parameters,
        .outcome = outcome_for(call->account),
        .done.run = on_done,
    };
    if (call_read(call, params, &command, err) < 0)
        return -EINVAL;
    struct pending_command *pending = malloc(sizeof *pending);
    if (!pending)
        return FAIL_MEMORY(err);
    *pending = (struct pending_command){ command, daemon, call };
    stream_manager_run(&daemon->manager, &pending->command);
    return 0;
}

int method_snapshot(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, data_params, command_snapshot, err);
}

int method_set(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, set_params, command_set, err);
}

int method_pause(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, stream_only, command_pause, err);
}

int method_resume(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, stream_only, command_resume, err);
}

int method_next(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, stream_only, command_next, err);
}

int method_jump(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, jump_params, command_jump, err);
}

/* The command reads the other fields itself. */
static const struct param hours_params[] = {
    STREAM_FIELD(struct stream_command),
    { PARAM_UNREAD("at", time) },
    { PARAM_UNREAD("hours", hours) },
    { 0 },
};

int method_hours(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, hours_params, command_hours, err);
}

int method_open(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, stream_only, command_open, err);
}

int method_close(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, stream_only, command_close, err);
}

int method_life_load(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, load_params, command_life_load, err);
}

int method_life_save(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, data_params, command_life_save, err);
}
