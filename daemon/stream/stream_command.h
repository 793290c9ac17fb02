/* The commands that act on one stream. Each runs on the stream manager's thread. */
#pragma once

#include "daemon/base/result_buffer.h"
#include "daemon/stream/stream.h"

struct settings;
struct stream_command;

/* Returns 0 with a reply in the outcome, or a negative errno with an error there, or
 * COMMAND_DEFERRED if it has arranged for `done` to be posted later. */
typedef int stream_action(struct stream_command *command, struct stream *stream);

/* Likewise, for a command that needs no running stream. */
typedef int list_action(struct stream_command *command);

enum { COMMAND_DEFERRED = 1 };

struct stream_command {
    /* The sender fills these in, and keeps what they point to until `done` runs. */
    stream_action *action;
    list_action *list_action; /* in place of `action` */
    const char *method;       /* for the log; NULL if no call asked for this */
    bool is_query;            /* it changes nothing */
    struct name stream;
    json_t *parameters;           /* of the call */
    int64_t item;                 /* of a playlist, from 1; or 0 */
    bool in_line;                 /* a result goes inside the reply */
    bool keep, merge;             /* as the fields of Set */
    int format;                   /* for command_life_save: enum export_format */
    struct shown_result shown;    /* for command_show */
    struct result_buffer *result; /* for command_show, which attaches it to the reply */
    struct outcome outcome;       /* its account pays for the command */
    struct task done;             /* runs on the event loop when the outcome is complete */

    /* The manager fills these in. */
    struct task task;
    struct stream_list *list;
    struct settings *settings;
    struct work_queue *loop;
};

/* Ends an action whose reply is the stream's status. */
int command_reply_with_stream(struct stream_command *command, const struct stream *stream);

/* Reserves and allocates a buffer whose shape is set. `what` is the subject of a refusal. */
int command_allocate_result(struct stream_command *command, struct result_buffer *buffer,
                            const char *what);

/* By the time that one of these is done, the stream's newest frame shows its effect. */
stream_action command_pause, command_resume, command_next, command_snapshot;

/* Unlike the others, this starts with the job's reply in its outcome. */
stream_action command_show;

/* Refuses to show a result that has no time limit on a stream that has a scene of its own. */
int check_can_show(const struct stream *stream, double seconds, struct error *err);
