/* Rings a descriptor for each new frame of a stream, since poll() cannot wait on a futex. */
#pragma once

#include "common/error.h"

struct bell;

/* `fd` is an eventfd. NULL if memory runs out. */
struct bell *bell_create(const char *instance, const char *stream, int fd);
void bell_destroy(struct bell *bell);
