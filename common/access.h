/* Telling someone who was refused how to be let in. */
#pragma once

#include "common/error.h"

/* Names the group that owns `path`, and returns -EACCES. `doing` follows "you may not". */
int access_refused(const char *doing, const char *path, struct error *err);
