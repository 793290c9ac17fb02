/* Pictures that stay in the back end's memory, and blending them into frames. */
#include <stdlib.h>

#include "gpu/kernels/layers.h"
#include "gpu/ops.h"

#define FEATHER 0.06 /* of the frame: the width over which a layer fades out towards an edge */

/* A crop is kept within these, so that a kernel's fixed-point places cannot overflow. */
#define CROP_SIZE_MIN 1e-9
#define CROP_SIZE_MAX 64.0

struct texture {
    struct target target;
    int width, height;
};

struct texture *texture_create(struct queue *queue, int width, int height)
{
    struct texture *texture = malloc(sizeof *texture);
    if (!texture)
        return NULL;
    *texture = (struct texture){ .width = width, .height = height };
    if (!buffer_init(queue, &texture->target.staging, picture_bytes(width, height), true)) {
        free(texture);
        return NULL;
    }
    return texture;
}

void texture_destroy(struct texture *texture)
{
    if (texture)
        buffer_finish(&texture->target.staging);
    free(texture);
}

const uint32_t *texture_address(const struct texture *texture)
{
    return buffer_address(&texture->target.staging);
}

struct frame texture_frame(struct queue *queue, struct texture *texture, int width, int height)
{
    texture->width = width;
    texture->height = height;
    return (struct frame){ queue, &texture->target, { NULL, width, height } };
}

void texture_write(struct queue *queue, struct texture *texture, const struct picture *picture)
{
    texture->width = picture->width;
    texture->height = picture->height;
    buffer_write(queue, &texture->target.staging, 0, picture->pixels,
                 picture_bytes(picture->width, picture->height));
}

void texture_read(struct queue *queue, const struct texture *texture, uint32_t *host_pixels)
{
    buffer_read(queue, &texture->target.staging, 0, host_pixels,
                picture_bytes(texture->width, texture->height));
}

/* `middle` and `size` are those of a crop. */
static struct layer_axis layer_axis(int length, int frame_length, double middle, double size)
{
    double step = length * size / frame_length;
    double origin = middle * length - 0.5 - step * (frame_length - 1) / 2.0;
    return (struct layer_axis){ (float)origin, (float)step, length };
}

static struct layer_source layer_source(const struct texture *texture, struct crop crop,
                                        uint32_t weight, const struct picture *frame)
{
    return (struct layer_source){ texture_address(texture),
                                  layer_axis(texture->width, frame->width, crop.x, crop.width),
                                  layer_axis(texture->height, frame->height, crop.y, crop.height),
                                  weight };
}

static uint32_t weight_of(double opacity)
{
    return (uint32_t)lround(CLAMP(opacity, 0, 1) * WEIGHT_ONE);
}

struct crop layer_crop(const struct layer *layer)
{
    return (struct crop){ 0.5, 0.5, 1 / layer->zoom, 1 / layer->zoom };
}

void layers_draw(const struct layer *layers, int count, const struct frame *frame)
{
    struct layers_pass pass = { .count = 0 };
    int bottom = count - 1; /* the highest layer that hides all below it */
    while (bottom > 0 && weight_of(layers[bottom].opacity) < WEIGHT_ONE)
        bottom--;
    for (int i = bottom; i < count; i++) {
        uint32_t weight = i == bottom ? WEIGHT_ONE : weight_of(layers[i].opacity);
        if (weight > 0)
            pass.sources[pass.count++] =
                layer_source(layers[i].texture, layer_crop(&layers[i]), weight, &frame->picture);
    }
    KERNEL_DRAW(layers, &pass, frame);
}

static struct warp_source warp_source(const struct layer *layer, struct matrix transform,
                                      const struct picture *frame)
{
    const struct texture *texture = layer->texture;
    struct crop crop = { 0.5, 0.5, transform.xx / layer->zoom, transform.yy / layer->zoom };
    struct warp_source source = {
        layer_source(texture, crop, weight_of(layer->opacity), frame),
        (float)(-transform.xy / layer->zoom * texture->width / frame->width),
        (float)(-transform.yx / layer->zoom * texture->height / frame->height),
    };
    source.layer.x.origin -= source.x_per_row * (float)(frame->height - 1) / 2;
    source.layer.y.origin -= source.y_per_column * (float)(frame->width - 1) / 2;
    return source;
}

void warp_draw(const struct layer layers[2], const struct matrix transforms[2],
               const struct frame *frame)
{
    struct warp_pass pass = { warp_source(&layers[0], transforms[0], &frame->picture),
                              warp_source(&layers[1], transforms[1], &frame->picture) };
    KERNEL_DRAW(warp, &pass, frame);
}

/* An edge that is `inside` pixels within the frame fades over no more than that, so that the fade
 * grows from nothing as the edge comes into view. */
static int edge_slope(int inside, int frame_length)
{
    int pixels = 1 + MIN(inside, (int)(FEATHER * frame_length));
    return DIVIDE_UP(WEIGHT_ONE << 8, pixels);
}

static struct extent extent_of(int frame_length, double middle, double size)
{
    int first = (int)lround(CLAMP(0.5 - middle / size, 0, 1) * frame_length);
    int end = (int)lround(CLAMP(0.5 + (1 - middle) / size, 0, 1) * frame_length);
    return (struct extent){ first, end, edge_slope(first, frame_length),
                            edge_slope(frame_length - end, frame_length) };
}

static struct crop bounded(struct crop crop)
{
    return (struct crop){ CLAMP(crop.x, -CROP_SIZE_MAX, CROP_SIZE_MAX),
                          CLAMP(crop.y, -CROP_SIZE_MAX, CROP_SIZE_MAX),
                          CLAMP(crop.width, CROP_SIZE_MIN, CROP_SIZE_MAX),
                          CLAMP(crop.height, CROP_SIZE_MIN, CROP_SIZE_MAX) };
}

void reproject_draw(const struct cropped_layer *layers, int count, double peak,
                    const struct frame *frame)
{
    const struct picture *picture = &frame->picture;
    struct reproject_pass pass = { .dimming = dimming_for(peak) };
    for (int i = 0; i < count; i++) {
        struct crop crop = bounded(layers[i].crop);
        struct crop covered = i == 0 ? (struct crop){ 0.5, 0.5, 1, 1 } : crop;
        uint32_t weight = i == 0 ? WEIGHT_ONE : weight_of(layers[i].opacity);
        if (weight > 0)
            pass.sources[pass.count++] = (struct reproject_source){
                layer_source(layers[i].texture, crop, weight, picture),
                extent_of(picture->width, covered.x, covered.width),
                extent_of(picture->height, covered.y, covered.height),
            };
    }
    KERNEL_DRAW(reproject, &pass, frame);
}
