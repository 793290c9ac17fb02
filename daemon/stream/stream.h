/* The running streams. Only the stream manager's thread changes them; the event loop reads them
 * under the list's lock, which the manager holds only to swap pointers. */
#pragma once

#include <sys/queue.h>

#include "daemon/health/gpu_wait.h"
#include "daemon/state/checkpoint_file.h"
#include "daemon/state/instance_lock.h"
#include "daemon/stream/frame_thread.h"
#include "daemon/stream/undo_history.h"

struct stream {
    struct name name;
    struct frame_thread *thread;

    /* Guarded by the list's lock. */
    TAILQ_ENTRY(stream) link;
    bool listed;               /* false while it is being started or ended */
    struct renderer *renderer; /* NULL until its first change */
    struct gpu_wait gpu_wait;  /* for the watchdog */

    /* For the manager alone. */
    struct stream_config *configured; /* as the file and the kept settings give it */
    uint32_t index;                   /* its place in the configuration */
    bool paused;
    struct undo_history history;
    struct checkpoint_file checkpoint;
    size_t uncharged_bytes;    /* the memory that the configuration file gave it */
    struct reservation memory; /* what commands have added to that */
};

struct stream_list {
    struct stream_env env;
    struct work_queue *manager;
    struct instance_lock *instance_lock;
    const struct state_dir *state_dir;

    pthread_mutex_t lock;
    TAILQ_HEAD(, stream) streams; /* in the order of the configuration */
    struct error problem;         /* as Status gives it; otherwise empty */
    json_t *report; /* from settings_report(); a stream that is starting is not in it */
};

/* On the event loop, these two need the lock. The first skips streams that are not listed. The
 * second fails with -ENODEV. */
struct stream *stream_list_next(const struct stream_list *list, const struct stream *previous);
int stream_list_find(const struct stream_list *list, const char *name, struct stream **out,
                     struct error *err);

/* Returns the interface's Stream, or NULL if memory runs out. The event loop needs the lock. */
json_t *stream_describe(const struct stream *stream);

/* The rest is for the manager. */

/* Adds a stream that is not listed yet, and has no renderer. */
int stream_create(struct stream_list *list, const struct name *name, struct stream **out,
                  struct error *err);

/* Removes the stream and its ring. */
void stream_destroy(struct stream_list *list, struct stream *stream);

void stream_pause(struct stream *stream, bool paused);

/* Writes the stream's state to an empty file, as a checkpoint. Frames go on meanwhile. */
int stream_write_state(const struct stream_list *list, struct stream *stream, FILE *file,
                       struct error *err);

/* Stores the stream's state in the state folder, if it has any that has changed, and logs a
 * failure. `urgent` says that a command has just replaced the state. */
void stream_store_state(const struct stream_list *list, struct stream *stream, bool urgent);
