/* Drawing a picture with the characters and colours that the terminal has. */
#pragma once

#include <stdio.h>

#include "common/error.h"
#include "common/picture.h"

struct cells {
    int columns, rows;
};

/* The size of the terminal on standard output, or 80 x 24 if there is none. */
struct cells terminal_size(void);

/* Prints a picture, fitted to so many cells, from the cursor on and with no newline at the end.
 * A cell counts as twice as high as it is wide. */
int terminal_draw(const uint32_t *pixels, int width, int height, struct cells cells,
                  struct error *err);
