/* The keys of one stream, checked and turned into settings. A stream_config never changes: a change
 * of keys makes a new one. */
#pragma once

#include <math.h>

#include "daemon/scenes/scene.h"
#include "daemon/signage/signage_config.h"
#include "daemon/stream/hours.h"

struct stream_config {
    json_t *given; /* the keys as they were given, with each file's content in place of its name */
    struct name name;
    const struct scene *scene;
    int64_t width, height;
    double fps;
    struct hours hours;
    bool touch;
    double idle;
    struct signage_config signage;
    void *settings; /* the scene's */
};

extern const struct param stream_params[];

/* Keeps a reference to `given`, which must not be changed afterwards. */
int stream_config_create(json_t *given, struct stream_config **out, struct error *err);

/* Accepts NULL. */
void stream_config_destroy(struct stream_config *config);

/* For a scene that is one part of a stream, such as a playlist's item: `keys` are the scene's, and
 * `stream` supplies the name, size and rate. */
int stream_config_create_within(const json_t *stream, json_t *keys, struct stream_config **out,
                                struct error *err);

/* Returns a new copy of the changes, with a null for each "" and with the keys that `scene` changes
 * along with them, or NULL if memory runs out. `scene` is NULL if there is to be another. */
json_t *stream_config_complete_changes(const struct scene *scene, json_t *changes);

/* Makes a new config with some keys changed. A null or "" returns a key to its default, and a new
 * scene starts from its own defaults. */
int stream_config_amend(const struct stream_config *config, json_t *changes,
                        struct stream_config **out, struct error *err);

/* Returns a new array with the scene's describe_start(), which is empty for a scene that stores
 * nothing, or NULL if memory runs out. */
json_t *stream_config_starts(const struct stream_config *config);

/* Whether the scene, with these settings, has any state to store. */
bool stream_config_has_state(const struct stream_config *config);

/* Returns a new object with the changes that let `configured` hold the state of `running`, or NULL
 * if there can be none, as when the scenes differ. */
json_t *stream_config_resume_keys(const struct stream_config *running,
                                  const struct stream_config *configured);

/* Applies such changes. A list among them has an object of changes for each item of that list. A
 * configured key that does not go with the changes, such as a view outside a smaller board, returns
 * to its default. */
int stream_config_resume(const struct stream_config *configured, json_t *changes,
                         struct stream_config **out, struct error *err);

/* The length of all the strings in some keys. Files are strings, and are most of their memory. */
size_t keys_text_bytes(json_t *value);

/* About how much memory the scene and its keys take. */
size_t stream_config_scene_bytes(const struct stream_config *config);

static inline struct size stream_config_size(const struct stream_config *config)
{
    return (struct size){ (int)config->width, (int)config->height };
}

static inline uint32_t stream_config_millifps(const struct stream_config *config)
{
    return (uint32_t)lround(config->fps * 1000);
}
