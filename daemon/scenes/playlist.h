/* What commands need to know of a playlist. */
#pragma once

#include "daemon/scenes/playlist_items.h"

extern const struct scene playlist_scene;

/* Returns NULL unless the stream's scene is a playlist. */
const struct items *playlist_items_of(const struct stream_config *config);

/* The index of the item that is showing, fading in, or being jumped to. Any thread may ask. */
size_t playlist_current_item(const void *state);
