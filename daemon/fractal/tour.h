/* The places that a zoom visits: the built-in ones, explored ones, or those of location files. */
#pragma once

#include "daemon/fractal/explorer_queue.h"
#include "daemon/fractal/fractal_request.h"

enum tour_mode { TOUR_MODE_TOUR, TOUR_MODE_ZOOM, TOUR_MODE_JULIA, TOUR_MODE_EXPLORE };

struct tour_config {
    int mode;          /* enum tour_mode */
    json_t *locations; /* or NULL, for the built-in places */
    struct size size;  /* of the stream's frames */
    int kind;          /* the formula of the explored places */
    int64_t seed;      /* of the explored places; 0 if the clock is to choose one */

    /* Set by the scene if tour_explores(), for as long as anything holds a copy of this config. */
    struct explorer_queue *explorer;
};

/* A small copy of the Mandelbrot set. `center` is its nucleus, whose orbit has this period. */
struct minibrot {
    const char *center, *span;
    int period;
};

/* Returns a built-in place, or NULL if `index` is past the last. */
const struct minibrot *minibrot_at(size_t index);

extern const struct param_type locations_type; /* json_t *: a list of files' contents */

/* Initialises `request` with place number `index`, modulo the number of places. `locations` is NULL
 * for the built-in places. Call fractal_request_finish() even if this fails. */
int tour_place(const json_t *locations, size_t index, struct fractal_request *request,
               struct error *err);

/* Whether any of the tour's places are explored ones. */
bool tour_explores(const struct tour_config *config);

/* Starts the journey that the config asks for. Returns NULL if memory runs out. */
struct explorer_queue *tour_start_explorer(const struct tour_config *config);

bool tour_is_explored(const struct tour_config *config, size_t index);

/* Whether tour_request() can give place number `index` yet. This has the explorer find that place,
 * or else the next one that needs it. */
bool tour_is_ready(const struct tour_config *config, size_t index);

/* As tour_place(), for any kind of tour. Returns -EAGAIN for a place that is not ready. */
int tour_request(const struct tour_config *config, size_t index, struct fractal_request *request,
                 struct error *err);
