/* Text in any script, set by Pango. These functions read files and allocate, so a frame thread
 * must not call them; it draws the masks that they have made. */
#pragma once

#include <stdint.h>

struct text_style {
    const char *family; /* a list, as "Inter,sans-serif" */
    int weight;         /* as in CSS: 400 is regular and 700 bold */
    double size;        /* of the em, in pixels */
    double tracking;    /* extra space between letters, in ems */
};

/* Lengths are in pixels, from the start of the first baseline and with y downwards. */
struct text_metrics {
    int left, top, width, height; /* of the box that holds the ink */
    double advance;
};

/* Holds the fonts that have been loaded. One thread uses it at a time. */
struct typesetter;

/* Returns NULL if this build has no Pango, or this machine has no font. */
struct typesetter *typesetter_create(void);

/* Returns the same typesetter, which now lasts until it has been destroyed once more. */
struct typesetter *typesetter_share(struct typesetter *typesetter);
void typesetter_destroy(struct typesetter *typesetter);

#ifdef HAVE_PANGO
/* Returns a new, empty PangoLayout with the style's font. */
struct _PangoLayout; // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
struct _PangoLayout *text_layout_create(const struct typesetter *typesetter,
                                        const struct text_style *style);
#endif

/* `text` is UTF-8 with no markup. All digits have one width, so that a changing figure stays in
 * place. */
struct text_metrics text_measure(struct typesetter *typesetter, const struct text_style *style,
                                 const char *text);

/* Writes how much of each pixel of `box` the text covers, a byte a pixel and with no padding.
 * Returns 0 or -ENOMEM. */
int text_render(struct typesetter *typesetter, const struct text_style *style, const char *text,
                const struct text_metrics *box, uint8_t *coverage);
