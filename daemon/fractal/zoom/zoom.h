/* The zoom into one place: the views of its key frames, and the reference orbit that serves them
 * all. It belongs to a rendering thread. */
#pragma once

#include "daemon/fractal/reference_orbit.h"
#include "daemon/fractal/tour.h"
#include "daemon/fractal/zoom/camera.h"
#include "daemon/fractal/zoom/keyframe_quality.h"

enum { FORMULA_TEXT_SIZE = 4096 };

/* A view of a place, with what it takes to draw it again or to move on from there. */
struct viewpoint {
    size_t place;
    char formula[FORMULA_TEXT_SIZE]; /* the keys of a request, as JSON; empty if they do not fit */
    struct view view;
    double stretch_rate; /* by which the view's stretch grows in each doubling of the zoom */
    double pace;         /* of the zoom here, as a multiple of its speed */
    struct camera_limits limits;
    uint32_t iterations;
    double scale; /* of the key frame that shows it */
};

/* Starts as zeros. */
struct zoom {
    bool loaded;
    size_t place;
    int key_count;                  /* 0 if the place cannot be read */
    struct fractal_request request; /* whoever renders a picture sets its view, size and samples */
    struct viewpoint viewpoint;     /* the last, which has the request's centre */
    struct length last_span;
    bool is_explored;
    double stretched_doublings; /* at the end of the zoom, that have the whole stretch */
    uint32_t iterations;        /* that the latest picture had */
    bool has_gone_deep;         /* a picture has needed the reference orbit */

    struct reference_orbit *reference; /* NULL until it is first needed */
    uint32_t orbit_length_max;
    bool is_orbit_complete;
};

/* About how much memory the reference orbit of any of a tour's places may take. */
size_t zoom_orbit_bytes(const struct tour_config *tour);

/* Replaces the zoom. It starts at a span of 2^start_log2, or at the whole set if that is smaller.
 */
void zoom_load(struct zoom *zoom, const struct tour_config *tour, size_t place, struct size frame,
               double start_log2);
void zoom_finish(struct zoom *zoom);

void zoom_key_viewpoint(const struct zoom *zoom, int key, struct viewpoint *viewpoint);

/* Makes the zoom one into the view's centre, and gives the request that view. The reference orbit
 * is kept if it will serve. Returns false if memory runs out. */
bool zoom_aim_at(struct zoom *zoom, const struct view *view);

/* Makes the reference orbit for a deep view of the request, unless there is one. Returns false if
 * memory runs out. */
bool zoom_provide_reference(struct zoom *zoom, const struct fractal *fractal, struct size frame);

/* For when memory has run out while the orbit was growing. */
void zoom_discard_reference(struct zoom *zoom);

/* Computes a slice of the orbit that the last key frame will need. Returns false if no more is
 * left. */
bool zoom_extend_reference(struct zoom *zoom, struct size frame, bool prefer_single);
