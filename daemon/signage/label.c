#include "daemon/signage/label.h"

#include <string.h>

/* Lengths in ems. */
#define TITLE_SIZE 1.35
#define TITLE_GAP 0.2
#define PADDING_ACROSS 0.95
#define PADDING_DOWN 0.72
#define CORNER_RADIUS 0.3
#define OUTLINE_WIDTH 0.12
#define LINE_HEIGHT 1.4
#define TITLE_LINE_HEIGHT 1.25
#define TALL_LINE_HEIGHT 1.6 /* for scripts with marks far above and below the line */

bool label_styles_equal(const struct label_style *a, const struct label_style *b)
{
    return strcmp(a->font, b->font) == 0 && strcmp(a->language, b->language) == 0 &&
           a->size == b->size && a->opacity == b->opacity && a->ink == b->ink &&
           a->background == b->background && size_equal(a->room, b->room) &&
           a->has_title == b->has_title && a->is_centred == b->is_centred &&
           a->is_live == b->is_live;
}

/* No usual character is wider than an em, and wrapping leaves a line at least half full. */
double label_height_max(double size, int width, size_t lines, size_t characters)
{
    double characters_a_line = MAX((width / size - 2 * PADDING_ACROSS) / TITLE_SIZE / 2, 1);
    double rows = (double)lines + (double)characters / characters_a_line;
    return size * (rows * TITLE_SIZE * TALL_LINE_HEIGHT + TITLE_GAP + 2 * PADDING_DOWN);
}

#ifdef HAVE_PANGO

#include <math.h>
#include <pango/pangocairo.h>

#include "daemon/base/log.h"
#include "daemon/render/colour.h"

/* Noto's letters go well with Inter's. Without these names, DejaVu's would be preferred. */
#define FALLBACK_FAMILIES "Inter,Noto Sans,Noto Sans Arabic,Noto Sans Hebrew,sans-serif"

#define DIGITS "0123456789"
#define BODY_OPACITY 0.9       /* under a title, which then stands out */
#define READABLE_OPACITY 0.6   /* on a fainter panel, the letters are outlined */
#define SMALLEST_SIZE_PIXELS 1 /* text that does not fit at this size is cut off */

enum { REGULAR = 400, SEMIBOLD = 600 };

/* The title, or all that is below it. */
struct block {
    PangoLayout *layout;
    double top, opacity;
};

struct label {
    struct block blocks[2];
    int count;
    double size;
    double width, height; /* of the panel */
};

static bool has_script(const char *text, GUnicodeScript script)
{
    for (; *text; text = g_utf8_next_char(text))
        if (g_unichar_get_script(g_utf8_get_char(text)) == script)
            return true;
    return false;
}

/* Chinese, Japanese and Korean draw the same characters differently. Pango can tell the language of
 * any other script by itself. */
static const char *guess_language(const char *text)
{
    if (has_script(text, G_UNICODE_SCRIPT_HIRAGANA) || has_script(text, G_UNICODE_SCRIPT_KATAKANA))
        return "ja";
    if (has_script(text, G_UNICODE_SCRIPT_HANGUL))
        return "ko";
    return has_script(text, G_UNICODE_SCRIPT_HAN) ? "zh-cn" : "en";
}

static bool needs_tall_lines(const char *text)
{
    for (; *text; text = g_utf8_next_char(text)) {
        GUnicodeScript script = g_unichar_get_script(g_utf8_get_char(text));
        if (script != G_UNICODE_SCRIPT_COMMON && script != G_UNICODE_SCRIPT_INHERITED &&
            script != G_UNICODE_SCRIPT_LATIN && script != G_UNICODE_SCRIPT_GREEK &&
            script != G_UNICODE_SCRIPT_CYRILLIC)
            return true;
    }
    return false;
}

/* The feature is kept to the digits, since some fonts also widen spaces and punctuation for it. */
static void give_digits_one_width(PangoAttrList *attributes, const char *text)
{
    for (const char *at = text; (at = strpbrk(at, DIGITS));) {
        PangoAttribute *feature = pango_attr_font_features_new("tnum");
        feature->start_index = (guint)(at - text);
        at += strspn(at, DIGITS);
        feature->end_index = (guint)(at - text);
        pango_attr_list_insert(attributes, feature);
    }
}

static PangoLayout *create_layout(struct typesetter *typesetter, const struct label_style *style,
                                  const char *text, size_t length, double size, bool is_title)
{
    char families[LABEL_NAME_SIZE + sizeof FALLBACK_FAMILIES];
    snprintf(families, sizeof families, "%s,%s", style->font, FALLBACK_FAMILIES);
    struct text_style font = { families, is_title ? SEMIBOLD : REGULAR, size, 0 };
    PangoLayout *layout = text_layout_create(typesetter, &font);
    pango_layout_set_text(layout, text, (int)length);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_alignment(layout, style->is_centred ? PANGO_ALIGN_CENTER : PANGO_ALIGN_LEFT);

    text = pango_layout_get_text(layout);
    double line_height = needs_tall_lines(text) ? TALL_LINE_HEIGHT
                         : is_title             ? TITLE_LINE_HEIGHT
                                                : LINE_HEIGHT;
    PangoAttrList *attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_line_height_new_absolute(
                                           pango_units_from_double(line_height * size)));
    pango_attr_list_insert(attributes,
                           pango_attr_language_new(pango_language_from_string(style->language)));
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(false));
    if (style->is_live)
        give_digits_one_width(attributes, text);
    pango_layout_set_attributes(layout, attributes);
    pango_attr_list_unref(attributes);
    return layout;
}

/* Finds the narrowest width that takes no more lines, so that no word is left alone on the last. */
static void even_out_lines(PangoLayout *layout, double size)
{
    int lines = pango_layout_get_line_count(layout), enough = pango_layout_get_width(layout);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD);
    if (!pango_layout_is_wrapped(layout) || pango_layout_get_line_count(layout) != lines) {
        pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
        return;
    }
    for (int too_little = enough / 2; enough - too_little > pango_units_from_double(size);) {
        int middle = (too_little + enough) / 2, width;
        pango_layout_set_width(layout, middle);
        pango_layout_get_size(layout, &width, NULL);
        if (pango_layout_get_line_count(layout) > lines || width > middle)
            too_little = middle;
        else
            enough = middle;
    }
    pango_layout_set_width(layout, enough);
}

static void add_block(struct label *label, PangoLayout *layout, const struct label_style *style)
{
    double padding = 2 * PADDING_ACROSS * label->size;
    pango_layout_set_width(layout, pango_units_from_double(MAX(style->room.width - padding, 1)));
    if (!style->is_live)
        even_out_lines(layout, label->size);
    int width, height;
    pango_layout_get_size(layout, &width, &height);

    bool is_second = label->count > 0;
    label->height += is_second ? TITLE_GAP * label->size : 0;
    label->blocks[label->count++] =
        (struct block){ layout, label->height - PADDING_DOWN * label->size,
                        is_second ? BODY_OPACITY : 1 };
    label->height += pango_units_to_double(height);
    label->width = MAX(label->width, pango_units_to_double(width) + padding);
}

static struct label lay_out(struct typesetter *typesetter, const struct label_style *given,
                            const char *text, double size)
{
    struct label_style style = *given;
    if (!*style.language)
        snprintf(style.language, sizeof style.language, "%s", guess_language(text));
    struct label label = { .size = size, .height = 2 * PADDING_DOWN * size };
    if (style.has_title) {
        size_t length = strcspn(text, "\n");
        add_block(&label, create_layout(typesetter, &style, text, length, TITLE_SIZE * size, true),
                  &style);
        text += length + (text[length] == '\n');
    }
    if (*text)
        add_block(&label, create_layout(typesetter, &style, text, strlen(text), size, false),
                  &style);
    return label;
}

static void label_finish(struct label *label)
{
    for (int i = 0; i < label->count; i++)
        g_object_unref(label->blocks[i].layout);
}

/* The area of wrapped text goes by the square of its size. */
static struct label lay_out_to_fit(struct typesetter *typesetter, const struct label_style *style,
                                   const char *text)
{
    for (double size = style->size;;) {
        struct label label = lay_out(typesetter, style, text, MAX(size, SMALLEST_SIZE_PIXELS));
        double fit = MIN(style->room.height / label.height, (style->room.width + 1) / label.width);
        if (fit >= 1 || size <= SMALLEST_SIZE_PIXELS)
            return label;
        label_finish(&label);
        size *= MIN(sqrt(fit), 0.95);
    }
}

static void set_colour(cairo_t *cairo, uint32_t colour, double opacity)
{
    struct levels levels = levels_of_pixel(colour);
    cairo_set_source_rgba(cairo, levels.red, levels.green, levels.blue, opacity);
}

static void paint_panel(cairo_t *cairo, const struct label_style *style, struct size panel,
                        double radius)
{
    cairo_arc(cairo, panel.width - radius, panel.height - radius, radius, 0, M_PI / 2);
    cairo_arc(cairo, radius, panel.height - radius, radius, M_PI / 2, M_PI);
    cairo_arc(cairo, radius, radius, radius, M_PI, 3 * M_PI / 2);
    cairo_arc(cairo, panel.width - radius, radius, radius, 3 * M_PI / 2, 2 * M_PI);
    set_colour(cairo, style->background, style->opacity);
    cairo_fill(cairo);
}

/* How far a line moves to be aligned within the panel, which may be wider or narrower than the
 * width at which it was wrapped. */
static double line_left(PangoLayoutIter *lines, const struct label_style *style, double width)
{
    PangoRectangle extent;
    pango_layout_iter_get_line_extents(lines, NULL, &extent);
    double spare = width - pango_units_to_double(extent.width);
    bool is_right_to_left =
        pango_layout_iter_get_line_readonly(lines)->resolved_dir == PANGO_DIRECTION_RTL;
    return style->is_centred ? spare / 2 : is_right_to_left ? spare : 0;
}

/* Baselines fall on whole pixels, which keeps them sharp. */
static void for_each_line(cairo_t *cairo, const struct label *label, const struct block *block,
                          const struct label_style *style,
                          void (*draw)(cairo_t *cairo, PangoLayoutLine *line))
{
    double padding = PADDING_ACROSS * label->size;
    PangoLayoutIter *lines = pango_layout_get_iter(block->layout);
    do {
        double baseline = block->top + pango_units_to_double(pango_layout_iter_get_baseline(lines));
        cairo_move_to(cairo, round(padding + line_left(lines, style, label->width - 2 * padding)),
                      round(baseline));
        draw(cairo, pango_layout_iter_get_line_readonly(lines));
    } while (pango_layout_iter_next_line(lines));
    pango_layout_iter_free(lines);
}

static void paint_text(cairo_t *cairo, const struct label *label, const struct label_style *style)
{
    if (style->opacity < READABLE_OPACITY) {
        for (int i = 0; i < label->count; i++)
            for_each_line(cairo, label, &label->blocks[i], style, pango_cairo_layout_line_path);
        set_colour(cairo, style->background, (1 - style->opacity / READABLE_OPACITY) * 0.85);
        cairo_set_line_width(cairo, 2 * OUTLINE_WIDTH * label->size);
        cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
        cairo_stroke(cairo);
    }
    for (int i = 0; i < label->count; i++) {
        set_colour(cairo, style->ink, label->blocks[i].opacity);
        for_each_line(cairo, label, &label->blocks[i], style, pango_cairo_show_layout_line);
    }
}

static bool paint(const struct picture *picture, const struct label *label,
                  const struct label_style *style)
{
    memset(picture->pixels, 0, picture_bytes(picture->width, picture->height));
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)picture->pixels, CAIRO_FORMAT_ARGB32, picture->width, picture->height,
        (int)picture_bytes(picture->width, 1));
    cairo_t *cairo = cairo_create(surface);
    paint_panel(cairo, style, (struct size){ picture->width, picture->height },
                CORNER_RADIUS * label->size);
    paint_text(cairo, label, style);
    bool painted = cairo_status(cairo) == CAIRO_STATUS_SUCCESS;
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    return painted;
}

struct picture label_render(struct typesetter *typesetter, const struct label_style *style,
                            const char *text, int width_min)
{
    struct label label = lay_out_to_fit(typesetter, style, text);
    label.width = MIN(MAX(ceil(label.width), width_min), style->room.width);
    struct picture picture =
        picture_allocate((int)label.width, (int)MIN(ceil(label.height), style->room.height));
    if (picture.pixels && !paint(&picture, &label, style)) {
        free(picture.pixels);
        picture.pixels = NULL;
    }
    label_finish(&label);
    return picture;
}

static bool has_family(PangoLayout *layout, const char *family)
{
    PangoFontMap *fonts = pango_context_get_font_map(pango_layout_get_context(layout));
    PangoFontFamily **families;
    int count;
    pango_font_map_list_families(fonts, &families, &count);
    bool found = strcasecmp(family, "sans-serif") == 0;
    for (int i = 0; i < count; i++)
        found |= strcasecmp(family, pango_font_family_get_name(families[i])) == 0;
    g_free(families);
    return found;
}

void label_warn_of_missing_fonts(struct typesetter *typesetter, const struct label_style *style,
                                 const char *text)
{
    PangoLayout *layout = create_layout(typesetter, style, text, strlen(text),
                                        MAX(style->size, SMALLEST_SIZE_PIXELS), false);
    if (strcmp(style->font, LABEL_USUAL_FONT) != 0 && !has_family(layout, style->font))
        log_line(LOG_WARNING,
                 "caption_font: \"%s\" is not installed, so another is used; 'fc-list : family' "
                 "lists those that are",
                 style->font);
    if (pango_layout_get_unknown_glyphs_count(layout) > 0)
        log_line(LOG_WARNING,
                 "caption: no font has all the characters of \"%.60s\"; install fonts-noto-core, "
                 "fonts-noto-cjk and fonts-noto-color-emoji, and restart the daemon",
                 text);
    g_object_unref(layout);
}

#else

struct picture label_render(UNUSED struct typesetter *typesetter,
                            UNUSED const struct label_style *style, UNUSED const char *text,
                            UNUSED int width_min)
{
    return (struct picture){ 0 };
}

void label_warn_of_missing_fonts(UNUSED struct typesetter *typesetter,
                                 UNUSED const struct label_style *style, UNUSED const char *text)
{
}

#endif
