/* What passes between the screens and the input devices: where each picture lies, and where the
 * mouse's pointer is. */
#include <string.h>

#include "clients/kms/kiosk.h"
#include "common/clock.h"

static void describe_screens(const struct kiosk *kiosk, struct input_targets *targets)
{
    FOR_EACH_SCREEN(screen, kiosk) {
        if (!screen_is_driven(screen))
            continue;
        const struct output *output = &screen->output;
        struct input_target *target =
            input_targets_add(targets, screen->config, &screen->names, screen->connector);
        target->screen = mode_size(&output->pipe.mode);
        target->tile = (int)output->transform.tile;
        if (output->enabled)
            target->frame = output->frame_size;
    }
}

static bool wants_input(const struct kiosk *kiosk)
{
    FOR_EACH_SCREEN(screen, kiosk)
        if (screen_is_driven(screen) && !output_refuses_input(screen->config) &&
            frame_source_takes_touches(&screen->view->source))
            return true;
    return false;
}

void kiosk_update_input(struct kiosk *kiosk)
{
    if (!kiosk->input && wants_input(kiosk))
        kiosk->input = input_create(kiosk->config, kiosk->frame_fd);
    if (!kiosk->input)
        return;
    struct input_targets targets = { .beside_desktop = kiosk->beside_desktop };
    describe_screens(kiosk, &targets);
    input_set_targets(kiosk->input, &targets);

    struct pointer pointer = input_pointer(kiosk->input);
    bool in_use = monotonic_ns() < pointer.until_ns;
    FOR_EACH_SCREEN(screen, kiosk) {
        bool here = in_use && strcmp(pointer.output.text, screen->names.stable.text) == 0;
        screen_show_pointer(screen, here ? &pointer.place : NULL);
    }
}
