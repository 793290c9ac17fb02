#include "daemon/water/floor.h"

#include <stdlib.h>

#include "common/params/files.h"
#include "gpu/kernels/tiles.h"

enum { ROWS_MAX = 2160 };

#define TILES_A_HEIGHT 17.0
#define PICTURE_SOFTNESS                                                    \
    1.5 /* texels averaged each way, against aliasing where waves shrink it \
         */

static const struct type_info floor_type_info = {
    "image",
    "plain|tiles|FILE",
    .file = FILE_OR_CHOICE,
    CHOICES("plain", "tiles"),
};

static const char *floor_name_at(UNUSED const void *context, size_t index)
{
    return floor_type_info.choices[index];
}

static int parse_floor(UNUSED const struct param *param, const char *text, void *field,
                       struct error *err)
{
    struct floor *floor = field;
    floor->kind = FLOOR_PICTURE;
    if (param_is_file_content(text) || param_names_file(FILE_OR_CHOICE, text))
        return image_decode(&floor->picture, text, err);
    int index = param_choose(text, floor_name_at, NULL, err);
    floor->kind = index == FLOOR_TILES ? FLOOR_TILES : FLOOR_PLAIN;
    return MIN(index, 0);
}

static void finish_floor(void *field)
{
    image_finish(&((struct floor *)field)->picture);
}

const struct param_type floor_type = { parse_floor, finish_floor, .info = &floor_type_info };

static struct floor_image image_for(struct size frame)
{
    double scale = MIN((double)ROWS_MAX / frame.height, 1);
    float first = (float)(scale - 1) / 2;
    return (struct floor_image){
        .width = MAX((int)ceil(frame.width * scale), 2),
        .height = MAX((int)ceil(frame.height * scale), 2),
        .left = first,
        .top = first,
        .scale = (float)scale,
    };
}

size_t floor_memory_bytes(const struct floor *floor, struct size frame)
{
    struct floor_image image = image_for(frame);
    size_t bytes = floor->kind == FLOOR_PLAIN ? 0 : picture_bytes(image.width, image.height);
    return floor->kind == FLOOR_PICTURE ? 2 * bytes + floor->picture.pixels.size : bytes;
}

/* The picture covers the floor, and loses what does not fit. White shows through it. */
static bool paint_picture(const struct image *picture, struct queue *queue, struct buffer *buffer,
                          const struct floor_image *image)
{
    struct picture floor = picture_allocate(image->width, image->height);
    if (!floor.pixels)
        return false;
    double scale =
        MIN((double)picture->width / floor.width, (double)picture->height / floor.height);
    uint32_t *pixel = floor.pixels;
    for (int y = 0; y < floor.height; y++) {
        for (int x = 0; x < floor.width; x++) {
            struct rgba colour =
                image_average(picture, (picture->width + (2 * x + 1 - floor.width) * scale) / 2,
                              (picture->height + (2 * y + 1 - floor.height) * scale) / 2,
                              PICTURE_SOFTNESS * scale);
            *pixel++ = rgba_pixel(rgba_over(colour, rgba_of(0xffffff, 1)));
        }
    }
    buffer_write(queue, buffer, 0, floor.pixels, picture_bytes(floor.width, floor.height));
    free(floor.pixels);
    return true;
}

bool floor_paint(const struct floor *floor, struct queue *queue, const struct tile_colours *tiles,
                 struct size frame, struct buffer **buffer, struct floor_image *image)
{
    if (floor->kind == FLOOR_PLAIN)
        return true;
    *image = image_for(frame);
    *buffer = buffer_create(queue, picture_bytes(image->width, image->height));
    if (!*buffer)
        return false;
    image->texels = buffer_address(*buffer);
    if (floor->kind == FLOOR_PICTURE)
        return paint_picture(&floor->picture, queue, *buffer, image);

    struct tiles_pass pass = {
        .colormap = colormap_address(tiles->palette),
        .pixels = buffer_address(*buffer),
        .width = image->width,
        .per_pixel = (float)(TILES_A_HEIGHT / image->height),
        .left = 0.4F,
        .per_column =
            tiles->is_gradient ? (float)(image->height / TILES_A_HEIGHT / image->width) : 0,
        .grout = tiles->grout,
    };
    KERNEL_RUN(tiles, queue, &pass, image->width, image->height);
    return true;
}
