/* A file parameter carries a file's content, because the daemon never opens a path that a client
 * names. Its value is either the file's text, or BASE64_PREFIX and the file's bytes in base64. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "common/bytes.h"

#define PNG_REQUEST_KEYWORD                                               \
    "Shimmer" /* of the text chunk in which a picture records its request \
               */

/* Whether a file's first `size` bytes start as a PNG or a JPEG does. */
bool file_param_is_picture(const void *start, size_t size);

/* Appends the request that such a file records. Returns as png_text_read() does. */
int file_param_read_request(FILE *picture, struct bytes *request);

/* Reads the file at `path` and appends it as a file parameter. Of a picture, only the request
 * that it records is kept, unless the parameter `is_image`. */
int file_param_pack(struct bytes *bytes, const char *path, bool is_image, struct error *err);

/* Appends the content that a file parameter carries. Returns -EINVAL, without decoding anything,
 * if the content is over FILE_MAX_BYTES or is not valid base64. */
int file_param_unpack(struct bytes *bytes, const char *text, struct error *err);

/* Returns `result`, which is what parsing the file parameter `text` gave. If that is -EINVAL and
 * `text` looks like a file's name, replaces the message by one that asks for the content. */
int file_param_explain(const char *text, int result, struct error *err);
