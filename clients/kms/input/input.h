/* Touch screens and mice, read on a thread of their own so that a touch never waits for painting.
 */
#pragma once

#include "clients/kms/input/router.h"

struct input;

/* The eventfd `wake_fd` is signalled when the pointer moves. Returns NULL if no thread can be
 * started. If the devices cannot be read, the thread says why, and ends. */
struct input *input_create(const struct kms_config *config, int wake_fd);

/* Lifts every finger. Accepts NULL. */
void input_destroy(struct input *input);

/* Cheap if nothing has changed. The unused part of `targets` must be zeros. */
void input_set_targets(struct input *input, const struct input_targets *targets);

struct pointer input_pointer(struct input *input);
