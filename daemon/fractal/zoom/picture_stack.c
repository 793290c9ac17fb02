#include "daemon/fractal/zoom/picture_stack.h"

#include <math.h>

enum {
    PICTURES_KEPT = 5, /* the others are fading out, or being rendered */
    GRID_SIDE = 8,     /* of the grid of points at which pictures are checked for being in sight */
};

#define FADE_SECONDS 0.2

/* Where pictures lie */

static double aspect_of(struct size size)
{
    return (double)size.width / size.height;
}

struct crop picture_crop(const struct cached_picture *picture, const struct view *view,
                         struct size frame)
{
    struct point offset = view_offset(&picture->view, view);
    double height = exp2(CLAMP(view->span_log2 - picture->view.span_log2, -60, 60));
    double aspect = aspect_of(picture->size);
    return (struct crop){ 0.5 + offset.re / aspect, 0.5 - offset.im,
                          height * aspect_of(frame) / aspect, height };
}

bool crop_holds(struct crop crop, double right, double down)
{
    const double half = 0.5 + 1e-9;
    return fabs(crop.x - 0.5 + right * crop.width) <= half &&
           fabs(crop.y - 0.5 + down * crop.height) <= half;
}

bool crop_covers(struct crop crop, double spans)
{
    return crop_holds(crop, -spans / 2, -spans / 2) && crop_holds(crop, spans / 2, spans / 2);
}

/* The picture's pixels for each of the frame's, counting no more than can be shown. */
static double resolution_of(const struct picture_stack *stack, const struct cached_picture *picture)
{
    return MIN(picture->size.height * picture->crop.height / stack->frame.height, 1);
}

bool picture_is_current(const struct cached_picture *picture)
{
    return !picture->outdated && !picture->leaving;
}

double picture_stack_resolution(const struct picture_stack *stack, double spans)
{
    double best = 0;
    for (int i = 0; i < stack->count; i++) {
        const struct cached_picture *picture = stack->pictures[i];
        if (picture_is_current(picture) && crop_covers(picture->crop, spans))
            best = MAX(best, resolution_of(stack, picture));
    }
    return best;
}

/* The picture whose edges are extended to fill whatever no picture covers. */
static const struct cached_picture *background_of(const struct picture_stack *stack)
{
    const struct cached_picture *chosen = stack->pictures[0];
    for (int i = 1; i < stack->count; i++) {
        const struct cached_picture *picture = stack->pictures[i];
        if (picture->purpose == BACKDROP && picture->opacity == 1 &&
            (chosen->purpose != BACKDROP || chosen->opacity < 1 ||
             picture->number > chosen->number))
            chosen = picture;
    }
    return chosen;
}

/* The stack */

void picture_stack_insert(struct picture_stack *stack, struct cached_picture *picture, int index)
{
    for (int i = stack->count++; i > index; i--)
        stack->pictures[i] = stack->pictures[i - 1];
    stack->pictures[index] = picture;
    picture->number = ++stack->last_number;
}

void picture_stack_remove(struct picture_stack *stack, int index)
{
    stack->pictures[index]->texture = NULL;
    for (stack->count--; index < stack->count; index++)
        stack->pictures[index] = stack->pictures[index + 1];
}

void picture_stack_add(struct picture_stack *stack, struct cached_picture *picture)
{
    int index = 0;
    double clearly_finer = 1.25 * resolution_of(stack, picture);
    while (index < stack->count && (!picture_is_current(stack->pictures[index]) ||
                                    stack->pictures[index]->crop.height > 1 ||
                                    resolution_of(stack, stack->pictures[index]) <= clearly_finer))
        index++;
    picture_stack_insert(stack, picture, index);
}

void picture_stack_move(struct picture_stack *stack, const struct view *view)
{
    for (int i = 0; i < stack->count; i++)
        stack->pictures[i]->crop = picture_crop(stack->pictures[i], view, stack->frame);
}

/* Counts, for each picture of the stack, the points of the frame at which it can be seen. */
static void count_visible_points(const struct picture_stack *stack, int visible[PICTURES])
{
    for (int point = 0; point < GRID_SIDE * GRID_SIDE; point++) {
        int column = point % GRID_SIDE, row = point / GRID_SIDE;
        for (int i = stack->count - 1; i >= 0; i--) {
            const struct cached_picture *picture = stack->pictures[i];
            if (picture->leaving || !crop_holds(picture->crop, column / (GRID_SIDE - 1.0) - 0.5,
                                                row / (GRID_SIDE - 1.0) - 0.5))
                continue;
            visible[i]++;
            if (picture->opacity == 1)
                break;
        }
    }
}

/* Marks the pictures that are of no more use and, if too many remain, the one that shows least. */
static void evict(struct picture_stack *stack)
{
    int visible[PICTURES] = { 0 }, kept = 0, least = -1;
    count_visible_points(stack, visible);
    for (int i = 0; i < stack->count; i++) {
        struct cached_picture *picture = stack->pictures[i];
        if (picture != background_of(stack) && picture->opacity == 1) {
            picture->leaving |=
                picture->crop.height > SHRINKING_MAX ||
                (visible[i] == 0 && (picture->outdated || picture->purpose == BORROWED));
            if (!picture->leaving && (least < 0 || visible[i] < visible[least] ||
                                      (visible[i] == visible[least] &&
                                       picture->number < stack->pictures[least]->number)))
                least = i;
        }
        kept += !picture->leaving;
    }
    if (kept > PICTURES_KEPT && least >= 0)
        stack->pictures[least]->leaving = true;
}

static void fade(struct picture_stack *stack, double elapsed)
{
    for (int i = stack->count - 1; i >= 0; i--) {
        struct cached_picture *picture = stack->pictures[i];
        picture->opacity += (picture->leaving ? -elapsed : elapsed) / FADE_SECONDS;
        picture->opacity = MIN(picture->opacity, 1);
        if (picture->opacity <= 0)
            picture_stack_remove(stack, i);
    }
}

void picture_stack_step(struct picture_stack *stack, double elapsed)
{
    evict(stack);
    fade(stack, elapsed);
}

int picture_stack_layers(const struct picture_stack *stack, const struct view *view,
                         struct cropped_layer *layers)
{
    if (stack->count == 0)
        return 0;
    for (int i = 0; i <= stack->count; i++) {
        const struct cached_picture *picture =
            i == 0 ? background_of(stack) : stack->pictures[i - 1];
        struct crop crop = picture_crop(picture, view, stack->frame);
        double unshrunk = eased((SHRINKING_MAX - crop.height) / (SHRINKING_MAX - 1));
        layers[i] = (struct cropped_layer){ picture->texture, crop, picture->opacity * unshrunk };
    }
    return stack->count + 1;
}

double picture_stack_describe(const struct picture_stack *stack, struct viewpoint *viewpoint)
{
    for (int i = stack->count - 1; i >= 0; i--) {
        const struct cached_picture *picture = stack->pictures[i];
        if (picture->opacity >= 0.5 && picture->crop.height <= 1 + 1e-9 &&
            crop_holds(picture->crop, 0, 0)) {
            viewpoint->iterations = picture->iterations;
            return resolution_of(stack, picture);
        }
    }
    return 0;
}
