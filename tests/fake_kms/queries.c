/* The libdrm calls that describe a card. Every result is one allocation. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fake_kms/fake.h"

static const char *const connector_types[] = { "Unknown", "VGA", "DP",
                                               "HDMI-A", [DRM_MODE_CONNECTOR_eDP] = "eDP" };

static uint32_t crtc_ids[FAKE_MAX], plane_ids[FAKE_MAX], connector_ids[FAKE_MAX];

static uint32_t *count_from(uint32_t first, uint32_t ids[FAKE_MAX])
{
    for (uint32_t i = 0; i < FAKE_MAX; i++)
        ids[i] = first + i;
    return ids;
}

#define COPY_OF(type, ...) memcpy(malloc(sizeof(type)), &(type){ __VA_ARGS__ }, sizeof(type))
#define DEFINE_FREE(name, type) \
    void name(type *ptr)        \
    {                           \
        free(ptr);              \
    }

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
DEFINE_FREE(drmFreeVersion, drmVersion)
DEFINE_FREE(drmModeFreeResources, drmModeRes)
DEFINE_FREE(drmModeFreePlaneResources, drmModePlaneRes)
DEFINE_FREE(drmModeFreeConnector, drmModeConnector)
DEFINE_FREE(drmModeFreeEncoder, drmModeEncoder)
DEFINE_FREE(drmModeFreeCrtc, drmModeCrtc)
DEFINE_FREE(drmModeFreeObjectProperties, drmModeObjectProperties)
DEFINE_FREE(drmModeFreeProperty, drmModePropertyRes)
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

int drmIsMaster(int fd)
{
    return !is_set(fake_card(fd)->hardware, "busy");
}

int drmSetMaster(UNUSED int fd)
{
    return errno = EACCES, -1;
}

int drmSetClientCap(int fd, UNUSED uint64_t capability, UNUSED uint64_t value)
{
    return is_set(fake_card(fd)->hardware, "atomic") ? 0 : (errno = EOPNOTSUPP, -1);
}

drmVersion *drmGetVersion(int fd)
{
    static char name[32];
    snprintf(name, sizeof name, "%s", text_at(fake_card(fd)->hardware, "driver"));
    return COPY_OF(drmVersion, .name = name);
}

drmModeRes *drmModeGetResources(int fd)
{
    struct fake_card *card = fake_card(fd);
    if (!fake_card_reload(card))
        return errno = ENODEV, NULL;
    size_t connectors = json_array_size(json_object_get(card->hardware, "connectors"));
    return COPY_OF(drmModeRes, .count_crtcs = (int)number_at(card->hardware, "crtcs"),
                   .crtcs = count_from(FIRST_CRTC, crtc_ids), .count_connectors = (int)connectors,
                   .connectors = count_from(FIRST_CONNECTOR, connector_ids));
}

drmModePlaneRes *drmModeGetPlaneResources(int fd)
{
    return COPY_OF(drmModePlaneRes, (uint32_t)number_at(fake_card(fd)->hardware, "crtcs"),
                   count_from(FIRST_PLANE, plane_ids));
}

json_t *fake_connector(const struct fake_card *card, uint32_t id)
{
    return json_array_get(json_object_get(card->hardware, "connectors"), id - FIRST_CONNECTOR);
}

/* The description is [width, height, hertz]. The fake's modes have no blanking. */
drmModeModeInfo fake_mode(json_t *description)
{
    int width = 0, height = 0, hertz = 0;
    json_unpack(description, "[iii]", &width, &height, &hertz);
    drmModeModeInfo mode = { .clock = (uint32_t)(width * height * hertz / 1000) };
    mode.hdisplay = mode.htotal = (uint16_t)width;
    mode.vdisplay = mode.vtotal = (uint16_t)height;
    snprintf(mode.name, sizeof mode.name, "%dx%d@%d", width, height, hertz);
    return mode;
}

bool fake_link_is_bad(const struct fake_card *card, uint32_t connector)
{
    return number_at(fake_connector(card, connector), "link_failures") >
           card->link_failures_mended[connector - FIRST_CONNECTOR];
}

const char *drmModeGetConnectorTypeName(uint32_t connector_type)
{
    return connector_types[connector_type];
}

drmModeConnector *drmModeGetConnectorCurrent(int fd, uint32_t connector_id)
{
    json_t *given = fake_connector(fake_card(fd), connector_id);
    json_t *modes = json_object_get(given, "modes");
    const char *name = text_at(given, "name");
    size_t count = json_array_size(modes);
    drmModeConnector *connector = malloc(sizeof *connector + count * sizeof(drmModeModeInfo));
    *connector = (drmModeConnector){
        .connector_id = connector_id,
        .encoder_id = connector_id - FIRST_CONNECTOR + FIRST_ENCODER,
        .connector_type_id = (uint32_t)strtoul(strrchr(name, '-') + 1, NULL, 10),
        .connection = count == 0                 ? DRM_MODE_DISCONNECTED
                      : is_set(given, "unknown") ? DRM_MODE_UNKNOWNCONNECTION
                                                 : DRM_MODE_CONNECTED,
        .mmWidth = (uint32_t)number_at(given, "width_mm"),
        .mmHeight = (uint32_t)number_at(given, "height_mm"),
        .count_modes = (int)count,
        .modes = (drmModeModeInfo *)(connector + 1),
    };
    while (!connector_types[connector->connector_type] ||
           strstr(name, connector_types[connector->connector_type]) != name)
        connector->connector_type++;
    for (size_t i = 0; i < count; i++) {
        connector->modes[i] = fake_mode(json_array_get(modes, i));
        connector->modes[i].type = i == 0 ? DRM_MODE_TYPE_PREFERRED : 0;
    }
    return connector;
}

drmModeConnector *drmModeGetConnector(int fd, uint32_t connectorId)
{
    return drmModeGetConnectorCurrent(fd, connectorId);
}

uint32_t drmModeConnectorGetPossibleCrtcs(UNUSED int fd, UNUSED const drmModeConnector *connector)
{
    return UINT32_MAX;
}

drmModeEncoder *drmModeGetEncoder(int fd, uint32_t encoder_id)
{
    uint32_t crtc = 0;
    for (uint32_t i = 0; i < FAKE_MAX; i++)
        if (fake_card(fd)->crtcs[i].connector == encoder_id - FIRST_ENCODER + FIRST_CONNECTOR)
            crtc = FIRST_CRTC + i;
    return COPY_OF(drmModeEncoder, .crtc_id = crtc);
}

drmModeCrtc *drmModeGetCrtc(int fd, uint32_t crtcId)
{
    const struct fake_crtc *crtc = &fake_card(fd)->crtcs[crtcId - FIRST_CRTC];
    return COPY_OF(drmModeCrtc, .crtc_id = crtcId, .buffer_id = crtc->fb, .mode = crtc->mode,
                   .mode_valid = crtc->connector != 0);
}
