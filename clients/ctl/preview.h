/* A picture in the terminal, for a command with nowhere else to put one. */
#pragma once

#include "clients/shared/grid.h"

enum { PREVIEW_SIZE_TEXT = 24 };

/* The size to ask for, as "WxH". Fails if this build cannot draw. */
int preview_size(char size[PREVIEW_SIZE_TEXT], struct error *err);

int preview_draw(const struct grid *grid, struct error *err);
