/* The pictures of a view cache that are in sight, the finer over the coarser: where each lies in
 * the frame, and how they fade in and out. For the frame thread. */
#pragma once

#include "daemon/fractal/zoom/keyframe_renderer.h"

enum { PICTURES = 8 };

/* A wider view has other colours. So that a picture does not stay as a patch in the middle of one,
 * it fades as it shrinks from the frame's size, and is gone when it is this many times smaller. */
#define SHRINKING_MAX 1.3

enum purpose { BORROWED, BACKDROP, PREVIEW, SHARPER, SHARPEST };

struct cached_picture {
    struct render_texture own;     /* only the rendering thread changes it */
    const struct texture *texture; /* NULL unless the picture is in the stack */
    enum purpose purpose;
    struct view view;
    struct size size;
    uint32_t iterations;
    uint64_t number; /* a later picture has a higher one */

    struct crop crop; /* the part that is in view */
    double opacity;
    bool outdated; /* it has another style, size or place, and is shown for want of better */
    bool leaving;  /* it is fading out */
};

/* Starts as zeros. It borrows its pictures. */
struct picture_stack {
    struct cached_picture *pictures[PICTURES]; /* bottom first */
    int count;
    uint64_t last_number;
    struct size frame;
};

struct crop picture_crop(const struct cached_picture *picture, const struct view *view,
                         struct size frame);
bool picture_is_current(const struct cached_picture *picture);

/* Whether the picture holds a point that is so many frames from the middle of the view. */
bool crop_holds(struct crop crop, double right, double down);
bool crop_covers(struct crop crop, double spans);

/* The resolution of the best picture that covers so many spans, or 0 if none does. */
double picture_stack_resolution(const struct picture_stack *stack, double spans);

/* Puts a new picture under those that are clearly finer, and over all the rest. */
void picture_stack_add(struct picture_stack *stack, struct cached_picture *picture);
void picture_stack_insert(struct picture_stack *stack, struct cached_picture *picture, int index);
void picture_stack_remove(struct picture_stack *stack, int index);

/* Works out each picture's crop. */
void picture_stack_move(struct picture_stack *stack, const struct view *view);

/* Fades new pictures in, and fades out and removes those that are of no more use. */
void picture_stack_step(struct picture_stack *stack, double elapsed);

/* As view_cache_layers() and view_cache_describe(). */
int picture_stack_layers(const struct picture_stack *stack, const struct view *view,
                         struct cropped_layer *layers);
double picture_stack_describe(const struct picture_stack *stack, struct viewpoint *viewpoint);
