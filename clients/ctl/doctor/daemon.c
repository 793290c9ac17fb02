/* The running daemon: whether it answers, where it draws, and whether its streams keep up. */
#include <string.h>

#include "clients/ctl/doctor/machine.h"
#include "clients/shared/fields.h"
#include "common/clock.h"
#include "shimmer.h"

/* A stream that has ever missed a frame is watched for SAMPLE_MS. It is too slow if it then misses
 * at least MISSED_MIN frames, and MISSED_PERCENT of all that were due. */
enum { SAMPLE_MS = 500, MISSED_MIN = 3, MISSED_PERCENT = 10 };

/* What a viewer of the stream, or of the first if `stream` is NULL, would be told. */
static enum shimmer_cause explain(const char *instance, const char *stream, struct string *text)
{
    struct shimmer_reader *reader = NULL;
    int r = shimmer_open(instance, stream, &reader);
    enum shimmer_cause cause =
        shimmer_explain(reader, r < 0 ? r : -ETIMEDOUT, text->text, sizeof text->text);
    shimmer_close(reader);
    return cause;
}

/* Sets `*status` to a new reference, or to NULL on failure. */
static int call_status(const struct peer *peer, json_t **status, struct error *err)
{
    const struct call call = { "Status", .parameters = json_object() };
    struct reply reply;
    int r = varlink_call(peer, &call, &reply, err);
    *status = json_incref(reply.fields);
    reply_finish(&reply);
    json_decref(call.parameters);
    return r;
}

void status_read(struct machine *machine)
{
    /* To connect to a socket that systemd holds would start the service. */
    struct string unused;
    if (machine->units.socket.is_active && !machine->units.daemon.is_active &&
        explain(machine->peer.instance, NULL, &unused) == SHIMMER_CAUSE_NO_DAEMON)
        machine->status_result = -ENOENT;
    else
        machine->status_result =
            call_status(&machine->peer, &machine->status, &machine->status_error);
}

static struct string restart_cure(const struct machine *machine)
{
    if (machine->units.daemon.is_wanted)
        return string_format("sudo systemctl restart %s", machine->units.daemon.name);
    return (struct string){ "# stop shimmerd, and start it again" };
}

static void check_silence(const struct machine *machine, struct report *report)
{
    struct string text;
    enum shimmer_cause cause = explain(machine->peer.instance, NULL, &text);
    int result = machine->status_result;
    if (cause == SHIMMER_CAUSE_STALLED)
        report_fault(report, restart_cure(machine).text, "%s", text.text);
    else if (result == -EACCES || result == -EINVAL)
        report_note(report, "the daemon was not asked: %s", machine->status_error.text);
    else if (result != -ENOENT)
        report_fault(report, restart_cure(machine).text, "%s", machine->status_error.text);
    else if (cause == SHIMMER_CAUSE_NO_DAEMON)
        report_note(report, "no daemon is running as instance \"%s\"", machine->peer.instance);
    else
        report_note(report, "a daemon is running, but listens elsewhere; give its --socket");
}

static void check_fallback(const struct machine *machine, struct report *report, const char *cause)
{
    struct string cure = restart_cure(machine);
    if (strstr(cause, "so it rests") && machine->units.daemon.is_wanted)
        cure = string_format("sudo rm /var/lib/shimmer/%s.faults && %s", machine->peer.instance,
                             cure.text);
    bool has_gpu = machine->gpu.is_usable;
    report_add(report, fault_if(has_gpu), has_gpu ? cure.text : NULL,
               "the daemon is not on the GPU: %s", cause);
}

static const json_t *find_stream(const json_t *status, const char *name)
{
    size_t i;
    const json_t *stream;
    json_array_foreach(json_object_get(status, "streams"), i, stream)
        if (strcmp(text_field(stream, "name"), name) == 0)
            return stream;
    return NULL;
}

/* A rate that the stream could keep: the one that it reached, less a fifth. */
static struct string slower_cure(const struct peer *peer, const json_t *stream, double share_drawn)
{
    bool is_default = strcmp(peer->instance, "default") == 0;
    return string_format("shimmerctl %s%s%sset %s fps=%.0f # and in the configuration, to keep it",
                         is_default ? "" : "--instance ", is_default ? "" : peer->instance,
                         is_default ? "" : " ", string_quote(text_field(stream, "name")).text,
                         MAX(real_field(stream, "fps") * share_drawn * 0.8, 1));
}

static void check_stream(const struct machine *machine, struct report *report, const json_t *stream,
                         const json_t *later_status)
{
    const char *name = text_field(stream, "name");
    const json_t *later = find_stream(later_status, name);
    double missed = real_field(later, "missed") - real_field(stream, "missed");
    double drawn = MAX(real_field(later, "frames") - real_field(stream, "frames"), 0);
    struct string text;
    if (explain(machine->peer.instance, name, &text) == SHIMMER_CAUSE_STALLED)
        report_fault(report, restart_cure(machine).text, "%s", text.text);
    else if (missed >= MISSED_MIN && 100 * missed >= MISSED_PERCENT * (missed + drawn))
        report_fault(report, slower_cure(&machine->peer, stream, drawn / (missed + drawn)).text,
                     "stream %s is missing %.0f%% of its frames; each takes %.1f ms, at %g fps",
                     name, 100 * missed / (missed + drawn), real_field(later, "frame_ms"),
                     real_field(stream, "fps"));
    else if (whole_field(stream, "missed") > 0)
        report_note(report, "stream %s has missed %lld frames and drawn %lld, and is keeping up",
                    name, whole_field(stream, "missed"), whole_field(stream, "frames"));
}

static void check_streams(const struct machine *machine, struct report *report)
{
    const json_t *streams = json_object_get(machine->status, "streams"), *stream;
    size_t i;
    bool any_missed = false;
    json_array_foreach(streams, i, stream)
        any_missed |= whole_field(stream, "missed") > 0;

    json_t *later = NULL;
    struct error err;
    if (any_missed) {
        sleep_until(monotonic_ns() + SAMPLE_MS * NS_PER_MS);
        if (call_status(&machine->peer, &later, &err) < 0) {
            report_fault(report, restart_cure(machine).text, "%s", err.text);
            return;
        }
    }
    json_array_foreach(streams, i, stream)
        check_stream(machine, report, stream, later);
    json_decref(later);
}

void check_daemon(const struct machine *machine, struct report *report)
{
    const json_t *status = machine->status;
    if (!status) {
        check_silence(machine, report);
        return;
    }
    report_ok(report, "shimmerd %s answers, on %s (%s)", text_field(status, "version"),
              text_field(status, "backend"), text_field(status, "device"));
    if (strcmp(text_field(status, "version"), SHIMMER_VERSION) != 0)
        report_fault(report, restart_cure(machine).text,
                     "the running daemon is not of the installed version, " SHIMMER_VERSION);
    if (*text_field(status, "fallback"))
        check_fallback(machine, report, text_field(status, "fallback"));
    if (*text_field(status, "problem"))
        report_fault(report, restart_cure(machine).text, "%s", text_field(status, "problem"));
    check_streams(machine, report);
}
