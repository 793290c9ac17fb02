/* The places that a zoom visits: the built-in ones, or those of location files. */
#pragma once

#include "daemon/fractal/fractal_request.h"

enum tour_mode { TOUR_MODE_TOUR, TOUR_MODE_ZOOM, TOUR_MODE_JULIA };

struct tour_config {
    int mode;          /* enum tour_mode */
    json_t *locations; /* or NULL, for the built-in places */
    struct size size;  /* of the stream's frames */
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
