/* Finds the minibrot of the lowest period in a view, a slice at a time.
 *
 * The ball test follows a whole square of the view at once, and gives the first iteration at which
 * some point in it may have come back to 0. Newton's method then looks for that point, the nucleus.
 * If there is none, the square's quarters are tested in its place. The square with the lowest
 * period is always tried first, so the first nucleus that is found has the lowest period.
 *
 * The result does not depend on the machine, or on where the slices end. */
#pragma once

#include "daemon/fractal/critical_orbit.h"

struct minibrot_query {
    const struct formula *formula; /* not a Julia set's */
    int power;                     /* at least 2 */
    const struct exact_point *center;
    struct magnitude span;   /* the side of the square that is searched */
    struct matrix transform; /* from that square to the plane, as in struct fractal */
    uint32_t period_max;
};

struct minibrot_result {
    struct exact_point nucleus;
    uint32_t period;
    struct magnitude span;  /* of a view that is centred on the nucleus and shows it all */
    struct matrix jacobian; /* of the orbit's last point, at any scale; its inverse unstretches */
};

enum minibrot_status {
    MINIBROT_SEARCHING,
    MINIBROT_FOUND,
    MINIBROT_ALL_OUTSIDE, /* the whole view escapes */
    MINIBROT_ALL_INSIDE,  /* the view has no nucleus, but some of it is inside the set */
    MINIBROT_PERIOD_TOO_HIGH,
    MINIBROT_GAVE_UP, /* too many squares passed the ball test and held no nucleus */
};

struct minibrot_search;

/* The most that a search holds. */
size_t minibrot_search_memory_bytes(void);

/* Returns NULL if memory runs out. It keeps a copy of the query's centre. */
struct minibrot_search *minibrot_search_create(const struct minibrot_query *query);
void minibrot_search_destroy(struct minibrot_search *search);

/* Works for about 2 ms. */
enum minibrot_status minibrot_search_advance(struct minibrot_search *search);

/* An estimate, which never falls and is below 1. */
double minibrot_search_progress(const struct minibrot_search *search);

/* Valid after MINIBROT_FOUND. It belongs to the search. */
const struct minibrot_result *minibrot_search_result(const struct minibrot_search *search);

/* Returns a new object with the fields of a fractal request that shows the minibrot, with any
 * stretching undone. */
json_t *minibrot_describe(const struct minibrot_result *minibrot, const struct formula *formula,
                          int power, bool flip);
