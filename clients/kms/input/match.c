#include "clients/kms/input/match.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"

/* The signs that a device belongs to a screen. Each outweighs all the lesser ones together. */
enum {
    SIGN_ALLOWED = 1 << 0,
    SIGN_BOTH_BUILT_IN_OR_NOT = 1 << 1,
    SIGN_NO_OTHER_TOUCH_SCREEN = 1 << 2,
    SIGN_SAME_SIZE = 1 << 3,
    SIGN_UDEV = 1 << 4,
    SIGN_NAMED = 1 << 5,
};

struct input_target *input_targets_add(struct input_targets *targets,
                                       const struct output_config *config,
                                       const struct connector_names *names,
                                       const drmModeConnector *connector)
{
    uint32_t type = connector->connector_type;
    struct input_target *target = &targets->list[targets->count++];
    *target = (struct input_target){
        .config = config,
        .names = *names,
        .size_mm = { (int)connector->mmWidth, (int)connector->mmHeight },
        .built_in = type == DRM_MODE_CONNECTOR_eDP || type == DRM_MODE_CONNECTOR_LVDS ||
                    type == DRM_MODE_CONNECTOR_DSI || type == DRM_MODE_CONNECTOR_DPI,
    };
    return target;
}

static bool names_device(const struct output_config *output, const struct input_device *device)
{
    const char *pattern = output->input.text;
    return *pattern &&
           (strcmp(pattern, device->name) == 0 || fnmatch(pattern, device->name, 0) == 0 ||
            fnmatch(pattern, device->port, 0) == 0);
}

static bool is_named(const struct kms_config *config, const struct input_device *device)
{
    bool named = names_device(&config->defaults, device);
    for (int i = 0; i < config->named_count; i++)
        named |= names_device(&config->named[i], device);
    return named;
}

/* Within 5 %, since a screen gives its size in whole centimetres, and its glass may be larger. */
static bool is_same_size(struct size a, struct size b)
{
    return a.width > 0 && 20 * abs(a.width - b.width) <= a.width &&
           20 * abs(a.height - b.height) <= a.height;
}

/* Returns 0 if the device cannot belong to the screen. A device that is assigned to an output waits
 * for that output, and never stands in on another. */
static int signs_for(const struct kms_config *config, const struct input_targets *targets,
                     const struct input_target *target, const struct input_device *device)
{
    bool touch = device->kind == DEVICE_TOUCH_SCREEN;
    int signs = (names_device(target->config, device) ? SIGN_NAMED : 0) |
                (connector_has_name(&target->names, device->output) ? SIGN_UDEV : 0);
    if (output_refuses_input(target->config))
        return 0;
    if (!(signs & SIGN_NAMED) && is_named(config, device))
        return 0;
    if (!signs &&
        (*device->output || targets->beside_desktop || (touch && *target->config->input.text)))
        return 0;
    if (touch && is_same_size(device->size_mm, target->size_mm))
        signs |= SIGN_SAME_SIZE;
    if (touch && device->built_in == target->built_in)
        signs |= SIGN_BOTH_BUILT_IN_OR_NOT;
    return signs | SIGN_ALLOWED;
}

struct pair {
    const struct input_device *device;
    const struct input_target *target;
    int signs;
};

/* Ties go by port and by stable name, so that the result is the same at each boot. */
static bool is_better(struct pair a, struct pair b)
{
    if (a.signs != b.signs || !b.device)
        return a.signs > b.signs;
    int order = strverscmp(a.device->port, b.device->port);
    if (order == 0)
        order = strverscmp(a.device->name, b.device->name);
    if (order == 0)
        order = strverscmp(a.target->names.stable.text, b.target->names.stable.text);
    return order < 0;
}

static const char *reason_for(int signs, int target_count)
{
    if (signs & SIGN_NAMED)
        return "by the key input";
    if (signs & SIGN_UDEV)
        return "by udev's WL_OUTPUT";
    if (target_count == 1)
        return "the only screen";
    return signs & SIGN_SAME_SIZE ? "by its size" : "a guess, which the key input can correct";
}

/* Takes the likeliest pair of a device and a screen, again and again. */
void input_match_all(const struct kms_config *config, const struct input_targets *targets,
                     const struct input_device devices[DEVICES_MAX],
                     struct input_match matches[DEVICES_MAX])
{
    bool has_touch_screen[OUTPUTS_MAX] = { 0 };
    memset(matches, 0, DEVICES_MAX * sizeof *matches);
    for (;;) {
        struct pair best = { 0 };
        for (int d = 0; d < DEVICES_MAX; d++) {
            for (int t = 0; devices[d].kind && !matches[d].target && t < targets->count; t++) {
                struct pair pair = { &devices[d], &targets->list[t],
                                     signs_for(config, targets, &targets->list[t], &devices[d]) };
                if (pair.signs && devices[d].kind == DEVICE_TOUCH_SCREEN && !has_touch_screen[t])
                    pair.signs |= SIGN_NO_OTHER_TOUCH_SCREEN;
                if (is_better(pair, best))
                    best = pair;
            }
        }
        if (!best.device)
            return;
        matches[best.device - devices] =
            (struct input_match){ best.target, reason_for(best.signs, targets->count) };
        has_touch_screen[best.target - targets->list] |= best.device->kind == DEVICE_TOUCH_SCREEN;
    }
}

struct match_text input_match_describe(const struct input_device *device, struct input_match match)
{
    struct match_text words = { "" };
    text_append(words.text, sizeof words.text, "%s \"%s\"",
                device->kind == DEVICE_MOUSE ? "mouse" : "touch screen", device->name);
    if (*device->port)
        text_append(words.text, sizeof words.text, " (%s)", device->port);
    if (match.target)
        text_append(words.text, sizeof words.text, ": %s, %s", match.target->names.kernel.text,
                    match.reason);
    else
        text_append(words.text, sizeof words.text, ": no screen");
    return words;
}
