#include "clients/kms/list.h"

#include <stdio.h>
#include <unistd.h>

#include "clients/kms/input/match.h"

/* Also adds the connector's screen, if it would be lit, to `targets`. */
static void print_connector(int fd, const char *address, const drmModeConnector *connector,
                            const struct kms_config *config, struct input_targets *targets)
{
    struct connector_names names = connector_names(fd, address, connector);
    const struct output_config *output = connector_config(&names, config);
    if (connector_may_have_screen(connector) && !output->mode.off && targets->count < OUTPUTS_MAX)
        input_targets_add(targets, output, &names, connector);
    printf("  %s: (%s)", names.kernel.text, names.stable.text);
    if (!connector_may_have_screen(connector))
        printf(" no screen");
    else if (connector->connection != DRM_MODE_CONNECTED)
        printf(" cannot detect a screen;");
    for (int i = 0; i < connector->count_modes; i++) {
        const drmModeModeInfo *mode = &connector->modes[i];
        if (!(mode->flags & DRM_MODE_FLAG_INTERLACE))
            printf(" %dx%d@%.4g", mode->hdisplay, mode->vdisplay, mode_hertz(mode));
    }
    putchar('\n');
}

static int print_card(const struct card_node *node, const struct kms_config *config,
                      struct input_targets *targets, struct error *err)
{
    int fd = card_open_device(node->path, err);
    if (fd < 0)
        return fd;
    drmVersion *version = drmGetVersion(fd);
    printf("%s (card %s, driver %s)\n", node->path, node->address,
           version ? version->name : "unknown");
    drmFreeVersion(version);
    drmModeRes *resources = drmModeGetResources(fd);
    for (int i = 0; resources && i < resources->count_connectors; i++) {
        drmModeConnector *connector = drmModeGetConnector(fd, resources->connectors[i]);
        if (connector)
            print_connector(fd, node->address, connector, config, targets);
        drmModeFreeConnector(connector);
    }
    drmModeFreeResources(resources);
    close(fd);
    return 0;
}

static void print_devices(const struct kms_config *config, const struct input_targets *targets)
{
    struct error err;
    struct input_source *source;
    if (input_source_create(&source, &err) < 0) {
        printf("no touch screens or mice: %s\n", err.text);
        return;
    }
    struct input_device devices[DEVICES_MAX] = { 0 };
    for (struct device_event event; input_source_next(source, &event);)
        if (event.kind == EVENT_ADDED)
            devices[event.device] = event.added;
    input_source_destroy(source);

    struct input_match matches[DEVICES_MAX];
    input_match_all(config, targets, devices, matches);
    for (int i = 0; i < DEVICES_MAX; i++)
        if (devices[i].kind)
            puts(input_match_describe(&devices[i], matches[i]).text);
}

int list_hardware(struct udev *udev, const struct kms_config *config, struct error *err)
{
    struct input_targets targets = { 0 };
    struct card_node nodes[CARDS_MAX];
    int count = card_find(udev, config->card, nodes);
    int r = FAIL(err, -ENODEV, NO_CARD);
    for (int i = 0; i < count; i++) {
        int result = print_card(&nodes[i], config, &targets, err);
        r = r == 0 ? 0 : result;
    }
    print_devices(config, &targets);
    return r;
}
