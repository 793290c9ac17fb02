#include "daemon/render/image.h"

#include <math.h>
#include <png.h>

#include "common/file_param.h"
#include "common/png_text.h"

static int refuse_damaged(const png_image *png, struct error *err)
{
    return FAIL(err, -EINVAL, "the PNG is damaged (%s); save or copy it again", png->message);
}

int image_check_size(uint32_t width, uint32_t height, int pixels_max, struct error *err)
{
    if ((uint64_t)width * height <= (uint64_t)pixels_max)
        return 0;
    return FAIL(err, -EINVAL,
                "the picture is %ux%u, which is over the limit of %d million pixels; shrink it",
                width, height, pixels_max / 1000000);
}

static int read_png(struct image *image, png_image *png, const struct bytes *file,
                    struct error *err)
{
    if (!png_text_is_png(file->data, file->size))
        return FAIL(err, -EINVAL, "the file is not a PNG; export the picture as one");
    if (!png_image_begin_read_from_memory(png, file->data, file->size))
        return refuse_damaged(png, err);
    if (image_check_size(png->width, png->height, IMAGE_PIXELS_MAX, err) < 0)
        return -EINVAL;

    image->width = (int)png->width;
    image->height = (int)png->height;
    png->format = PNG_FORMAT_BGRA;
    png->flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* libpng would take an untagged file as linear */
    char *pixels = bytes_extend(&image->pixels, picture_bytes(image->width, image->height));
    if (!pixels)
        return FAIL_MEMORY(err);
    return png_image_finish_read(png, NULL, pixels, 0, NULL) ? 0 : refuse_damaged(png, err);
}

int image_decode_png(struct image *image, const struct bytes *file, struct error *err)
{
    png_image png = { .version = PNG_IMAGE_VERSION };
    int r = read_png(image, &png, file, err);
    png_image_free(&png);
    return r;
}

int image_decode(struct image *image, const char *file_param, struct error *err)
{
    struct bytes file = { 0 };
    int r = file_param_unpack(&file, file_param, err);
    if (r == 0)
        r = image_decode_png(image, &file, err);
    bytes_finish(&file);
    return file_param_explain(file_param, r, err);
}

void image_finish(struct image *image)
{
    bytes_finish(&image->pixels);
}

static int parse_image(UNUSED const struct param *param, const char *text, void *field,
                       struct error *err)
{
    return image_decode(field, text, err);
}

static void finish_image(void *field)
{
    image_finish(field);
}

const struct param_type image_type = { parse_image, finish_image, .info = &image_type_info };

struct rgba rgba_of(uint32_t colour, double opacity)
{
    double scale = opacity / 255;
    return (struct rgba){ (colour >> 16 & 255) * scale, (colour >> 8 & 255) * scale,
                          (colour & 255) * scale, opacity };
}

static struct rgba rgba_plus(struct rgba sum, struct rgba added, double weight)
{
    return (struct rgba){ sum.red + weight * added.red, sum.green + weight * added.green,
                          sum.blue + weight * added.blue, sum.opacity + weight * added.opacity };
}

struct rgba rgba_over(struct rgba top, struct rgba bottom)
{
    return rgba_plus(top, bottom, 1 - top.opacity);
}

static uint32_t byte_of(double level)
{
    return (uint32_t)(255 * CLAMP(level, 0, 1) + 0.5);
}

uint32_t rgba_pixel(struct rgba colour)
{
    double scale = colour.opacity > 0 ? 1 / colour.opacity : 0;
    return byte_of(colour.opacity) << 24 | byte_of(colour.red * scale) << 16 |
           byte_of(colour.green * scale) << 8 | byte_of(colour.blue * scale);
}

/* A range along one axis, moved and cut so that it lies within the image. */
struct span {
    double from, to;
};

static struct span span_within(double middle, double side, int length)
{
    return (struct span){ CLAMP(middle - side / 2, 0, length - 1),
                          CLAMP(middle + side / 2, 1, length) };
}

/* The share of the span that one pixel covers. */
static double span_weight(struct span span, int pixel)
{
    return (MIN(span.to, pixel + 1) - MAX(span.from, pixel)) / (span.to - span.from);
}

struct rgba image_average(const struct image *image, double x, double y, double side)
{
    struct span across = span_within(x, MAX(side, 1), image->width);
    struct span down = span_within(y, MAX(side, 1), image->height);
    struct rgba sum = { 0 };
    for (int row = (int)down.from; row < down.to; row++) {
        const uint32_t *pixels = image_pixels(image) + (size_t)row * (size_t)image->width;
        double row_weight = span_weight(down, row);
        for (int column = (int)across.from; column < across.to; column++)
            sum = rgba_plus(sum, rgba_of(pixels[column], (pixels[column] >> 24) / 255.0),
                            row_weight * span_weight(across, column));
    }
    return sum;
}
