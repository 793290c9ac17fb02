/* Draws any frame of a zoom from two key frames, which it renders when they are first needed.
 *
 * There is a key frame for each doubling, larger than the frame. The outer one covers the frame.
 * The inner one fades in as it grows from half of the frame to all of it. A frame depends only on
 * the path and on how far along it is, and not on the frames that were drawn before. */
#pragma once

#include "daemon/film/shrinker.h"
#include "daemon/film/zoom_path.h"
#include "daemon/fractal/reference_orbit.h"
#include "daemon/scenes/scene.h"

enum { ZOOM_PROBE_SIDE = 32 };

struct zoom_key {
    struct texture *texture;
    struct size size;
    int left; /* of the view that it holds; or -1 */
};

/* Starts as zeros. */
struct zoom_renderer {
    struct queue *queue;
    bool prefer_single;
    const struct colormap *colormap;
    const struct zoom_path *path;
    struct zoom_key keys[2];
    struct shrinker shrinker;

    struct reference_orbit *reference; /* NULL until it is first needed */
    struct reservation orbit_memory;

    /* The key frame that is being rendered. */
    enum { KEY_IDLE, KEY_PROBE, KEY_PIXELS } stage;
    struct fractal view, probe;
    uint32_t counts[ZOOM_PROBE_SIDE * ZOOM_PROBE_SIDE];
    struct escape *escape;
};

/* Refuses a path whose end cannot be drawn. */
int zoom_renderer_check(const struct zoom_path *path, const struct backend *backend,
                        struct error *err);

/* Apart from the reference orbit, for which the scene's account pays as it grows. */
size_t zoom_renderer_memory_bytes(const struct backend *backend, struct size frame);

/* The colormap is borrowed. Returns false if memory runs out. Finish the renderer in either case.
 */
bool zoom_renderer_init(struct zoom_renderer *renderer, const struct scene_env *env,
                        const struct colormap *colormap);
void zoom_renderer_finish(struct zoom_renderer *renderer);

/* Starts afresh on a path, which must last for as long as it is drawn. */
void zoom_renderer_set_path(struct zoom_renderer *renderer, const struct zoom_path *path);

/* Does a slice of the work that draws a view into `frame`, and returns as a scene's catch_up()
 * does. The arguments must stay the same until WORK_DONE. */
int zoom_renderer_draw(struct zoom_renderer *renderer, double left, struct texture *frame,
                       struct error *err);
