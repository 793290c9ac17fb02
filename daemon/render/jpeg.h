/* Decodes JPEG files, if the build has libturbojpeg. */
#pragma once

#include "daemon/render/image.h"
#include "daemon/render/photo_header.h"

/* The image is not turned upright. It is shrunk by up to 8 as it is decoded, but to no less than
 * `scale` of its size. It starts as zeros, and must be finished even on failure. */
int jpeg_decode(struct image *image, const struct bytes *file, const struct photo_header *header,
                double scale, struct error *err);
