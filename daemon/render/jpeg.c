#include "daemon/render/jpeg.h"

#ifdef HAVE_TURBOJPEG

#include <string.h>
#include <turbojpeg.h>

/* A progressive file has the lower limit of a PNG, because it is held whole while it is decoded. */
enum { BASELINE_PIXELS_MAX = 70 * 1000 * 1000, SHRINK_MAX = 8 };

/* Such files hold the inks inverted, so each is a share of the light. */
static void convert_from_cmyk(const struct image *image)
{
    uint32_t *pixels = image_pixels(image);
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++) {
        uint32_t inks = pixels[i], black = inks >> 24;
        pixels[i] = OPAQUE_BLACK | (inks & 255) * black / 255 << 16 |
                    (inks >> 8 & 255) * black / 255 << 8 | (inks >> 16 & 255) * black / 255;
    }
}

/* Many cameras' files have harmless faults that libjpeg warns of. Missing data is not one. */
static int decompress(tjhandle decoder, const struct image *image, const struct bytes *file,
                      bool is_cmyk, struct error *err)
{
    int flags = TJFLAG_ACCURATEDCT;
#ifdef TJFLAG_LIMITSCANS /* since version 2.1 */
    flags |= TJFLAG_LIMITSCANS;
#endif
    if (tjDecompress2(decoder, (const uint8_t *)file->data, file->size,
                      (uint8_t *)image->pixels.data, image->width, 0, image->height,
                      is_cmyk ? TJPF_CMYK : TJPF_BGRA, flags) == 0)
        return 0;
    bool is_warning = tjGetErrorCode(decoder) == TJERR_WARNING;
    const char *message = tjGetErrorStr2(decoder);
    if (is_warning && !strcasestr(message, "premature end"))
        return 0;
    return FAIL(err, -EINVAL, "the JPEG is damaged (%s); save or copy it again", message);
}

int jpeg_decode(struct image *image, const struct bytes *file, const struct photo_header *header,
                double scale, struct error *err)
{
    int r = image_check_size((uint32_t)header->size.width, (uint32_t)header->size.height,
                             header->is_progressive ? IMAGE_PIXELS_MAX : BASELINE_PIXELS_MAX, err);
    if (r < 0)
        return r;
    int shrink = SHRINK_MAX;
    while (shrink > 1 && shrink * scale > 1)
        shrink /= 2;
    image->width = DIVIDE_UP(header->size.width, shrink);
    image->height = DIVIDE_UP(header->size.height, shrink);
    if (!bytes_extend(&image->pixels, picture_bytes(image->width, image->height)))
        return FAIL_MEMORY(err);
    memset(image->pixels.data, 0, image->pixels.size);

    tjhandle decoder = tjInitDecompress();
    if (!decoder)
        return FAIL_MEMORY(err);
    r = decompress(decoder, image, file, header->is_cmyk, err);
    tjDestroy(decoder);
    if (r == 0 && header->is_cmyk)
        convert_from_cmyk(image);
    return r;
}

#else

int jpeg_decode(UNUSED struct image *image, UNUSED const struct bytes *file,
                UNUSED const struct photo_header *header, UNUSED double scale, struct error *err)
{
    return FAIL(err, -EINVAL, "this shimmerd was built without libturbojpeg; send a PNG instead");
}

#endif
