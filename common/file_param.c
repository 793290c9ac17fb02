#include "common/file_param.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "common/jpeg_text.h"
#include "common/png_text.h"
#include "common/socket.h"
#include "common/text.h"

bool file_param_is_picture(const void *start, size_t size)
{
    return png_text_is_png(start, size) || jpeg_text_is_jpeg(start, size);
}

int file_param_read_request(FILE *picture, struct bytes *request)
{
    char signature[PNG_SIGNATURE_BYTES];
    rewind(picture);
    return jpeg_text_is_jpeg(signature, fread(signature, 1, sizeof signature, picture))
               ? jpeg_text_read(picture, request)
               : png_text_read(picture, PNG_REQUEST_KEYWORD, request);
}

/* Returns NULL unless the path is a regular file that starts as a PNG or a JPEG does. */
static FILE *open_picture(const char *path)
{
    struct stat status;
    char signature[PNG_SIGNATURE_BYTES];
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file || (fread(signature, sizeof signature, 1, file) == 1 &&
                  file_param_is_picture(signature, sizeof signature)))
        return file;
    fclose(file);
    return NULL;
}

/* Makes a PNG that holds only the request, since the image may be far larger than a message. A
 * missing request stays missing and a damaged one becomes empty, for the daemon to report. */
static int pack_request(struct bytes *content, FILE *file, struct error *err)
{
    struct bytes request = { 0 };
    int r = file_param_read_request(file, &request);
    if (r != -ENOMEM)
        r = png_text_write(content, PNG_REQUEST_KEYWORD, r == -EINVAL ? "" : request.data);
    bytes_finish(&request);
    return r < 0 ? FAIL_MEMORY(err) : 0;
}

int file_param_pack(struct bytes *bytes, const char *path, bool is_image, struct error *err)
{
    struct bytes content = { 0 };
    FILE *picture = is_image ? NULL : open_picture(path);
    int r = picture ? pack_request(&content, picture, err)
                    : bytes_read_file(&content, path, FILE_MAX_BYTES, err);
    if (picture)
        fclose(picture);
    if (r == 0 && (bytes_append(bytes, BASE64_PREFIX, strlen(BASE64_PREFIX)) < 0 ||
                   bytes_append_base64(bytes, content.data, content.size) < 0))
        r = FAIL_MEMORY(err);
    bytes_finish(&content);
    return r;
}

int file_param_unpack(struct bytes *bytes, const char *text, struct error *err)
{
    bool base64 = text_starts_with(text, BASE64_PREFIX);
    text += base64 ? strlen(BASE64_PREFIX) : 0;
    size_t size = base64 ? strcspn(text, "=") * 3 / 4 : strlen(text);
    if (size > FILE_MAX_BYTES)
        return FAIL(
            err, -EINVAL,
            "the file has %zu bytes, which is over the limit of %zu MiB; send a smaller one", size,
            FILE_MAX_BYTES / MIB);
    int r = base64 ? bytes_decode_base64(bytes, text) : bytes_append(bytes, text, size);
    if (r == -EINVAL)
        return FAIL(err, r, "what follows \"" BASE64_PREFIX "\" is not base64");
    return r < 0 ? FAIL_MEMORY(err) : 0;
}

/* True of one line that has an extension or a folder, and is neither base64 nor RLE. */
static bool looks_like_file_name(const char *text)
{
    if (strnlen(text, PATH_MAX) == PATH_MAX || strpbrk(text, "\r\n=$") ||
        text_starts_with(text, BASE64_PREFIX))
        return false;
    const char *dot = strrchr(text, '.'), *slash = strrchr(text, '/');
    return (dot && isalpha((unsigned char)dot[1]) && isalpha((unsigned char)dot[2])) ||
           (slash && isalpha((unsigned char)slash[1]));
}

int file_param_explain(const char *text, int result, struct error *err)
{
    if (result != -EINVAL || !looks_like_file_name(text))
        return result;
    return FAIL(err, -EINVAL,
                "\"%.100s\" looks like a file's name, but this field takes the file's content; "
                "send its text, or \"" BASE64_PREFIX "\" and its bytes in base64",
                text);
}
