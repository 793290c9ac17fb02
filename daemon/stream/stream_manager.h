/* The thread that does all the slow work on streams, one piece at a time: it starts and reloads
 * them, runs commands, stores checkpoints, and puts back rings that have been removed. That keeps
 * such work off both the frame threads and the event loop. */
#pragma once

#include "daemon/base/worker.h"
#include "daemon/settings/settings.h"
#include "daemon/stream/stream_command.h"

struct stream_manager {
    /* The caller fills these in. Of the list, it sets `env` without the queue, `instance_lock` and
     * `state_dir`. */
    struct stream_list list;
    struct work_queue *loop;
    struct budget *budget;
    struct config *config; /* in force; a reload replaces its content */
    json_t *handover;      /* for the start, or NULL; the manager releases it */

    struct worker worker;
    struct settings settings;
    bool streams_running;
    struct error repair_failure;    /* of the latest repair; otherwise empty */
    int64_t stored_ns, repaired_ns; /* when each was last done */
};

/* The manager must be stopped whether or not this succeeds. It has no streams yet. */
int stream_manager_start(struct stream_manager *manager, struct error *err);

/* Blocks until the commands that are waiting have run, and the boards have been stored. */
void stream_manager_store(struct stream_manager *manager);

/* Finishes the commands that are waiting, and ends the streams. If `hand_over`,
 * returns a descriptor for handover_export(), and otherwise, or if that fails, -1. */
int stream_manager_stop(struct stream_manager *manager, bool hand_over);

/* Each of these returns at once, and the command's `done` runs on the event loop later. */

/* Runs the command's action on its stream, or its list action. A change is logged. */
void stream_manager_run(struct stream_manager *manager, struct stream_command *command);

/* The first starts the streams of the configuration. The second, which needs the first to have
 * succeeded, reads the configuration again. They use only the command's `outcome` and `done`. */
void stream_manager_start_streams(struct stream_manager *manager, struct stream_command *command);
void stream_manager_reload(struct stream_manager *manager, struct stream_command *command);
