/* The methods of io.shimmer.Daemon. Each either answers its call, now or later, and returns 0, or
 * returns a failure for the dispatcher to send. */
#pragma once

#include "daemon/daemon.h"

/* In service.c: the call_handler, whose context is the daemon. */
void service_dispatch(void *context, struct call *call);

/* Checks a call's keys against one table, and reads them. */
int call_read(const struct call *call, const struct param *table, void *values, struct error *err);

/* In streams.c. */
int method_status(struct daemon *daemon, struct call *call, struct error *err);
int method_snapshot(struct daemon *daemon, struct call *call, struct error *err);
int method_get(struct daemon *daemon, struct call *call, struct error *err);
int method_set(struct daemon *daemon, struct call *call, struct error *err);
int method_keep(struct daemon *daemon, struct call *call, struct error *err);
int method_reset(struct daemon *daemon, struct call *call, struct error *err);
int method_undo(struct daemon *daemon, struct call *call, struct error *err);
int method_add_stream(struct daemon *daemon, struct call *call, struct error *err);
int method_remove_stream(struct daemon *daemon, struct call *call, struct error *err);
int method_export(struct daemon *daemon, struct call *call, struct error *err);
int method_import(struct daemon *daemon, struct call *call, struct error *err);
int method_pause(struct daemon *daemon, struct call *call, struct error *err);
int method_resume(struct daemon *daemon, struct call *call, struct error *err);
int method_next(struct daemon *daemon, struct call *call, struct error *err);
int method_jump(struct daemon *daemon, struct call *call, struct error *err);
int method_hours(struct daemon *daemon, struct call *call, struct error *err);
int method_open(struct daemon *daemon, struct call *call, struct error *err);
int method_close(struct daemon *daemon, struct call *call, struct error *err);
int method_life_load(struct daemon *daemon, struct call *call, struct error *err);
int method_life_save(struct daemon *daemon, struct call *call, struct error *err);

/* In files of their own. */
int method_describe(struct daemon *daemon, struct call *call, struct error *err);
int method_subscribe(struct daemon *daemon, struct call *call, struct error *err);

/* In reload.c. */
int method_reload(struct daemon *daemon, struct call *call, struct error *err);

/* In jobs.c. */
int method_jobs(struct daemon *daemon, struct call *call, struct error *err);
int method_cancel(struct daemon *daemon, struct call *call, struct error *err);
int method_fractal(struct daemon *daemon, struct call *call, struct error *err);
int method_record(struct daemon *daemon, struct call *call, struct error *err);
int method_minibrot(struct daemon *daemon, struct call *call, struct error *err);
int method_pi(struct daemon *daemon, struct call *call, struct error *err);
int method_life_run(struct daemon *daemon, struct call *call, struct error *err);

/* The streams of the configuration file that have been removed. The streams must be locked, and the
 * result is borrowed. */
static inline json_t *removed_streams(const struct stream_list *list)
{
    return json_object_get(list->report, "removed");
}

/* Likewise, the reply of Get; or NULL for a stream that has only just started. */
static inline json_t *stream_report(const struct stream_list *list, const struct stream *stream)
{
    return json_object_get(json_object_get(list->report, "streams"), stream->name.text);
}

/* A new array of the interface's Job, oldest first; or, without progress, of JobState. */
json_t *jobs_describe(const struct daemon *daemon, bool with_progress);

extern const struct param no_params[];
