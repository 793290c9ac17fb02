/* A view of the complex plane, exact at any depth. It is a plain value: it is copied by assignment,
 * and a frame thread may move it and compare it with others, since that allocates nothing. */
#pragma once

#include "daemon/fractal/fractal_request.h"
#include "daemon/fractal/orientation.h"

#define VIEW_SPAN_LOG2_MIN (-33219.0) /* just above SPAN_MIN */

enum { COORDINATE_WORDS = 524 };

/* A fixed-point number in two's complement, lowest word first. The last word is the whole part. */
struct coordinate {
    uint64_t words[COORDINATE_WORDS];
};

struct view {
    struct coordinate re, im; /* of the centre */
    double span_log2;         /* of the height */
    struct orientation orientation;
};

/* Maps an offset in the picture, with y upwards, to an offset in the plane. */
struct matrix orientation_matrix(struct orientation orientation);

/* Moves the centre rightwards and upwards in the picture, by a number of its own spans. */
void view_shift(struct view *view, struct point spans);

/* How far right and up the centre of `to` is in the picture of `from`, in that one's spans. A
 * distance of more than 1e100 spans is understated. */
struct point view_offset(const struct view *from, const struct view *to);

struct point view_rounded_center(const struct view *view);
bool view_same_center(const struct view *a, const struct view *b);

/* The rest uses MPFR, and so is not for a frame thread. */

/* The view is upright. */
void view_init(struct view *view, const struct center *center, struct length span);
struct length view_span(const struct view *view);

/* Gives a request the view's span and orientation. */
void view_apply(const struct view *view, struct fractal_request *request);

/* Replaces `center`, whose text it frees. Returns false if memory runs out. */
bool view_get_center(const struct view *view, struct center *center);
