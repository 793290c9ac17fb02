/* Questions about the keys of all scenes together. */
#pragma once

#include "common/params/params.h"

/* Whether the key stands for a file. Keys of the same name agree on this in every scene, so the
 * answer also holds inside a playlist's items. An unknown key gives FILE_NEVER. */
struct file_handling stream_key_file(const char *key);
