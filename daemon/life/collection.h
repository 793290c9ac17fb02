/* The built-in Life patterns. */
#pragma once

/* The pattern of that name as an RLE file, or NULL if there is none. */
const char *collection_find(const char *name);
