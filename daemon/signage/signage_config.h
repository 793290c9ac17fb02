/* The keys for a caption, a logo and the brightness, which a stream and each of its items have. */
#pragma once

#include "daemon/render/colour.h"
#include "daemon/render/image.h"
#include "daemon/signage/label.h"

/* A place is an index into three rows of three. */
extern const char *const place_names[];

struct signage_config {
    char *caption; /* NULL or empty for none; its lines end in '\n' alone */
    int caption_place;
    double caption_size, caption_width, caption_opacity;
    char caption_font[LABEL_NAME_SIZE], caption_language[LABEL_NAME_SIZE];
    uint32_t caption_colour, caption_background;

    struct image logo;      /* once valid, it has the size that is drawn, and premultiplied alpha */
    uint32_t logo_checksum; /* of the file */
    int logo_place;
    double logo_size, logo_opacity;
    uint32_t logo_background;

    double brightness;
};

extern const struct param_type caption_type, label_name_type, logo_type;

/* The rows for an `owner` that has a member called `signage`. */
#define SIGNAGE_PARAM(owner, field, type_name) PARAM_AS(#field, owner, signage.field, type_name)
// clang-format off
#define SIGNAGE_PARAMS(owner)                                                                      \
    { SIGNAGE_PARAM(owner, brightness, real), "1", "how bright the whole picture is", 0, 1 },      \
    { SIGNAGE_PARAM(owner, caption, caption), NULL,                                                \
      "text to show on the picture; its first line is the title", .default_help = "none" },        \
    { SIGNAGE_PARAM(owner, caption_place, choice), "bottom-left", "where the caption is",          \
      .choices = place_names },                                                                    \
    { SIGNAGE_PARAM(owner, caption_size, real), "0.024",                                           \
      "the size of the caption's letters, as a fraction of the frame's shorter side",              \
      0.005, 0.25 },                                                                               \
    { SIGNAGE_PARAM(owner, caption_width, real), NULL,                                             \
      "the widest that the caption gets, as a fraction of the frame's width", 0.05, 1,             \
      .default_help = "about 55 letters" },                                                        \
    { SIGNAGE_PARAM(owner, caption_font, label_name), LABEL_USUAL_FONT,                            \
      "the caption's font family" },                                                               \
    { SIGNAGE_PARAM(owner, caption_language, label_name), NULL,                                    \
      "the caption's language, such as zh-TW", .default_help = "guessed from its script" },        \
    { SIGNAGE_PARAM(owner, caption_colour, colour), "#ffffff",                                     \
      "the colour of the caption's letters" },                                                     \
    { SIGNAGE_PARAM(owner, caption_background, colour), NULL,                                      \
      "the colour of the panel behind the caption",                                                \
      .default_help = "near black, or near white behind dark letters" },                           \
    { SIGNAGE_PARAM(owner, caption_opacity, real), "0.85",                                          \
      "the opacity of the panel behind the caption", 0, 1 },                                       \
    { SIGNAGE_PARAM(owner, logo, logo), NULL, "a PNG to show on the picture",                      \
      .default_help = "none" },                                                                    \
    { SIGNAGE_PARAM(owner, logo_place, choice), "top-right", "where the logo is",                  \
      .choices = place_names },                                                                    \
    { SIGNAGE_PARAM(owner, logo_size, real), "0.1",                                                \
      "the side of a square with the logo's area, as a fraction of the frame's shorter side",      \
      0.01, 1 },                                                                                   \
    { SIGNAGE_PARAM(owner, logo_background, colour), NULL,                                         \
      "the colour of a panel behind the logo", .default_help = "no panel" },                       \
    { SIGNAGE_PARAM(owner, logo_opacity, real), "1", "the opacity of the logo", 0, 1 }
// clang-format on

/* Completes a config whose keys have been read. */
int signage_config_validate(struct signage_config *config, const json_t *given, struct size frame,
                            struct error *err);

/* Refuses an item's own caption if it has a figure that is not in the set `offered`. A stream's
 * caption outlasts its scene, so there such a line is only left out. */
int signage_check_item(const json_t *own, unsigned offered, struct error *err);

/* Whether the key is one of the rows above, which a playlist's item may therefore have. */
bool signage_has_key(const char *key);

/* Removes from a stream's keys those that an item with the keys `own` does not inherit: the
 * brightness, and the logo unless the item changes it. */
void signage_drop_uninherited(json_t *stream, const json_t *own);

/* The style of a caption with this text, which keeps clear of a logo in the same place. `logo` is
 * the config whose logo is shown with it. */
struct label_style signage_caption_style(const struct signage_config *config, const char *text,
                                         const struct signage_config *logo, struct size frame);

/* The part of the frame in which a caption is placed, and in which a logo is. */
struct rectangle signage_caption_area(const struct signage_config *config,
                                      const struct signage_config *logo, struct size frame);
struct rectangle signage_logo_area(struct size frame);

/* Where something of a size that fits the area goes. */
struct rectangle place_within(struct rectangle area, int place, struct size size);
