/* A scene for films alone: one zoom from the whole set into a place, which starts and ends gently.
 */
#pragma once

#include "daemon/film/zoom_path.h"
#include "daemon/scenes/scene.h"

struct zoom_settings {
    struct zoom_path path;
    int64_t frames; /* the last of which shows the place */
};

extern const struct scene zoom_scene;
