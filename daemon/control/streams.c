/* The methods that look at streams and change them. */
#include "common/text.h"
#include "daemon/control/methods.h"

struct request {
    struct name stream;
    bool in_line;
};

#define STREAM_PARAM                                               \
    {                                                              \
        PARAM(struct request, stream, name), "", "a stream's name" \
    }

static const struct param stream_only[] = { STREAM_PARAM, { 0 } };

static const struct param snapshot_params[] = {
    STREAM_PARAM,
    { "inline", &switch_type, offsetof(struct request, in_line), .help = "no descriptor" },
    { 0 },
};

static const struct param set_params[] = {
    STREAM_PARAM,
    { "values", &unread_type, .help = "keys and their new values" },
    { 0 },
};

int find_stream(const struct daemon *daemon, const char *name, struct stream **out,
                struct error *err)
{
    struct hint hint = { .typed = name };
    for (size_t i = 0; i < daemon->stream_count; i++) {
        *out = daemon->streams[i];
        if (strcmp(stream_name(*out), name) == 0)
            return 0;
        hint_offer(&hint, stream_name(*out));
    }
    return FAIL(err, -ENODEV, "there is no stream \"%.40s\"; %s", name, hint_text(&hint));
}

int method_status(struct daemon *daemon, struct call *call, struct error *err)
{
    if (call_read(call, no_params, NULL, err) < 0)
        return -EINVAL;
    json_t *streams = json_array();
    for (size_t i = 0; i < daemon->stream_count; i++)
        json_array_append_new(streams, stage_describe(stream_stage(daemon->streams[i])));

    const struct venue *venue = &daemon->venue;
    call_reply(call,
               json_pack("{ss ss ss ss ss* so}", "version", SHIMMER_VERSION, "instance",
                         venue->instance, "backend", backend_name(venue->backend), "device",
                         backend_device(venue->backend), "fallback",
                         *daemon->fallback.text ? daemon->fallback.text : NULL, "streams", streams),
               -1);
    return 0;
}

int method_snapshot(struct daemon *daemon, struct call *call, struct error *err)
{
    struct request request = { 0 };
    struct stream *stream = NULL;
    struct blob blob = { 0 };
    struct shimmer_slot slot;
    int r = call_read(call, snapshot_params, &request, err);
    if (r == 0)
        r = find_stream(daemon, request.stream.text, &stream, err);
    if (r == 0)
        r = stage_snapshot(stream_stage(stream), &blob, &slot, err);
    if (r == 0 && request.in_line)
        r = blob_check_inline(&blob, err);
    if (r != 0) {
        blob_finish(&blob);
        return r;
    }
    json_t *reply = json_pack("{sI sf si si}", "frame", (json_int_t)slot.frame, "step", slot.step,
                              "width", blob.width, "height", blob.height);
    call_reply_with(call, reply, &blob, request.in_line);
    return 0;
}

struct change {
    struct errand errand;
    struct stream *stream;
    struct call *call;
};

static void on_changed(struct letter *letter)
{
    struct change *change = CONTAINER_OF(letter, struct change, errand.letter);
    if (change->errand.result < 0)
        call_fail(change->call, change->errand.result, &change->errand.err);
    else
        call_reply(change->call,
                   json_pack("{so}", "stream", stage_describe(stream_stage(change->stream))), -1);
    free(change);
}

static int send_change(struct daemon *daemon, struct call *call, const struct param *params,
                       enum errand_kind kind, struct error *err)
{
    struct request request = { 0 };
    struct stream *stream = NULL;
    int r = call_read(call, params, &request, err);
    if (r == 0)
        r = find_stream(daemon, request.stream.text, &stream, err);
    if (r < 0)
        return r;
    json_t *changes = json_object_get(call->parameters, "values");
    if (kind == ERRAND_SET && !json_is_object(changes))
        return REFUSE(err, "values", "give an object of keys and their new values");

    struct change *change = malloc(sizeof *change);
    if (!change)
        return FAIL_MEMORY(err);
    *change = (struct change){
        .errand = { .letter.deliver = on_changed, .kind = kind, .changes = changes },
        .stream = stream,
        .call = call,
    };
    stream_send(stream, &change->errand);
    return 0;
}

int method_set(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_change(daemon, call, set_params, ERRAND_SET, err);
}

int method_pause(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_change(daemon, call, stream_only, ERRAND_PAUSE, err);
}

int method_resume(struct daemon *daemon, struct call *call, struct error *err)
{
    return send_change(daemon, call, stream_only, ERRAND_RESUME, err);
}
