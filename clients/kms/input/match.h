/* Deciding which screen each touch screen and mouse belongs to. */
#pragma once

#include "clients/kms/connector.h"
#include "clients/kms/input/source.h"

/* A screen, as far as input needs to know it. It has no padding, so memcmp() can compare two. */
struct input_target {
    const struct output_config *config;
    struct connector_names names;
    struct size size_mm;       /* 0 wide if it is not known */
    struct size screen, frame; /* `frame` is 0 wide while the screen shows no picture */
    int tile;
    int built_in;
};

struct input_targets {
    struct input_target list[OUTPUTS_MAX];
    int count;
    int beside_desktop; /* if so, the devices that nothing assigns to an output are the desktop's */
};

/* Adds a screen that shows no picture yet, and returns it. There must be room. */
struct input_target *input_targets_add(struct input_targets *targets,
                                       const struct output_config *config,
                                       const struct connector_names *names,
                                       const drmModeConnector *connector);

struct input_match {
    const struct input_target *target; /* NULL if the device belongs to none */
    const char *reason;
};

void input_match_all(const struct kms_config *config, const struct input_targets *targets,
                     const struct input_device devices[DEVICES_MAX],
                     struct input_match matches[DEVICES_MAX]);

/* Words such as `touch screen "ILITEK-TP" (PORT): HDMI-A-1, by its size`. */
struct match_text {
    char text[4 * DEVICE_TEXT_SIZE];
};

struct match_text input_match_describe(const struct input_device *device, struct input_match match);
