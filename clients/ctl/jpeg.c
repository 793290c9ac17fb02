/* Writes a JPEG, if the build has libturbojpeg. */
#include "clients/ctl/formats.h"

#ifdef HAVE_TURBOJPEG

#include <stdlib.h>
#include <turbojpeg.h>

#include "common/jpeg_text.h"

enum { QUALITY = 95 };

/* libturbojpeg starts a file with the start marker and then a JFIF segment, which must stay first.
 */
enum { JFIF_END = 20 };

/* An Exif segment whose one fact is the colour space. */
static const char srgb_segment[] = "\xff\xe1\0\x34"          /* APP1, and its length */
                                   "Exif\0\0MM\0*\0\0\0\x08" /* a big-endian TIFF header */
                                   "\0\1\x87\x69\0\4\0\0\0\1\0\0\0\x1a" /* ExifIFD is at byte 26 */
                                   "\0\0\0\0"                           /* no more directories */
                                   "\0\1\xa0\x01\0\3\0\0\0\1\0\1\0\0"   /* ColorSpace is sRGB */
                                   "\0\0\0\0";

bool write_jpeg(FILE *file, const struct grid *grid, json_t *reply)
{
    tjhandle encoder = tjInitCompress();
    unsigned char *jpeg = NULL;
    unsigned long size = 0;
    bool encoded = encoder && tjCompress2(encoder, grid->data, grid->width, (int)grid->stride_bytes,
                                          grid->height, TJPF_BGRX, &jpeg, &size, TJSAMP_444,
                                          QUALITY, TJFLAG_ACCURATEDCT) == 0;
    if (encoded) {
        char *request = json_dumps(json_object_get(reply, "request"), JSON_ENSURE_ASCII);
        fwrite(jpeg, 1, JFIF_END, file);
        fwrite(srgb_segment, 1, sizeof srgb_segment - 1, file);
        jpeg_text_write(file, request ? request : "");
        fwrite(jpeg + JFIF_END, 1, size - JFIF_END, file);
        free(request);
    }
    tjFree(jpeg);
    if (encoder)
        tjDestroy(encoder);
    if (!encoded)
        errno = ENOMEM;
    return encoded;
}

#endif
