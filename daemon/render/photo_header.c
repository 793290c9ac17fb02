#include "daemon/render/photo_header.h"

#include <string.h>

#include "common/jpeg_text.h"
#include "common/png_text.h"

/* A part of the file. Whatever is read beyond its end is 0. */
struct part {
    const uint8_t *data;
    size_t size;
    bool is_little_endian;
};

static uint32_t number_at(struct part part, size_t offset, size_t bytes)
{
    uint32_t number = 0;
    for (size_t i = 0; i < bytes && offset + bytes <= part.size; i++)
        number = number << 8 | part.data[offset + (part.is_little_endian ? bytes - 1 - i : i)];
    return number;
}

static struct part part_at(struct part whole, size_t offset, size_t size)
{
    offset = MIN(offset, whole.size);
    return (struct part){ whole.data + offset, .size = MIN(size, whole.size - offset) };
}

static bool has_text_at(struct part part, size_t offset, const char *text)
{
    return offset + strlen(text) <= part.size &&
           memcmp(part.data + offset, text, strlen(text)) == 0;
}

/* EXIF data is a TIFF file, whose first directory has the tag. */
static struct exif_orientation read_orientation(struct part tiff)
{
    enum { ORIENTATION_TAG = 0x112, ENTRY_BYTES = 12, TYPE_LONG = 4 };
    static const struct exif_orientation orientations[] = {
        [2] = { false, true, false }, [3] = { false, true, true }, [4] = { false, false, true },
        [5] = { true, false, false }, [6] = { true, true, false }, [7] = { true, true, true },
        [8] = { true, false, true },
    };
    tiff.is_little_endian = has_text_at(tiff, 0, "II");
    size_t directory = number_at(tiff, 4, 4), value = 0;
    for (size_t i = 0; i < number_at(tiff, directory, 2); i++) {
        size_t entry = directory + 2 + i * ENTRY_BYTES;
        if (entry >= tiff.size)
            break;
        if (number_at(tiff, entry, 2) == ORIENTATION_TAG)
            value = number_at(tiff, entry + 8, number_at(tiff, entry + 2, 2) == TYPE_LONG ? 4 : 2);
    }
    return orientations[value < COUNT_OF(orientations) ? value : 0];
}

static void read_png(struct photo_header *header, struct part file)
{
    enum { CHUNK_OVERHEAD = 12 };
    for (size_t at = PNG_SIGNATURE_BYTES; at < file.size;) {
        size_t length = number_at(file, at, 4);
        if (has_text_at(file, at + 4, "eXIf"))
            header->orientation = read_orientation(part_at(file, at + 8, length));
        at += CHUNK_OVERHEAD + length;
    }
}

/* Walks the segments as libjpeg does, past any stray bytes, so that both find the same frame. */
static int read_jpeg(struct photo_header *header, struct part file, struct error *err)
{
    enum {
        MARKER = 0xff,
        TEM = 0x01,
        SOF0 = 0xc0,
        DHT = 0xc4,
        DAC = 0xcc,
        RST0 = 0xd0,
        SOI = 0xd8
    };
    enum { SOS = 0xda, APP1 = 0xe1, EXIF_PREFIX_BYTES = 6 };
    bool has_exif = false;
    for (size_t at = 0; at + 1 < file.size;) {
        int code = file.data[at + 1];
        if (file.data[at++] != MARKER || code == MARKER || code <= TEM ||
            (code >= RST0 && code <= SOI))
            continue;
        if (code == SOS)
            break;
        size_t length = MAX(number_at(file, at + 1, 2), 2);
        struct part segment = part_at(file, at + 3, length - 2);
        at += 1 + length;
        if (code == APP1 && !has_exif && has_text_at(segment, 0, "Exif")) {
            has_exif = true;
            header->orientation = read_orientation(part_at(segment, EXIF_PREFIX_BYTES, SIZE_MAX));
        } else if (code >= SOF0 && code < RST0 && code != DHT && code != DAC) {
            header->size =
                (struct size){ (int)number_at(segment, 3, 2), (int)number_at(segment, 1, 2) };
            header->is_progressive = (code & 3) == 2;
            header->is_cmyk = number_at(segment, 5, 1) == 4;
        }
    }
    if (header->size.width && header->size.height)
        return 0;
    return FAIL(err, -EINVAL, "the JPEG is damaged or cut short; save or copy it again");
}

static const char *name_of_format(struct part file)
{
    static const struct {
        size_t offset;
        const char *signature, *name;
    } formats[] = {
        { 4, "ftyphei", "HEIC" }, { 4, "ftypmif", "HEIF" },    { 4, "ftypavif", "AVIF" },
        { 4, "ftyp", "a video" }, { 8, "WEBP", "WebP" },       { 0, "GIF8", "GIF" },
        { 0, "%PDF", "PDF" },     { 0, "II*", "TIFF or raw" },
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_text_at(file, formats[i].offset, formats[i].signature))
            return formats[i].name;
    return file.size ? "of another kind" : "empty";
}

int photo_header_read(struct photo_header *header, const struct bytes *content, struct error *err)
{
    struct part file = { (const uint8_t *)content->data, .size = content->size };
    *header = (struct photo_header){ .is_jpeg = jpeg_text_is_jpeg(file.data, file.size) };
    if (header->is_jpeg)
        return read_jpeg(header, file, err);
    if (!png_text_is_png(file.data, file.size))
        return FAIL(err, -EINVAL, "the file is %s, not a PNG or a JPEG; export the picture as one",
                    name_of_format(file));
    read_png(header, file);
    return 0;
}
