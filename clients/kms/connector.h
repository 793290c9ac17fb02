/* A card's connectors: their names, their state and their modes. */
#pragma once

#include <xf86drmMode.h>

#include "clients/kms/config.h"

struct connector_names {
    /* Such as "DP-3". The kernel counts across all cards, in the order in which they were found. */
    struct output_name kernel;
    /* Such as "0000:01:00.0/DP-1": the card's address, and a number that counts within the card. */
    struct output_name stable;
};

struct connector_names connector_names(int fd, const char *card_address,
                                       const drmModeConnector *connector);

/* Whether either name is `name`, in either case. */
bool connector_has_name(const struct connector_names *names, const char *name);

/* Returns the options of the output of that name, or else the defaults. */
const struct output_config *connector_config(const struct connector_names *names,
                                             const struct kms_config *config);

/* Whether a screen is attached, or may be: some connectors cannot tell. Accepts NULL. */
bool connector_may_have_screen(const drmModeConnector *connector);

/* Whether the kernel has found the link broken. Only setting a mode mends a link. */
bool connector_link_is_bad(int fd, uint32_t connector);

/* Returns the CRTC that drives the connector, or 0. */
uint32_t connector_crtc(int fd, uint32_t connector);

/* Sorts the connector's modes, best first: those of the wanted size, the one that the kernel's
 * video= names, the screen's preferred one, and then the others by their likeness to that. */
void connector_sort_modes(drmModeConnector *connector, const struct mode *wanted);

double mode_hertz(const drmModeModeInfo *mode);
struct size mode_size(const drmModeModeInfo *mode);
bool mode_equal(const drmModeModeInfo *a, const drmModeModeInfo *b);
