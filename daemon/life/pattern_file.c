#include "daemon/life/pattern_file.h"

#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#include "common/number.h"
#include "common/text.h"
#include "daemon/life/formats/formats.h"

#define GZIP_MAGIC "\x1f\x8b"

/* The first line that is neither blank nor a comment. */
static const char *first_body_line(const char *text)
{
    for (;; text += line_length(text)) {
        text += strspn(text, " \t\r\n");
        if (*text != '#' && *text != '!')
            return text;
    }
}

/* A row of nothing but "o" could also start an RLE file, so it counts only if no "!" follows. */
static bool is_plaintext_row(const char *line)
{
    size_t length = line_length(line);
    return length > 0 && strspn(line, ".O*oX \t") == length &&
           (strspn(line, "o \t") < length || !strchr(line, '!'));
}

static bool is_point(const char *line)
{
    int64_t x, y;
    return scan_whole(&line, &x) && scan_whole(&line, &y) && line_length(line) == 0;
}

static pattern_builder_reader choose_reader(const char *text)
{
    const char *body = first_body_line(text);
    if (text_starts_with(text, "[M2]"))
        return read_macrocell;
    if (text_starts_with(text, "#MCell"))
        return read_mcell;
    if (text_starts_with(text, "#Life 1.06") || is_point(body))
        return read_life_106;
    bool titled = text[0] == '!' && line_length(text) > 1 && !strchr(body, '!');
    if (titled || text_starts_with(text, "#Life 1.05") || is_plaintext_row(body))
        return read_plaintext;
    return read_rle;
}

static int parse_text(const char *content, size_t size, struct pattern *pattern, struct error *err)
{
    const char *text = text_skip_bom(content);
    const char *other = text_starts_with(text, "PK\3\4") ? "a zip archive; unpack it"
                        : strlen(content) != size        ? "UTF-16 or binary; save it as UTF-8"
                                                         : NULL;
    if (other)
        return FAIL(err, -EINVAL, "the file is %s", other);
    pattern->loaded = true;
    return pattern_builder_read(text, choose_reader(text + strspn(text, " \t\r\n")), pattern, err);
}

static int inflate_all(z_stream *stream, struct bytes *text, struct error *err)
{
    for (;;) {
        uint8_t chunk[16 * KIB];
        stream->next_out = chunk;
        stream->avail_out = sizeof chunk;
        int outcome = inflate(stream, Z_NO_FLUSH);
        if (outcome != Z_OK && outcome != Z_STREAM_END)
            return FAIL(err, -EINVAL, "the gzip data is %s",
                        outcome == Z_BUF_ERROR ? "cut short" : "damaged");
        if (bytes_append(text, chunk, sizeof chunk - stream->avail_out) < 0)
            return FAIL_MEMORY(err);
        if (text->size > PATTERN_UNPACKED_MAX_BYTES)
            return FAIL(err, -EINVAL, "it unpacks to more than the limit of %zu MiB",
                        PATTERN_UNPACKED_MAX_BYTES / MIB);
        if (outcome != Z_STREAM_END)
            continue;
        if (!text_starts_with((const char *)stream->next_in, GZIP_MAGIC))
            return 0;
        inflateReset(stream); /* gzip files may be concatenated */
    }
}

int pattern_parse(const char *content, size_t size, struct pattern *pattern, struct error *err)
{
    enum { GZIP_WRAPPER = 16 };
    if (!text_starts_with(content, GZIP_MAGIC))
        return parse_text(content, size, pattern, err);

    z_stream stream = { .next_in = (const uint8_t *)content, .avail_in = (uInt)size };
    if (inflateInit2(&stream, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
        return FAIL_MEMORY(err);
    struct bytes text = { 0 };
    int r = inflate_all(&stream, &text, err);
    inflateEnd(&stream);
    if (r == 0)
        r = parse_text(text.data, text.size, pattern, err);
    bytes_finish(&text);
    return r;
}
