/* The configuration: read from a libconfig file, or built in. */
#pragma once

#include <sys/types.h>

#include "daemon/base/budget.h"
#include "daemon/input/tuio_socket.h"
#include "daemon/stream/stream_config.h"
#include "shimmer.h"

#define CONFIG_MAX_BYTES (128 * MIB) /* with the files that are written out in it */

enum backend_choice { BACKEND_AUTO, BACKEND_CUDA, BACKEND_CPU };

struct config {
    const char *path; /* or NULL */
    json_t *given;    /* all the keys, with each file's content in place of its name */
    int backend;      /* enum backend_choice */
    bool backend_overridden;
    gid_t ring_group;
    struct limits limits;
    double checkpoint_interval;
    struct tuio_settings tuio;
    json_t *stream_keys; /* maps each stream's name to its part of `given`, in order */
    size_t stream_count;
    struct stream_config *streams[SHIMMER_STREAMS_MAX]; /* until they are taken */
};

extern const struct param config_params[];

/* A `path` of NULL gives the defaults. A mistake is reported with its file, line and key. The
 * configuration must be finished whether or not this succeeds. */
int config_load(const char *path, struct config *config, struct error *err);

/* Loads the file of `running` again. Refuses changes that take a restart. */
int config_reload(const struct config *running, struct config *config, struct error *err);

/* Makes the configuration again from its `given`, reading no file. */
int config_restore(const char *path, json_t *given, struct config *config, struct error *err);

/* Reads the streams of a configuration that a client has sent, and so must name no file. Its other
 * keys are only put in `given`. This modifies `text`. Finish the configuration even on failure. */
int config_import(struct bytes *text, struct config *config, struct error *err);

/* Hands over the stream's config that was made from the very object `keys`, or returns NULL. */
struct stream_config *config_take_stream(struct config *config, const json_t *keys);

/* Destroys the streams' configs that have not been taken. Their keys stay. */
void config_drop_streams(struct config *config);

void config_finish(struct config *config);

/* Overrides the back end with the value of --backend. */
int config_choose_backend(struct config *config, const char *name, struct error *err);
