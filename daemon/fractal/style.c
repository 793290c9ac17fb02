#include "daemon/fractal/style.h"

bool fractal_style_equal(const struct fractal_style *a, const struct fractal_style *b)
{
    return palette_equal(&a->palette, &b->palette) && a->light == b->light &&
           a->offset == b->offset && a->cycle == b->cycle && a->interior == b->interior;
}

struct fractal_look fractal_style_look(const struct fractal_style *style)
{
    return (struct fractal_look){
        .light = style->light,
        .offset = style->offset,
        .cycle = style->cycle,
        .cyclic = style->palette.cyclic,
        .interior = style->interior,
    };
}
