#include "daemon/render/text.h"

#include <errno.h>

#include "common/base.h"

#ifdef HAVE_PANGO

#include <pango/pangocairo.h>
#include <stdbool.h>
#include <string.h>

struct typesetter {
    PangoFontMap *fonts; /* its own, so that they are freed with it */
    PangoContext *context;
    int users;
};

static bool has_a_font(const struct typesetter *typesetter)
{
    PangoFontDescription *any = pango_font_description_from_string("sans-serif 12");
    PangoFont *font = pango_context_load_font(typesetter->context, any);
    pango_font_description_free(any);
    if (font)
        g_object_unref(font);
    return font != NULL;
}

struct typesetter *typesetter_create(void)
{
    struct typesetter *typesetter = g_new(struct typesetter, 1);
    typesetter->users = 1;
    typesetter->fonts = pango_cairo_font_map_new();
    typesetter->context = pango_font_map_create_context(typesetter->fonts);

    /* A frame may be scaled or turned on its way to a screen, so nothing is fitted to pixels. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(typesetter->context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(typesetter->context, false);

    if (has_a_font(typesetter))
        return typesetter;
    typesetter_destroy(typesetter);
    return NULL;
}

struct typesetter *typesetter_share(struct typesetter *typesetter)
{
    typesetter->users++;
    return typesetter;
}

void typesetter_destroy(struct typesetter *typesetter)
{
    if (!typesetter || --typesetter->users > 0)
        return;
    g_object_unref(typesetter->context);
    g_object_unref(typesetter->fonts);
    g_free(typesetter);
}

PangoLayout *text_layout_create(const struct typesetter *typesetter, const struct text_style *style)
{
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family(font, style->family);
    pango_font_description_set_weight(font, (PangoWeight)style->weight);
    pango_font_description_set_absolute_size(font, style->size * PANGO_SCALE);
    PangoLayout *layout = pango_layout_new(typesetter->context);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    return layout;
}

static PangoLayout *lay_out(const struct typesetter *typesetter, const struct text_style *style,
                            const char *text)
{
    PangoAttrList *attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
    int tracking = pango_units_from_double(style->tracking * style->size);
    pango_attr_list_insert(attributes, pango_attr_letter_spacing_new(tracking));

    PangoLayout *layout = text_layout_create(typesetter, style);
    pango_layout_set_attributes(layout, attributes);
    pango_layout_set_text(layout, text, -1);
    pango_attr_list_unref(attributes);
    return layout;
}

struct text_metrics text_measure(struct typesetter *typesetter, const struct text_style *style,
                                 const char *text)
{
    PangoLayout *layout = lay_out(typesetter, style, text);
    PangoRectangle ink, logical;
    pango_layout_get_extents(layout, &ink, &logical);
    ink.y -= pango_layout_get_baseline(layout);
    pango_extents_to_pixels(&ink, NULL);
    g_object_unref(layout);
    return (struct text_metrics){ ink.x, ink.y, ink.width, ink.height,
                                  pango_units_to_double(logical.width) };
}

int text_render(struct typesetter *typesetter, const struct text_style *style, const char *text,
                const struct text_metrics *box, uint8_t *coverage)
{
    PangoLayout *layout = lay_out(typesetter, style, text);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, box->width, box->height);
    cairo_t *cairo = cairo_create(surface);
    cairo_move_to(cairo, -box->left,
                  -box->top - pango_units_to_double(pango_layout_get_baseline(layout)));
    pango_cairo_show_layout(cairo, layout);
    cairo_surface_flush(surface);

    bool drawn = cairo_status(cairo) == CAIRO_STATUS_SUCCESS;
    const uint8_t *rows = cairo_image_surface_get_data(surface);
    size_t stride = (size_t)cairo_image_surface_get_stride(surface), width = (size_t)box->width;
    for (size_t y = 0; drawn && width > 0 && y < (size_t)box->height; y++)
        memcpy(coverage + y * width, rows + y * stride, width);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    g_object_unref(layout);
    return drawn ? 0 : -ENOMEM;
}

#else

struct typesetter *typesetter_create(void)
{
    return NULL;
}

struct typesetter *typesetter_share(struct typesetter *typesetter)
{
    return typesetter;
}

void typesetter_destroy(UNUSED struct typesetter *typesetter)
{
}

struct text_metrics text_measure(UNUSED struct typesetter *typesetter,
                                 UNUSED const struct text_style *style, UNUSED const char *text)
{
    return (struct text_metrics){ 0 };
}

int text_render(UNUSED struct typesetter *typesetter, UNUSED const struct text_style *style,
                UNUSED const char *text, UNUSED const struct text_metrics *box,
                UNUSED uint8_t *coverage)
{
    return 0;
}

#endif
