/* A view of the complex plane, exact at any depth. It is a plain value: it is copied by assignment,
 * and a frame thread may move it and compare it with others, since that allocates nothing. */
#pragma once

#include "daemon/fractal/exact.h"

#define VIEW_SPAN_LOG2_MIN (-33219.0) /* just above SPAN_MIN */

enum { COORDINATE_WORDS = 524 };

/* A fixed-point number in two's complement, lowest word first. The last word is the whole part. */
struct coordinate {
    uint64_t words[COORDINATE_WORDS];
};

struct view {
    struct coordinate re, im; /* of the centre */
    double span_log2;         /* of the height */
};

/* Moves the centre by a number of the view's own spans. */
void view_shift(struct view *view, struct point spans);

/* How far the centre of `to` is from that of `from`, in the spans of `from`. A part that is too
 * large for a double is infinite. */
struct point view_offset(const struct view *from, const struct view *to);

struct point view_rounded_center(const struct view *view);
bool view_same_center(const struct view *a, const struct view *b);

/* The rest uses MPFR, and so is not for a frame thread. */

void view_init(struct view *view, const struct center *center, struct length span);
struct length view_span(const struct view *view);

/* Replaces `center`, whose text it frees. Returns false if memory runs out. */
bool view_get_center(const struct view *view, struct center *center);
