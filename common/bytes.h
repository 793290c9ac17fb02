/* A growing run of bytes, and the ways it is filled. */
#pragma once

#include "common/error.h"

/* Starts as all zeros. Once it holds anything, a NUL follows the last byte. */
struct bytes {
    char *data;
    size_t size;
    size_t capacity;
};

void bytes_finish(struct bytes *bytes);

/* These return 0 or -ENOMEM. */
int bytes_append(struct bytes *bytes, const void *data, size_t size);
int bytes_append_base64(struct bytes *bytes, const void *data, size_t size);

/* Appends the bytes that `text` encodes; -EINVAL if it is not base64. */
int bytes_decode_base64(struct bytes *bytes, const char *text);

/* Appends a whole file, refusing one of more than `limit` bytes. "-" is standard input. */
int bytes_read_file(struct bytes *bytes, const char *path, size_t limit, struct error *err);
