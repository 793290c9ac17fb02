/* Drawing pictures in half-blocks, with the colours that the terminal has. */
#pragma once

#include <stdio.h>

#include "common/error.h"
#include "common/picture.h"

struct cells {
    int columns, rows;
};

/* Starts as all zeros, and keeps what can serve from one picture to the next. */
struct terminal {
    struct ChafaTermInfo *info;
    struct ChafaCanvas *canvas;
    struct picture halves; /* two pixels to a cell */
};

void terminal_finish(struct terminal *terminal);

/* The size of the terminal on standard output, or 80 x 24 if there is none. */
struct cells terminal_size(void);

/* Prints a picture, fitted to so many cells, from the cursor on and with no newline at the end. */
int terminal_draw(struct terminal *terminal, const uint32_t *pixels, int width, int height,
                  struct cells cells, struct error *err);
