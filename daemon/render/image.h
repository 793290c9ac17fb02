/* A PNG file as the value of a key. */
#pragma once

#include "common/bytes.h"
#include "common/params/types.h"

enum { IMAGE_PIXELS_MAX = 25 * 1000 * 1000 };

/* All zeros if there is no image. */
struct image {
    struct bytes pixels; /* 0xAARRGGBB, in sRGB and not premultiplied */
    int width, height;
};

extern const struct param_type image_type; /* struct image */

/* Decodes a file parameter. The image starts as zeros, and must be finished even on failure. */
int image_decode(struct image *image, const char *file_param, struct error *err);
void image_finish(struct image *image);

/* Likewise, for a file that has been unpacked. */
int image_decode_png(struct image *image, const struct bytes *file, struct error *err);

/* Refuses a size that has more pixels than the limit. */
int image_check_size(uint32_t width, uint32_t height, int pixels_max, struct error *err);

static inline uint32_t *image_pixels(const struct image *image)
{
    return (uint32_t *)(void *)image->pixels.data;
}

/* Levels from 0 to 1, with the colours premultiplied by the opacity. */
struct rgba {
    double red, green, blue, opacity;
};

/* The average over a square that is centred on x, y, all in pixels of the image. A side under 1 is
 * taken as 1, which interpolates. The image's outermost pixels repeat beyond its edges. */
struct rgba image_average(const struct image *image, double x, double y, double side);

/* The pixel for these levels, which is not premultiplied. */
uint32_t rgba_pixel(struct rgba colour);
struct rgba rgba_of(uint32_t colour, double opacity);
struct rgba rgba_over(struct rgba top, struct rgba bottom);
