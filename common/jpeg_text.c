#include "common/jpeg_text.h"

#include <string.h>

#include "common/png_text.h"

#define PREFIX "Shimmer " /* tells our comments from other programs' */

enum { MARKER = 0xff, START_OF_IMAGE = 0xd8, START_OF_SCAN = 0xda, COMMENT = 0xfe };

enum {
    MARKER_BYTES = 2,
    LENGTH_BYTES = 2, /* a segment's length counts these too */
    PREFIX_BYTES = sizeof PREFIX - 1,
    PIECE_BYTES_MAX = UINT16_MAX - LENGTH_BYTES - PREFIX_BYTES,
};

bool jpeg_text_is_jpeg(const void *start, size_t size)
{
    static const uint8_t signature[] = { MARKER, START_OF_IMAGE, MARKER };
    return size >= sizeof signature && memcmp(start, signature, sizeof signature) == 0;
}

static int read_comment(FILE *file, size_t size, struct bytes *text)
{
    char prefix[PREFIX_BYTES];
    if (size <= PREFIX_BYTES || fread(prefix, PREFIX_BYTES, 1, file) != 1 ||
        memcmp(prefix, PREFIX, PREFIX_BYTES) != 0)
        return 0;
    size -= PREFIX_BYTES;
    if (text->size + size > PNG_TEXT_MAX_BYTES)
        return -EINVAL;
    char *piece = bytes_extend(text, size);
    if (!piece)
        return -ENOMEM;
    return fread(piece, size, 1, file) == 1 ? 0 : -EINVAL;
}

int jpeg_text_read(FILE *file, struct bytes *text)
{
    uint8_t header[MARKER_BYTES + LENGTH_BYTES];
    off_t offset = MARKER_BYTES;
    while (fseeko(file, offset, SEEK_SET) == 0 && fread(header, sizeof header, 1, file) == 1 &&
           header[0] == MARKER && header[1] != START_OF_SCAN) {
        int length = MAX(header[2] << 8 | header[3], LENGTH_BYTES);
        int r = header[1] == COMMENT ? read_comment(file, (size_t)length - LENGTH_BYTES, text) : 0;
        if (r < 0)
            return r;
        offset += MARKER_BYTES + length;
    }
    return text->size ? 0 : -ENOENT;
}

void jpeg_text_write(FILE *file, const char *text)
{
    while (*text) {
        int size = (int)strnlen(text, PIECE_BYTES_MAX), length = LENGTH_BYTES + PREFIX_BYTES + size;
        fprintf(file, "%c%c%c%c" PREFIX "%.*s", MARKER, COMMENT, length >> 8, length & 0xff, size,
                text);
        text += size;
    }
}
