/* Where a mouse is, as it moves over a screen and over the rest of that screen's wall. */
#pragma once

#include "clients/kms/input/match.h"

struct mouse {
    const struct input_target *target;
    struct fraction place; /* of that screen, as it is before any rotation */
};

/* Moves by so many pixels, as someone who faces the rotated picture sees them. The screen must show
 * a picture. */
void mouse_move_by(struct mouse *mouse, const struct input_targets *targets, double right,
                   double down);
