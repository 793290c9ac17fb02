#include "clients/kms/connector.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/kms/property.h"

static uint32_t number_within_card(int fd, const drmModeConnector *connector)
{
    uint32_t number = 1;
    drmModeRes *resources = drmModeGetResources(fd);
    for (int i = 0; resources && i < resources->count_connectors; i++) {
        drmModeConnector *other = drmModeGetConnectorCurrent(fd, resources->connectors[i]);
        number += other && other->connector_type == connector->connector_type &&
                  other->connector_type_id < connector->connector_type_id;
        drmModeFreeConnector(other);
    }
    drmModeFreeResources(resources);
    return number;
}

struct connector_names connector_names(int fd, const char *card_address,
                                       const drmModeConnector *connector)
{
    struct connector_names names = { 0 };
    const char *type = drmModeGetConnectorTypeName(connector->connector_type);
    type = type ? type : "Unknown";
    snprintf(names.kernel.text, sizeof names.kernel.text, "%s-%u", type,
             connector->connector_type_id);
    snprintf(names.stable.text, sizeof names.stable.text, "%s/%s-%u", card_address, type,
             number_within_card(fd, connector));
    return names;
}

bool connector_has_name(const struct connector_names *names, const char *name)
{
    return strcasecmp(name, names->kernel.text) == 0 || strcasecmp(name, names->stable.text) == 0;
}

const struct output_config *connector_config(const struct connector_names *names,
                                             const struct kms_config *config)
{
    for (int i = 0; i < config->named_count; i++)
        if (connector_has_name(names, config->named[i].name.text))
            return &config->named[i];
    return &config->defaults;
}

bool connector_may_have_screen(const drmModeConnector *connector)
{
    return connector && connector->connection != DRM_MODE_DISCONNECTED &&
           connector->count_modes > 0;
}

bool connector_link_is_bad(int fd, uint32_t connector)
{
    return property_find(fd, connector, DRM_MODE_OBJECT_CONNECTOR, "link-status").value ==
           DRM_MODE_LINK_STATUS_BAD;
}

uint32_t connector_crtc(int fd, uint32_t connector)
{
    drmModeConnector *state = drmModeGetConnectorCurrent(fd, connector);
    drmModeEncoder *encoder = state ? drmModeGetEncoder(fd, state->encoder_id) : NULL;
    uint32_t crtc = encoder ? encoder->crtc_id : 0;
    drmModeFreeEncoder(encoder);
    drmModeFreeConnector(state);
    return crtc;
}

double mode_hertz(const drmModeModeInfo *mode)
{
    return 1e3 * mode->clock / MAX(mode->htotal * mode->vtotal, 1);
}

struct size mode_size(const drmModeModeInfo *mode)
{
    return (struct size){ mode->hdisplay, mode->vdisplay };
}

bool mode_equal(const drmModeModeInfo *a, const drmModeModeInfo *b)
{
    return memcmp(a, b, offsetof(drmModeModeInfo, type)) == 0;
}

struct ranking {
    const struct mode *wanted;
    struct size native;
};

/* The weights put a lower rate before a smaller size, and a smaller size before another shape. */
static double unlikeness(const drmModeModeInfo *mode, struct size native)
{
    double across = log((double)mode->hdisplay / native.width),
           down = log((double)mode->vdisplay / native.height);
    return fabs(mode_hertz(mode) - 60) + 100 * fabs(across + down) + 3e3 * fabs(across - down);
}

static double penalty(const drmModeModeInfo *mode, const struct ranking *ranking)
{
    const struct mode *wanted = ranking->wanted;
    double interlaced = mode->flags & DRM_MODE_FLAG_INTERLACE ? 1e3 : 0;
    if (size_equal(wanted->size, mode_size(mode)))
        return interlaced + fabs(mode_hertz(mode) - (wanted->hertz > 0 ? wanted->hertz : 60));
    if (mode->type & DRM_MODE_TYPE_USERDEF)
        return 5e3;
    if (mode->type & DRM_MODE_TYPE_PREFERRED)
        return 1e4 + interlaced;
    return 1e5 + interlaced + unlikeness(mode, ranking->native);
}

static int compare_modes(const void *a, const void *b, void *ranking)
{
    double first = penalty(a, ranking), second = penalty(b, ranking);
    return (first > second) - (first < second);
}

/* The kernel lists the preferred mode first, or else the largest. */
void connector_sort_modes(drmModeConnector *connector, const struct mode *wanted)
{
    struct ranking ranking = { wanted, mode_size(&connector->modes[0]) };
    qsort_r(connector->modes, (size_t)connector->count_modes, sizeof *connector->modes,
            compare_modes, &ranking);
}
