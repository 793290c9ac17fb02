/* What the commands "life load" and "life save" need of the Life scene. */
#pragma once

#include "daemon/scenes/life/keys.h"

/* The board of the scene state `context`, and how it was configured. Another thread may read the
 * board only while the frame thread has been told that it is being saved. */
struct life *life_scene_board(const void *context, const struct board_config **config);
