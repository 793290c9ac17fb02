/* Renders the key frames of a zoom into the places of a tour, as finely as there is time for. Each
 * doubling of the zoom has KEYS_PER_DOUBLING of them. It also renders any other view of a place,
 * for a visitor who has left the zoom. One thread uses a renderer. */
#pragma once

#include "daemon/fractal/zoom/zoom.h"

/* A texture that the rendering thread allocates once it knows the size. Starts as zeros, and must
 * be finished before the renderer is. */
struct render_texture {
    struct texture *texture;
    struct size capacity;
};

void render_texture_finish(struct render_texture *target);

/* A picture of any view, in the formula of a place. */
struct view_request {
    size_t place;
    struct view view; /* which decides the colours and the iteration limit */
    double spans;     /* of that view, that the picture is high */
    struct fractal_style style;
    struct size frame, size; /* of the stream's frames, and of the picture */
    int samples;
    uint32_t iterations_max; /* a lower limit is chosen if the view needs no more */

    /* The results. */
    uint32_t iterations;
    bool has_exterior; /* if not, the view does not tell how many iterations it needs */
    double seconds;    /* that the pixels took, or had taken when they were cancelled */
};

struct keyframe_renderer {
    struct backend *backend;
    struct queue *queue; /* NULL until the renderer is first prepared */
    struct colormap *colormap;
    struct fractal_style style; /* that is in the colormap */
    struct tour_config tour;
    struct size size;  /* of the stream's frames */
    double start_log2; /* of the span at which a zoom starts, if the whole set is larger */
    bool (*is_cancelled)(const struct keyframe_renderer *renderer); /* asked after each slice */

    struct zoom zoom;
    double frame_seconds; /* that the next key frame should take, if it were of the frame's size */
    double scale_max;     /* which is lowered for the rest of a place if memory runs out */
};

/* Returns false if memory runs out. The renderer must be finished in either case. */
bool keyframe_renderer_init(struct keyframe_renderer *renderer, struct backend *backend,
                            struct queue *queue, const struct tour_config *config,
                            bool (*is_cancelled)(const struct keyframe_renderer *renderer));

/* Call this on the rendering thread before each picture. It lowers that thread's priority. Returns
 * false if memory runs out. */
bool keyframe_renderer_prepare(struct keyframe_renderer *renderer,
                               const struct fractal_style *style);

/* Renders key frame number `key` of a place, for a zoom of `speed` doublings a second. Returns
 * false if the place has no such key frame, if memory runs out, or if it is cancelled. */
bool keyframe_render(struct keyframe_renderer *renderer, size_t place, int key, double speed,
                     struct render_texture *target, struct viewpoint *shown);

/* For when no key frame is wanted: does a slice of the work that later ones will need. Returns
 * false if there is none left. */
bool keyframe_work_ahead(struct keyframe_renderer *renderer);

/* Returns false if memory runs out, or if it is cancelled. A renderer is used either for this or
 * for key frames. */
bool keyframe_render_view(struct keyframe_renderer *renderer, struct view_request *request,
                          struct render_texture *target);

void keyframe_renderer_finish(struct keyframe_renderer *renderer);
