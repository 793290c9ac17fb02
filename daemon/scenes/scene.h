/* A scene is what a stream shows. To add one, write a file in this folder and give it a row in
 * scene.c; docs/architecture.md works through an example.
 *
 * A scene defines two structures, which both start as zeros. Its settings hold the values of its
 * keys, and never change once they are valid. Its state holds what it needs in order to draw.
 *
 * Every change of a key makes new settings and a new state, on the stream manager's thread, while
 * the old state goes on drawing. The frame thread then calls adopt(), and draws the new state from
 * there on. Functions that run on the frame thread must not allocate, free, parse or block. */
#pragma once

#include <stdio.h>

#include "common/params/types.h"
#include "daemon/base/budget.h"
#include "daemon/input/touches.h"
#include "daemon/render/compositor.h"
#include "daemon/signage/placeholders.h"

struct stream_config;

/* The time of a frame. */
struct moment {
    int64_t tick; /* the frame that is due at wall-clock time tick / fps */
    double fps;
    double elapsed; /* seconds of running since the last frame; 0 if that one is drawn again */
    bool resumed;   /* the stream was paused in between */
    bool saving; /* another thread is reading what save_state() stores, so that must not change */
    struct touches touches; /* has no fingers and no wheel if `elapsed` is 0 */
    bool is_skipped;        /* in a film: this frame will not be drawn */
};

/* What a slice of work returns, unless it fails with a negative errno. */
enum { WORK_DONE, WORK_GOES_ON, WORK_WAITS /* for another thread */ };

/* Something that an operator asks of a running scene. */
struct input {
    enum { INPUT_NEXT, INPUT_JUMP } kind;
    size_t item;  /* the index that a playlist is to jump to */
    bool at_once; /* the stream stands still, so a jump cannot fade */
};

/* The result of a job, as it is handed to the scene that shows it. */
struct shown_result {
    const struct scene *scene;
    struct picture picture; /* has no pixels if the job gives no picture */
    const json_t *reply;
    double seconds; /* how long it is shown; 0 means until another result replaces it */
};

/* What create() is given besides the settings. */
struct scene_env {
    struct backend *backend;
    struct queue *queue; /* for creating and filling objects */
    struct size size;    /* of the frame */

    /* The running state of the same scene that adopt() will be given, or NULL. The frame thread is
     * using it, so only what step(), draw() and input() leave alone may be read. */
    const void *previous;

    const struct shown_result *shown; /* or NULL; the scene copies what it needs */
    struct account account;           /* pays for memory that memory_bytes() does not count */
    bool touch; /* the stream takes touches; if not, nothing need be set aside for them */
    /* Frames must be at full quality, and depend on nothing but the settings and the moments. */
    bool is_film;
    unsigned figures; /* the set that captions may ask for, if that takes preparing */
};

/* Only `name`, the two sizes, `params`, create(), destroy(), and either draw() or layers() are
 * required. */
struct scene {
    const char *name;
    size_t settings_bytes, state_bytes;
    const struct param *params;
    const struct param *shared_params; /* keys that a job also has; their fields come first */
    int layers_max;                    /* the most that layers() gives */
    unsigned figures;                  /* the set that read_figures() gives */

    /* On the manager's thread. */

    /* Works out the defaults that depend on other keys, and refuses what cannot be drawn. */
    int (*validate)(void *settings, const json_t *given, struct size size, struct error *err);
    /* Adds to the keys that a command changes any others that must change with them. Returns 0 or
     * -ENOMEM. */
    int (*complete_changes)(json_t *changes);
    /* For a scene that is made of others: lists their configs, then NULL. */
    const struct stream_config *(*item_at)(const void *settings, size_t index);
    /* A scene whose state and hooks serve these settings, which may be this one. */
    const struct scene *(*variant)(const void *settings);
    /* About how much memory the settings and a state take, on the host and the GPU together. */
    size_t (*memory_bytes)(const void *settings, struct size size);
    /* How much more they take in a stream that can be touched. */
    size_t (*touch_memory_bytes)(struct size size);
    /* The settings outlive the state. destroy() is called whether or not this succeeds. */
    int (*create)(void *state, const void *settings, const struct scene_env *env,
                  struct error *err);
    void (*destroy)(void *state);

    /* On the frame thread. */

    /* Moves whatever should carry on out of the previous state, which is destroyed afterwards. */
    void (*adopt)(void *state, void *previous);
    /* Advances to a moment. This comes before each frame, even if the scene is hidden in it. */
    void (*step)(void *state, const struct moment *moment, struct queue *queue);
    /* Starts drawing on the frame's queue, and returns the step that the ring records. */
    double (*draw)(void *state, const struct frame *frame);
    /* For a scene that zooms into a fractal: what the frame that it has just drawn shows. */
    const struct zoom_frame *(*describe_frame)(void *state);
    /* For a caption, after draw(): fills in the figures of the set `wanted`. A scene that has
     * `figures` needs this, and so do its variants. */
    void (*read_figures)(void *state, struct queue *queue, unsigned wanted,
                         struct figures *figures);
    /* For a scene that is made of others: lists them, bottom first, and returns how many. */
    int (*layers)(void *state, struct compositor_layer *layers);
    void (*input)(void *state, const struct input *input);
    /* Whether more frames would only repeat the last, so that the stream may stop drawing. */
    bool (*is_at_rest)(const void *state);
    /* Whether a paused stream should draw again, because background work has changed the picture.
     */
    bool (*needs_redraw)(void *state);
    /* For a scene that renders in the background: how many of the pictures in view still have the
     * colours from before a change. The stream fades as each one is replaced. */
    int (*outdated_pictures)(const void *state);

    /* For films, which run every hook on the job queue's thread. */

    /* A scene with the same settings, whose state and hooks a film uses in place of these. */
    const struct scene *in_films;
    /* In place of memory_bytes(). */
    size_t (*film_memory_bytes)(const void *settings, const struct backend *backend,
                                struct size size);
    /* The seconds after which the frames repeat, or INFINITY. */
    double (*period)(const void *settings);
    /* Is called after step() until it returns WORK_DONE. Each call does one slice of what a live
     * frame would drop or put off for lack of time, and further calls do nothing. */
    int (*catch_up)(void *state, struct queue *queue, struct error *err);
    /* In place of draw() for a frame that is skipped: changes the state as drawing would have. */
    void (*skip)(void *state, struct queue *queue);

    /* On the manager's thread, for a scene with state that outlives the daemon. That state is a
     * list of parts, such as one board for each Life item of a playlist. */

    /* Appends an object for each part, with the values that decide how it starts. A checkpoint is
     * resumed only under a configuration that gives the same values. Returns 0 or -ENOMEM. */
    int (*describe_start)(const void *settings, json_t *starts);
    /* Adds to `changes` the keys that `configured` needs in order to hold the state of `running`.
     * Returns false if no such keys exist. */
    bool (*resume_keys)(const struct stream_config *running, const struct stream_config *configured,
                        json_t *changes);
    /* Appends a description of each part to `parts` and, unless `file` is NULL, writes their bytes.
     * Frames go on meanwhile, with `saving` set. Returns 0 or -ENOMEM. */
    int (*save_state)(const void *state, struct queue *queue, json_t *parts, FILE *file);
    /* Before the first frame: removes its descriptions from the front of `parts`, and reads their
     * bytes. Fails with -ESTALE if they do not fit the settings. */
    int (*load_state)(void *state, struct queue *queue, json_t *parts, FILE *file,
                      struct error *err);
};

/* The scenes that other code names. */
extern const struct scene life_scene, pi_scene, still_scene;

extern const struct param_type scene_type; /* const struct scene * */

/* Lists the scenes. Returns NULL past the last. */
const struct scene *scene_at(size_t index);
