#include "daemon/fractal/zoom/navigator.h"

#include <math.h>

#include "daemon/fractal/zoom/view_cache.h"
#include "daemon/render/flash_guard.h"

/* The way back takes the same time from any depth. */
#define GLIDE_SECONDS 3.2
#define DISSOLVE_START_SECONDS 2.8
#define DISSOLVE_SECONDS 1.2
#define HURRIED_DISSOLVE_SECONDS 0.3 /* in either direction, if a visitor interrupts it */
#define PULL_BACK_DOUBLINGS 2.5      /* made in place of the glide, if the tour is far away */

#define STILL_SPEED 0.01 /* in frame widths a second */

_Static_assert(VIEW_CACHE_LAYERS_MAX + 2 <= CROPPED_LAYERS_MAX, "the tour's layers fit on top");

struct navigator {
    struct view_cache *cache;  /* NULL if the tour has only Julia sets */
    struct texture *stretched; /* likewise */
    struct size stretched_size;
    struct flash_guard *guard;
    struct size frame;
    double undrawn_seconds;

    enum held held;
    struct inertia inertia;
    struct agitation agitation;
    bool dismissed; /* the fingers that are down are ignored */
    struct viewpoint viewpoint;
    struct julia_offset julia;

    bool returning;
    double return_seconds;
    struct view goal;
    double dissolve; /* into the tour, from 0 to 1 */
};

/* The two layers that stand for the tour. Reprojection cannot stretch a layer, so the picture of a
 * tour that is stretching is drawn into a texture first. */
static void tour_layers(const struct navigator *navigator, const struct tour_picture *tour,
                        struct layer layers[2])
{
    for (int i = 0; i < 2; i++)
        layers[i] = tour_picture_is_stretching(tour) ? (struct layer){ navigator->stretched, 1, 1 }
                                                     : tour->layers[i];
}

static void take_over(struct navigator *navigator, const struct tour_picture *tour)
{
    navigator->held = tour_picture_viewpoint(tour, &navigator->viewpoint) ? HELD_ZOOM : HELD_JULIA;
    if (navigator->held == HELD_JULIA)
        return;
    int other = 1 - tour_picture_main_key(tour);
    bool foreign = !tour->viewpoints[other] || tour->viewpoints[0] == tour->viewpoints[1] ||
                   tour->viewpoints[other]->place != navigator->viewpoint.place;
    struct layer layers[2];
    tour_layers(navigator, tour, layers);
    view_cache_start(navigator->cache, &navigator->viewpoint, layers, foreign ? other : -1);
}

static void let_go(struct navigator *navigator)
{
    if (navigator->held == HELD_ZOOM)
        view_cache_clear(navigator->cache);
    navigator->held = HELD_NOTHING;
    navigator->julia = (struct julia_offset){ 0 };
    navigator->returning = false;
    navigator->dissolve = 0;
    navigator->agitation = (struct agitation){ 0 };
}

static struct motion follow(struct navigator *navigator, const struct touches *touches,
                            double elapsed)
{
    struct motion motion = inertia_step(&navigator->inertia, touches, navigator->frame, elapsed);
    if (navigator->held == HELD_JULIA)
        julia_offset_move(&navigator->julia, motion);
    else
        camera_move(&navigator->viewpoint.view, &navigator->viewpoint.limits, motion,
                    navigator->frame);
    navigator->dissolve = MAX(navigator->dissolve - elapsed / HURRIED_DISSOLVE_SECONDS, 0);
    return motion;
}

static void start_return(struct navigator *navigator, const struct tour_picture *tour)
{
    navigator->returning = true;
    navigator->return_seconds = 0;
    navigator->inertia = (struct inertia){ 0 };
    if (navigator->held != HELD_ZOOM)
        return;
    const struct viewpoint *here = &navigator->viewpoint;
    struct viewpoint home;
    if (tour_picture_viewpoint(tour, &home) && camera_is_near(&here->view, &home.view)) {
        navigator->goal = home.view;
        return;
    }
    navigator->goal = here->view;
    camera_move(&navigator->goal, &here->limits,
                (struct motion){ .doublings = -PULL_BACK_DOUBLINGS, .x = 0.5, .y = 0.5 },
                navigator->frame);
}

static void continue_return(struct navigator *navigator, double elapsed, bool hurried)
{
    double before = eased(navigator->return_seconds / GLIDE_SECONDS);
    navigator->return_seconds += elapsed;
    double after = eased(navigator->return_seconds / GLIDE_SECONDS);
    double share = before < 1 ? (after - before) / (1 - before) : 0; /* of the way that is left */
    if (navigator->held == HELD_JULIA) {
        julia_offset_reduce(&navigator->julia, share);
        if (after == 1)
            let_go(navigator);
        return;
    }
    camera_glide(&navigator->viewpoint.view, &navigator->goal, share);
    if (navigator->return_seconds > DISSOLVE_START_SECONDS)
        navigator->dissolve += elapsed / (hurried ? HURRIED_DISSOLVE_SECONDS : DISSOLVE_SECONDS);
    if (navigator->dissolve >= 1)
        let_go(navigator);
}

/* Returns the touches, less the fingers of a visitor who was dismissed. */
static struct touches heeded_touches(struct navigator *navigator, struct touches touches)
{
    if (touches.count == 0 || touches.fingers[touches.count - 1].landed)
        navigator->dismissed = false;
    if (navigator->dismissed)
        touches.count = 0;
    return touches;
}

void navigator_step(struct navigator *navigator, const struct moment *moment,
                    const struct tour_picture *tour)
{
    if (moment->elapsed == 0)
        return;
    if (moment->resumed)
        navigator->inertia = (struct inertia){ 0 };
    bool was_dismissed = navigator->dismissed;
    struct touches touches = heeded_touches(navigator, moment->touches);
    bool touched = touches.count > 0 || touches.wheel != 0;
    navigator->undrawn_seconds += moment->elapsed;
    if (navigator->held == HELD_NOTHING && touched)
        take_over(navigator, tour);
    if (navigator->held == HELD_NOTHING)
        return;

    /* Past the middle of the dissolve, what the visitor touches is the tour. */
    if (touched && navigator->dissolve < 0.5)
        navigator->returning = false;
    else if (!navigator->returning && (was_dismissed || !touches.playing))
        start_return(navigator, tour);
    struct motion motion = { 0 };
    if (navigator->returning)
        continue_return(navigator, moment->elapsed, touched);
    else
        motion = follow(navigator, &touches, moment->elapsed);
    agitation_step(&navigator->agitation, motion, navigator->frame, moment->elapsed);
    if (navigator->held == HELD_ZOOM)
        view_cache_step(navigator->cache, &navigator->viewpoint.view, moment->elapsed);
}

void navigator_dismiss(struct navigator *navigator)
{
    navigator->dismissed = true;
}

bool navigator_refresh(struct navigator *navigator)
{
    return navigator->held == HELD_ZOOM &&
           view_cache_refresh(navigator->cache, &navigator->viewpoint.view);
}

enum held navigator_held(const struct navigator *navigator)
{
    return navigator->held;
}

struct julia_offset navigator_julia_offset(const struct navigator *navigator)
{
    return navigator->julia;
}

bool navigator_describe(const struct navigator *navigator, struct zoom_frame *shown)
{
    if (navigator->held != HELD_ZOOM || navigator->dissolve >= 0.5 ||
        view_cache_is_empty(navigator->cache))
        return false;
    shown->viewpoint = navigator->viewpoint;
    shown->sharpness = view_cache_describe(navigator->cache, &shown->viewpoint);
    return true;
}

bool navigator_is_borrowing(const struct navigator *navigator)
{
    return navigator->held == HELD_ZOOM && view_cache_is_borrowing(navigator->cache);
}

bool navigator_shows_tour(const struct navigator *navigator)
{
    return navigator->held != HELD_ZOOM || navigator->dissolve > 0 ||
           view_cache_is_empty(navigator->cache);
}

/* Appends two layers that together lay the tour's picture over the rest, by `opacity`. */
static void add_tour(struct cropped_layer *layers, const struct layer tour[2], double opacity)
{
    double upper = opacity * tour[1].opacity;
    double opacities[2] = { upper < 1 ? (opacity - upper) / (1 - upper) : 0, upper };
    for (int i = 0; i < 2; i++)
        layers[i] = (struct cropped_layer){ tour[i].texture, layer_crop(&tour[i]), opacities[i] };
}

/* Whether the picture does more than flow smoothly. A Julia set changes its shape as c moves. */
static bool is_unsteady(const struct navigator *navigator)
{
    return navigator->agitation.seconds_left > 0 ||
           (navigator->held == HELD_JULIA &&
            (navigator->returning || navigator->agitation.speed > STILL_SPEED));
}

/* The stream's size may have changed since the texture was made. */
static void draw_stretched(struct navigator *navigator, const struct tour_picture *tour,
                           struct queue *queue)
{
    struct size room = navigator->stretched_size, frame = navigator->frame;
    double scale = MIN((double)room.width / frame.width, (double)room.height / frame.height);
    struct size size = keyframe_size(frame, MIN(scale, 1));
    struct frame own = texture_frame(queue, navigator->stretched, MIN(size.width, room.width),
                                     MIN(size.height, room.height));
    tour_picture_draw(tour, &own);
}

bool navigator_draw(struct navigator *navigator, const struct tour_picture *tour,
                    const struct frame *frame)
{
    double elapsed = navigator->undrawn_seconds;
    navigator->undrawn_seconds = 0;
    if (navigator->held == HELD_NOTHING && !flash_guard_is_dimming(navigator->guard))
        return false;
    if (tour_picture_is_stretching(tour) &&
        (navigator_shows_tour(navigator) || navigator_is_borrowing(navigator)))
        draw_stretched(navigator, tour, frame->queue);
    struct cropped_layer layers[CROPPED_LAYERS_MAX];
    int count = navigator->held == HELD_ZOOM
                    ? view_cache_layers(navigator->cache, &navigator->viewpoint.view, layers)
                    : 0;
    if (navigator_shows_tour(navigator)) {
        struct layer own[2];
        tour_layers(navigator, tour, own);
        add_tour(layers + count, own, count > 0 ? eased(navigator->dissolve) : 1);
        count += 2;
    }
    flash_guard_draw(navigator->guard, layers, count, elapsed, is_unsteady(navigator), frame);
    return true;
}

void navigator_configure(struct navigator *navigator, const struct fractal_style *style,
                         struct size frame)
{
    navigator->frame = frame;
    if (navigator->cache)
        view_cache_configure(navigator->cache, style, frame);
}

size_t navigator_memory_bytes(const struct tour_config *config)
{
    if (config->mode == TOUR_MODE_JULIA)
        return 0;
    return view_cache_memory_bytes(config) + picture_bytes(config->size.width, config->size.height);
}

struct navigator *navigator_create(struct backend *backend, struct queue *queue,
                                   const struct tour_config *config)
{
    struct navigator *navigator = calloc(1, sizeof *navigator);
    if (!navigator)
        return NULL;
    navigator->guard = flash_guard_create(queue);
    bool zooms = config->mode != TOUR_MODE_JULIA;
    if (zooms) {
        navigator->cache = view_cache_create(backend, queue, config);
        navigator->stretched = texture_create(queue, config->size.width, config->size.height);
        navigator->stretched_size = config->size;
    }
    if (navigator->guard && (!zooms || (navigator->cache && navigator->stretched)))
        return navigator;
    navigator_destroy(navigator);
    return NULL;
}

void navigator_destroy(struct navigator *navigator)
{
    if (!navigator)
        return;
    view_cache_destroy(navigator->cache);
    texture_destroy(navigator->stretched);
    flash_guard_destroy(navigator->guard);
    free(navigator);
}
