#include "daemon/signage/signage_config.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "common/text.h"
#include "daemon/signage/logo.h"
#include "daemon/signage/placeholders.h"

enum {
    CAPTION_CHARACTERS_MAX = 1000,
    TITLE_CHARACTERS_MAX = 60, /* a caption of one longer line is a sentence, and not a title */
    FIGURE_CHARACTERS_MAX = 52,
    PLACE_COLUMNS = 3,
};

#define MARGIN 0.04        /* of the frame's shorter side */
#define USUAL_WIDTH_EMS 29 /* of the panel */
#define NEAR_BLACK 0xff0c0d10U
#define NEAR_WHITE 0xfff7f5f0U

const char *const place_names[] = { "top-left",     "top",   "top-right",   "left",
                                    "center",       "right", "bottom-left", "bottom",
                                    "bottom-right", NULL };

/* Reading the keys */

static size_t count_characters(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

/* Turns each line ending into '\n' and each tab into a space. `to` has room for all of `from`. */
static void copy_with_plain_spaces(char *to, const char *from)
{
    for (; *from; from++)
        if (*from != '\r' || from[1] != '\n')
            *to++ = (char)(*from == '\r' ? '\n' : *from == '\t' ? ' ' : *from);
    *to = '\0';
}

static int check_printable(const char *text, struct error *err)
{
    char *printable = strdup(text);
    if (!printable)
        return FAIL_MEMORY(err);
    text_sanitize(printable);
    size_t at = 0;
    while (text[at] && (text[at] == printable[at] || text[at] == '\n'))
        at++;
    printable[at] = '\0';
    size_t position = count_characters(printable) + 1;
    free(printable);
    if (!text[at])
        return 0;
    return FAIL(err, -EINVAL, "character %zu is a control code or is not UTF-8; type it again",
                position);
}

static int parse_caption(UNUSED const struct param *param, const char *text, void *field,
                         struct error *err)
{
    size_t characters = count_characters(text);
    if (characters > CAPTION_CHARACTERS_MAX)
        return FAIL(err, -EINVAL, "it has %zu characters, and the limit is %d; shorten it",
                    characters, CAPTION_CHARACTERS_MAX);
    char *caption = *(char **)field = malloc(strlen(text) + 1);
    if (!caption)
        return FAIL_MEMORY(err);
    copy_with_plain_spaces(caption, text_skip_bom(text));
    int r = check_printable(caption, err);
    return r < 0 ? r : placeholders_check(caption, ~0U, err);
}

static void finish_caption(void *field)
{
    free(*(char **)field);
}

const struct param_type caption_type = { parse_caption, finish_caption, .info = &text_type_info };

static int parse_label_name(const struct param *param, const char *text, void *field,
                            struct error *err)
{
    if (strlen(text) >= LABEL_NAME_SIZE)
        return param_misfit(param, text, err, "a name of under %d bytes", LABEL_NAME_SIZE);
    snprintf(field, LABEL_NAME_SIZE, "%s", text);
    return 0;
}

const struct param_type label_name_type = { parse_label_name, .info = &text_type_info };

static int parse_logo(UNUSED const struct param *param, const char *text, void *field,
                      struct error *err)
{
    return *text ? image_decode(field, text, err) : 0;
}

static void finish_logo(void *field)
{
    image_finish(field);
}

const struct param_type logo_type = { parse_logo, finish_logo, .info = &image_type_info };

int signage_check_item(const json_t *own, unsigned offered, struct error *err)
{
    const char *caption = json_string_value(json_object_get(own, "caption"));
    int r = caption ? placeholders_check(caption, offered | FIGURE_CLOCK, err) : 0;
    if (r < 0)
        error_blame(err, "caption");
    return r;
}

bool signage_has_key(const char *key)
{
    return text_starts_with(key, "caption") || text_starts_with(key, "logo") ||
           strcmp(key, "brightness") == 0;
}

void signage_drop_uninherited(json_t *stream, const json_t *own)
{
    bool changes_logo = false;
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)own, key, value)
        changes_logo |= text_starts_with(key, "logo") && !json_is_null(value);
    if (!changes_logo)
        json_object_del(stream, "logo");
    json_object_del(stream, "brightness");
}

/* Places */

static int margin_of(struct size frame)
{
    return (int)(MARGIN * MIN(frame.width, frame.height));
}

struct rectangle signage_logo_area(struct size frame)
{
    int margin = margin_of(frame);
    return (struct rectangle){ margin, margin, frame.width - 2 * margin,
                               frame.height - 2 * margin };
}

/* A caption that shares the logo's place goes below it, or above it at the bottom. */
struct rectangle signage_caption_area(const struct signage_config *config,
                                      const struct signage_config *logo, struct size frame)
{
    struct rectangle area = signage_logo_area(frame);
    if (!logo->logo.width || logo->logo_opacity == 0 || logo->logo_place != config->caption_place)
        return area;
    int row = config->caption_place / PLACE_COLUMNS;
    int taken = logo->logo.height + margin_of(frame) / 2;
    taken = MIN(row == 1 ? (area.height + taken) / 2 : taken, area.height * 3 / 4);
    area.y += row == 2 ? 0 : taken;
    area.height -= taken;
    return area;
}

struct rectangle place_within(struct rectangle area, int place, struct size size)
{
    return (struct rectangle){ area.x + (area.width - size.width) * (place % PLACE_COLUMNS) / 2,
                               area.y + (area.height - size.height) * (place / PLACE_COLUMNS) / 2,
                               size.width, size.height };
}

/* The caption */

static bool is_dark(uint32_t colour)
{
    struct levels levels = levels_of_pixel(colour);
    return 0.3 * levels.red + 0.59 * levels.green + 0.11 * levels.blue < 0.42;
}

static size_t count_bytes(const char *text, char wanted)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

struct label_style signage_caption_style(const struct signage_config *config, const char *text,
                                         const struct signage_config *logo, struct size frame)
{
    struct rectangle area = signage_caption_area(config, logo, frame);
    size_t lines = count_bytes(text, '\n') + 1, characters = count_characters(text);
    struct label_style style = {
        .size = config->caption_size * MIN(frame.width, frame.height),
        .opacity = config->caption_opacity,
        .ink = config->caption_colour,
        .background = config->caption_background        ? config->caption_background
                      : is_dark(config->caption_colour) ? NEAR_WHITE
                                                        : NEAR_BLACK,
        .has_title = lines > 1 || characters <= TITLE_CHARACTERS_MAX,
        .is_centred = config->caption_place % PLACE_COLUMNS == 1,
        .is_live = placeholders_figures(text) != 0,
    };
    memcpy(style.font, config->caption_font, sizeof style.font);
    memcpy(style.language, config->caption_language, sizeof style.language);

    double width = config->caption_width > 0 ? config->caption_width * frame.width
                                             : USUAL_WIDTH_EMS * style.size;
    style.room.width = (int)CLAMP(width, 1, area.width);
    characters += style.is_live ? FIGURE_CHARACTERS_MAX * count_bytes(text, '{') : 0;
    double height = label_height_max(style.size, style.room.width, lines, characters);
    style.room.height = (int)MIN(ceil(height), area.height);
    return style;
}

int signage_config_validate(struct signage_config *config, const json_t *given, struct size frame,
                            struct error *err)
{
    if (!config->logo.width)
        return 0;
    const json_t *file = json_object_get(given, "logo");
    config->logo_checksum =
        (uint32_t)crc32_z(0, (const Bytef *)json_string_value(file), json_string_length(file));
    struct rectangle area = signage_logo_area(frame);
    return logo_fit(&config->logo, config->logo_size * MIN(frame.width, frame.height),
                    (struct size){ area.width, area.height }, config->logo_background, err);
}
