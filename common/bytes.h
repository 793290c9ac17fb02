/* A growable byte buffer. */
#pragma once

#include <stdbool.h>

#include "common/error.h"

/* An empty buffer is all zeros. After any append, a NUL follows the last byte. bytes_finish() frees
 * the data and leaves the buffer empty. */
struct bytes {
    char *data;
    size_t size;
    size_t capacity;
};

void bytes_finish(struct bytes *bytes);

/* Hears of each change to the capacity of a buffer, and may refuse growth by returning false. */
struct bytes_watcher {
    bool (*allow)(struct bytes_watcher *watcher, size_t old_capacity, size_t new_capacity);
};

/* Sets the watcher of the calling thread, or removes it with NULL. */
void bytes_watch(struct bytes_watcher *watcher);

/* Adds `size` uninitialised bytes, and returns where they start, or NULL if memory runs out. */
char *bytes_extend(struct bytes *bytes, size_t size);

/* These return 0 or -ENOMEM. */
int bytes_append(struct bytes *bytes, const void *data, size_t size);
int bytes_append_base64(struct bytes *bytes, const void *data, size_t size);

/* Appends the bytes that `text` encodes. Returns 0, -ENOMEM, or -EINVAL if it is not base64. */
int bytes_decode_base64(struct bytes *bytes, const char *text);

/* Appends a whole file, refusing one of more than `limit` bytes. "-" is standard input. */
int bytes_read_file(struct bytes *bytes, const char *path, size_t limit, struct error *err);
