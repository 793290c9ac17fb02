/* The fractal scene as a film shows it. The live scene lowers its pace and its quality to suit the
 * machine. This one keeps to the scene's speed, and takes as long over each frame as that needs. */
#pragma once

#include "daemon/film/zoom_renderer.h"
#include "daemon/fractal/tour.h"

struct tour_film_settings {
    struct tour_config tour;
    const struct fractal_style *style;
    double speed, start_log2;
};

/* A picture at the frame's size, and which view of its place it holds. */
struct tour_shot {
    struct texture *texture;
    double left; /* negative if it holds nothing */
};

/* The state of a scene, whose hooks are below. */
struct tour_film {
    struct tour_film_settings settings;
    const struct backend *backend;
    struct colormap *colormap;

    /* An even and an odd place: the present one, and the one after it. */
    struct zoom_path paths[2];
    struct tour_shot shots[2];
    size_t places_loaded;
    struct zoom_renderer renderer;
    size_t rendered_place; /* that the renderer has been given, if any */

    struct texture *large_julia, *julia;
    struct shrinker julia_shrinker;
    bool has_julia; /* for the present frame */

    double step; /* in doublings, since the start */
    double owed; /* doublings at the usual pace, that have yet to be travelled */
    size_t place;
    double along; /* doublings into the place's zoom, and on into the interlude after it */
    bool is_skipped;
};

size_t tour_film_memory_bytes(const struct tour_config *tour, const struct backend *backend);

int tour_film_init(struct tour_film *film, const struct tour_film_settings *settings,
                   const struct scene_env *env, struct error *err);
void tour_film_destroy(void *context);
void tour_film_step(void *context, const struct moment *moment, struct queue *queue);
int tour_film_catch_up(void *context, struct queue *queue, struct error *err);
double tour_film_draw(void *context, const struct frame *frame);
void tour_film_read_figures(void *context, struct queue *queue, unsigned wanted,
                            struct figures *figures);
