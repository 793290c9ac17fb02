/* A graphics card: finding one that has a screen, and naming its outputs. */
#pragma once

#include <xf86drm.h>
#include <xf86drmMode.h>

#include "common/params/types.h"

/* Opens the card at `path`, or if that is NULL the first with a screen, and takes charge of it.
 * Returns its descriptor. */
int card_open(const char *path, struct error *err);

/* Prints the outputs of that card, or of all. */
int card_list(const char *path, struct error *err);

/* As the kernel calls it: "HDMI-A-1". */
struct name connector_name(const drmModeConnector *connector);
bool connector_has_screen(const drmModeConnector *connector);

double mode_hertz(const drmModeModeInfo *mode);
