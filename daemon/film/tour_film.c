#include "daemon/film/tour_film.h"

#include "daemon/fractal/zoom/live_julia.h"

/* In doublings. */
#define INTERLUDE 14.0
#define FADE 1.0
#define EASE 1.0 /* over which a zoom comes up to speed, and comes to rest */
#define EXPLORED_STRETCHING 8.0
#define STRIDE_MAX 0.25 /* that is travelled at one pace */

#define PACE_MIN 0.15
#define DOUBLE_SPAN_LOG2_MIN (-34) /* for a formula that cannot go deep */

enum { JULIA_SAMPLES = 2, ITERATIONS_MAX = 1 << 27 };

static bool zooms(const struct tour_config *tour)
{
    return tour->mode != TOUR_MODE_JULIA;
}

static bool has_interludes(const struct tour_config *tour)
{
    return tour->mode != TOUR_MODE_ZOOM;
}

static struct size large_julia_size(const struct tour_config *tour)
{
    return (struct size){ JULIA_SAMPLES * tour->size.width, JULIA_SAMPLES * tour->size.height };
}

size_t tour_film_memory_bytes(const struct tour_config *tour, const struct backend *backend)
{
    size_t frame = picture_bytes(tour->size.width, tour->size.height);
    return (zooms(tour) ? zoom_renderer_memory_bytes(backend, tour->size) + 2 * frame : 0) +
           (has_interludes(tour) ? (JULIA_SAMPLES * JULIA_SAMPLES + 1) * frame : 0) +
           (tour_explores(tour) ? explorer_memory_bytes() : 0);
}

static bool create_texture(struct texture **texture, struct queue *queue, struct size size)
{
    *texture = texture_create(queue, size.width, size.height);
    return *texture != NULL;
}

int tour_film_init(struct tour_film *film, const struct tour_film_settings *settings,
                   const struct scene_env *env, struct error *err)
{
    struct tour_config *tour = &film->settings.tour;
    film->settings = *settings;
    film->backend = env->backend;
    film->colormap = colormap_create(env->queue);
    if (!film->colormap)
        return FAIL_MEMORY(err);
    palette_load(env->queue, &settings->style->palette, film->colormap);

    tour->seed = MAX(tour->seed, 1); /* and not the clock's */
    bool created = !tour_explores(tour) || (tour->explorer = tour_start_explorer(tour));
    if (created && zooms(tour))
        created = zoom_renderer_init(&film->renderer, env, film->colormap) &&
                  create_texture(&film->shots[0].texture, env->queue, env->size) &&
                  create_texture(&film->shots[1].texture, env->queue, env->size);
    if (created && has_interludes(tour))
        created = create_texture(&film->large_julia, env->queue, large_julia_size(tour)) &&
                  create_texture(&film->julia, env->queue, env->size);
    return created ? 0 : FAIL_MEMORY(err);
}

void tour_film_destroy(void *context)
{
    struct tour_film *film = context;
    zoom_renderer_finish(&film->renderer);
    for (size_t i = 0; i < COUNT_OF(film->paths); i++) {
        fractal_request_finish(&film->paths[i].request);
        texture_destroy(film->shots[i].texture);
    }
    texture_destroy(film->large_julia);
    texture_destroy(film->julia);
    explorer_queue_destroy(film->settings.tour.explorer);
    colormap_destroy(film->colormap);
}

/* Travelling */

/* Places are loaded in order. */
static int provide_path(struct tour_film *film, size_t place, struct error *err)
{
    const struct tour_config *tour = &film->settings.tour;
    if (place < film->places_loaded)
        return WORK_DONE;
    if (!tour_is_ready(tour, place))
        return WORK_WAITS;
    struct zoom_path *path = &film->paths[place % 2];
    fractal_request_finish(&path->request);
    *path = (struct zoom_path){ .iterations_max = ITERATIONS_MAX };
    film->shots[place % 2].left = -1;
    int r = tour_request(tour, place, &path->request, err);
    if (r < 0)
        return r;
    path->request.samples = 1;
    fractal_request_set_style(&path->request, film->settings.style);
    double stretching = tour_is_explored(tour, place) ? EXPLORED_STRETCHING : INFINITY;
    zoom_path_lay_out(path, tour->size, film->settings.start_log2, stretching);
    if (zoom_renderer_check(path, film->backend, err) < 0) {
        path->request.span = (struct length){ exp2(DOUBLE_SPAN_LOG2_MIN), 0 };
        zoom_path_lay_out(path, tour->size, film->settings.start_log2, stretching);
    }
    film->places_loaded++;
    return WORK_GOES_ON;
}

static double gap_of(const struct tour_film *film)
{
    return has_interludes(&film->settings.tour) ? INTERLUDE : FADE;
}

/* How far the film is past the end of the present place's zoom; negative during that zoom. */
static double into_gap(const struct tour_film *film)
{
    return film->along - film->paths[film->place % 2].doublings;
}

static double pace_of(const struct tour_film *film)
{
    double left = -into_gap(film);
    if (left <= 0)
        return 1;
    double pace = tour_is_explored(&film->settings.tour, film->place) ? explorer_pace(left) : 1;
    return pace * CLAMP(sqrt(MIN(film->along, left) / EASE), PACE_MIN, 1);
}

static int travel(struct tour_film *film, struct error *err)
{
    for (;;) {
        int r = provide_path(film, film->place, err);
        if (r != WORK_DONE)
            return r;
        if (into_gap(film) >= gap_of(film)) {
            film->along = into_gap(film) - gap_of(film);
            film->place++;
        } else if (film->owed > 0) {
            double stride = MIN(film->owed, STRIDE_MAX);
            film->along += stride * pace_of(film);
            film->owed -= stride;
        } else {
            return WORK_DONE;
        }
    }
}

void tour_film_step(void *context, const struct moment *moment, UNUSED struct queue *queue)
{
    struct tour_film *film = context;
    film->owed = film->settings.speed * moment->elapsed;
    film->step += film->owed;
    film->is_skipped = moment->is_skipped;
    film->has_julia = false;
}

/* Drawing */

/* The opacity of each picture over those before it: the present place, the Julia set, and the next
 * place. */
struct mixture {
    double julia, next;
};

static struct mixture mixture_of(const struct tour_film *film)
{
    if (!zooms(&film->settings.tour))
        return (struct mixture){ 1, 0 };
    double gone = into_gap(film);
    return (struct mixture){ has_interludes(&film->settings.tour) ? eased(gone / FADE) : 0,
                             eased((gone - gap_of(film)) / FADE + 1) };
}

/* `left` is limited to the length of the place's zoom. */
static int provide_shot(struct tour_film *film, size_t place, double left, struct error *err)
{
    int r = provide_path(film, place, err);
    if (r != WORK_DONE)
        return r;
    const struct zoom_path *path = &film->paths[place % 2];
    struct tour_shot *shot = &film->shots[place % 2];
    left = CLAMP(left, 0, path->doublings);
    if (shot->left == left)
        return WORK_DONE;
    if (!film->renderer.path || film->rendered_place != place)
        zoom_renderer_set_path(&film->renderer, path);
    film->rendered_place = place;
    r = zoom_renderer_draw(&film->renderer, left, shot->texture, err);
    shot->left = r == WORK_DONE ? left : -1;
    return r;
}

static int provide_julia(struct tour_film *film, struct queue *queue)
{
    const struct tour_config *tour = &film->settings.tour;
    if (film->has_julia)
        return WORK_DONE;
    if (!shrinker_is_busy(&film->julia_shrinker)) {
        struct size large = large_julia_size(tour);
        struct frame frame = texture_frame(queue, film->large_julia, large.width, large.height);
        struct fractal_look look = fractal_style_look(film->settings.style);
        look.screen_pixel = (double)large.height / tour->size.height;
        julia_draw(julia_constant(film->step, (struct julia_offset){ 0 }), JULIA_SPAN, &look,
                   film->colormap, &frame);
        queue_wait(queue);
        struct shrink_pass sources = {
            .outer = shrink_source_for(film->large_julia, large, (struct matrix){ 1, 0, 0, 1 },
                                       tour->size),
        };
        shrinker_start(&film->julia_shrinker, &sources, film->julia, tour->size);
    }
    film->has_julia = shrinker_advance(&film->julia_shrinker, queue);
    return film->has_julia ? WORK_DONE : WORK_GOES_ON;
}

int tour_film_catch_up(void *context, struct queue *queue, struct error *err)
{
    struct tour_film *film = context;
    int r = zooms(&film->settings.tour) ? travel(film, err) : WORK_DONE;
    if (r != WORK_DONE || film->is_skipped)
        return r;
    struct mixture mixture = mixture_of(film);
    if (mixture.julia < 1)
        r = provide_shot(film, film->place, -into_gap(film), err);
    if (r == WORK_DONE && mixture.julia > 0)
        r = provide_julia(film, queue);
    if (r == WORK_DONE && mixture.next > 0)
        r = provide_shot(film, film->place + 1, INFINITY, err);
    return r;
}

double tour_film_draw(void *context, const struct frame *frame)
{
    const struct tour_film *film = context;
    struct mixture mixture = mixture_of(film);
    struct layer layers[3];
    int count = 0;
    if (mixture.julia < 1)
        layers[count++] = (struct layer){ film->shots[film->place % 2].texture, 1, 1 };
    if (mixture.julia > 0)
        layers[count++] = (struct layer){ film->julia, 1, mixture.julia };
    if (mixture.next > 0)
        layers[count++] =
            (struct layer){ film->shots[(film->place + 1) % 2].texture, 1, mixture.next };
    layers_draw(layers, count, frame);
    return film->step;
}

void tour_film_read_figures(void *context, UNUSED struct queue *queue, UNUSED unsigned wanted,
                            struct figures *figures)
{
    const struct tour_film *film = context;
    struct mixture mixture = mixture_of(film);
    size_t shown = (film->place + (mixture.next >= 0.5)) % 2;
    figures->span_log2 =
        mixture.julia >= 0.5 && mixture.next < 0.5
            ? log2(JULIA_SPAN)
            : length_log2(film->paths[shown].request.span) + film->shots[shown].left;
}
