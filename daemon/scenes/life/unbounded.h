/* The Life scene when its edges are unbounded. It has the settings of keys.h, and a state of its
 * own. */
#pragma once

#include "daemon/life/hashlife/saving.h"
#include "daemon/scenes/life/keys.h"

extern const struct scene unbounded_life_scene;

/* For "life save", while the frame thread has been told that the stream is being saved. */
int unbounded_life_export(const void *context, enum export_format format, bool in_line,
                          struct outcome *outcome);
