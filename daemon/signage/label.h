/* Text on a panel, in the manner of a museum's label. Like daemon/render/text.h, this is not for a
 * frame thread. */
#pragma once

#include "common/picture.h"
#include "daemon/render/text.h"

#define LABEL_USUAL_FONT "Inter"

enum { LABEL_NAME_SIZE = 96 };

struct label_style {
    char font[LABEL_NAME_SIZE];     /* a family; others supply the letters that it lacks */
    char language[LABEL_NAME_SIZE]; /* as in HTML; if it is empty, the script decides */
    double size;                    /* of the em, in pixels; less if the text would not fit */
    double opacity;                 /* of the panel */
    uint32_t ink, background;
    struct size room; /* the largest that the panel may be */
    bool has_title;   /* the first line is larger and bolder */
    bool is_centred;
    bool is_live; /* the text will change: digits have one width, and lines are not evened out */
};

bool label_styles_equal(const struct label_style *a, const struct label_style *b);

/* A height that is enough for so many lines and characters, whatever their script. */
double label_height_max(double size, int width, size_t lines, size_t characters);

/* Draws UTF-8 text, which is never markup, on a panel that is at least `width_min` wide. The pixels
 * have premultiplied alpha, and the caller frees them. They are NULL if memory runs out. */
struct picture label_render(struct typesetter *typesetter, const struct label_style *style,
                            const char *text, int width_min);

/* Logs a warning if the style's font is not installed, or if no font has some of the text. */
void label_warn_of_missing_fonts(struct typesetter *typesetter, const struct label_style *style,
                                 const char *text);
