/* What a PNG or JPEG file says of its picture, read without decoding that. */
#pragma once

#include "common/bytes.h"
#include "common/picture.h"

/* How the stored picture must be moved in order to stand upright. It is transposed first. */
struct exif_orientation {
    bool transposed, flipped_across, flipped_down;
};

struct photo_header {
    bool is_jpeg;
    struct exif_orientation orientation; /* from its EXIF data */

    /* Of a JPEG only. */
    struct size size;
    bool is_progressive, is_cmyk;
};

/* Refuses any other format, by its name if it is a common one. */
int photo_header_read(struct photo_header *header, const struct bytes *content, struct error *err);
