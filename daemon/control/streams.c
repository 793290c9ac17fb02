/* The methods that look at streams and change them. Looking is done on the event loop, and all else
 * is sent to the stream manager. */
#include "common/schema/calendar.h"
#include "common/schema/fields.h"
#include "common/schema/life.h"
#include "common/socket.h"
#include "daemon/control/methods.h"
#include "daemon/control/subscribe.h"
#include "daemon/settings/key_commands.h"
#include "daemon/settings/list_commands.h"
#include "daemon/stream/calendar_command.h"
#include "daemon/stream/life_command.h"

static const struct param stream_only[] = { STREAM_FIELD(struct stream_command), { 0 } };
static const struct param data_params[] = {
    STREAM_FIELD(struct stream_command),
    INLINE_FIELD(struct stream_command, in_line),
    { 0 },
};
static const struct param save_params[] = {
    STREAM_FIELD(struct stream_command),
    LIFE_FORMAT_FIELD(struct stream_command),
    INLINE_FIELD(struct stream_command, in_line),
    { 0 },
};
static const struct param set_params[] = {
    STREAM_FIELD(struct stream_command),
    SET_FIELDS(struct stream_command),
    ITEM_FIELD(struct stream_command),
    { 0 },
};
static const struct param jump_params[] = {
    STREAM_FIELD(struct stream_command),
    JUMP_FIELDS(struct stream_command),
    { 0 },
};
static const struct param keys_params[] = {
    STREAM_FIELD(struct stream_command),
    KEY_NAMES_FIELD,
    { 0 },
};
static const struct param add_params[] = {
    STREAM_FIELD(struct stream_command),
    ADD_STREAM_FIELDS,
    { 0 },
};
static const struct param export_params[] = { EXPORT_FIELDS(struct stream_command), { 0 } };
static const struct param import_params[] = { IMPORT_FIELDS, { 0 } };
static const struct param load_params[] = {
    STREAM_FIELD(struct stream_command),
    LIFE_LOAD_FIELDS,
    KEEP_FIELD(struct stream_command),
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
    json_t *reply = json_pack(
        "{ss ss ss ss ss* ss* so sO sb}", "version", SHIMMER_VERSION, "instance", daemon->instance,
        "backend", backend_name(daemon->backend), "device", backend_device(daemon->backend),
        "fallback", *daemon->fallback.text ? daemon->fallback.text : NULL, "problem",
        daemon_problem(daemon), "streams", streams, "removed", removed_streams(list), "can_keep",
        daemon->state_dir.folder != NULL);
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
    const struct stream_list *list = daemon_lock_streams(daemon);
    int r = stream_list_find(list, request.stream.text, &stream, err);
    json_t *report = r == 0 ? json_incref(stream_report(list, stream)) : NULL;
    daemon_unlock_streams(daemon);
    if (r == 0 && !report)
        r = FAIL(err, -ENODEV, "stream %s is still starting; try again", request.stream.text);
    if (r == 0)
        call_reply(call, report);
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

/* `command` says only what is to be done. */
static int post_command(struct daemon *daemon, struct call *call, const struct param *params,
                        struct stream_command command, struct error *err)
{
    command.method = call->method + sizeof INTERFACE;
    command.parameters = call->parameters;
    command.outcome = outcome_for(call->account);
    command.done.run = on_done;
    if (call_read(call, params, &command, err) < 0)
        return -EINVAL;
    struct pending_command *pending = malloc(sizeof *pending);
    if (!pending)
        return FAIL_MEMORY(err);
    *pending = (struct pending_command){ command, daemon, call };
    stream_manager_run(&daemon->manager, &pending->command);
    return 0;
}

static int send_command(struct daemon *daemon, struct call *call, const struct param *params,
                        stream_action *action, struct error *err)
{
    return post_command(daemon, call, params, (struct stream_command){ .action = action }, err);
}

static int send_query(struct daemon *daemon, struct call *call, const struct param *params,
                      stream_action *action, struct error *err)
{
    struct stream_command command = { action, .is_query = true };
    return post_command(daemon, call, params, command, err);
}

static int send_list_command(struct daemon *daemon, struct call *call, const struct param *params,
                             list_action *action, struct error *err)
{
    return post_command(daemon, call, params, (struct stream_command){ .list_action = action },
                        err);
}

int method_snapshot(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_query(daemon, call, data_params, command_snapshot, err);
}

int method_set(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, set_params, command_set, err);
}

int method_keep(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, keys_params, command_keep, err);
}

int method_reset(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, keys_params, command_reset, err);
}

int method_undo(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_command(daemon, call, stream_only, command_undo, err);
}

int method_add_stream(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_list_command(daemon, call, add_params, command_add_stream, err);
}

int method_remove_stream(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_list_command(daemon, call, stream_only, command_remove_stream, err);
}

int method_export(struct daemon *daemon, struct call *call, struct error *err)
{
    struct stream_command command = { .list_action = command_export, .is_query = true };
    return post_command(daemon, call, export_params, command, err);
}

int method_import(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_list_command(daemon, call, import_params, command_import, err);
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
    return send_query(daemon, call, hours_params, command_hours, err);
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
    return send_query(daemon, call, save_params, command_life_save, err);
}
