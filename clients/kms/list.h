/* shimmer-kms --list. */
#pragma once

#include "clients/kms/card.h"
#include "clients/kms/config.h"

/* Prints the outputs and modes of the cards in use, and each touch screen and mouse with the output
 * that it would belong to. Fails only if no card can be opened. */
int list_hardware(struct udev *udev, const struct kms_config *config, struct error *err);
