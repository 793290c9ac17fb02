/* Reads and writes the text that Shimmer keeps in the comments of a JPEG file. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "common/bytes.h"

/* Whether a file's first `size` bytes start as a JPEG does. */
bool jpeg_text_is_jpeg(const void *start, size_t size);

/* Appends the text, without touching the image. `file` must be seekable. Returns 0, -ENOENT if
 * there is no text, -EINVAL if it is cut short or over PNG_TEXT_MAX_BYTES, or -ENOMEM. */
int jpeg_text_read(FILE *file, struct bytes *text);

/* Writes the text in as many comment segments as it needs. */
void jpeg_text_write(FILE *file, const char *text);
