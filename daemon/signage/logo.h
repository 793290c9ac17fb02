/* Making a logo's picture from the owner's image. */
#pragma once

#include "daemon/render/image.h"

/* Scales the image to the area of a square with that `side`, or less if it would not fit the
 * `room`, and premultiplies its alpha. Unless `background` is 0, it goes on a panel of that colour.
 */
int logo_fit(struct image *logo, double side, struct size room, uint32_t background,
             struct error *err);
