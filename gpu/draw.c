/* The pictures that are drawn in one pass, with no state of their own. */
#include "gpu/escape/pass.h"
#include "gpu/kernels/julia.h"
#include "gpu/kernels/poster.h"
#include "gpu/kernels/ripple.h"

void ripple_draw(const struct ripple *ripple, const struct colormap *colormap,
                 const struct frame *frame)
{
    struct ripple_pass pass = {
        .colormap = colormap_address(colormap),
        .per_pixel = (float)(1 / (10 * ripple->scale)),
        .falloff = ripple->keeps_colours ? 0.01F : 1,
        .focus_max = ripple->keeps_colours ? 0.1F : 1,
        /* The phase is reduced in double precision: a float would stutter within days. */
        .phase_turns = (float)(fmod(ripple->step / RIPPLE_STEPS_A_RADIAN, 2 * M_PI) / (2 * M_PI)),
        .colormap_gain = (float)(COLORMAP_SIZE - 1) / 2 / (float)ripple->source_count,
        .source_count = ripple->source_count,
        .lighting = ripple->lighting ? *ripple->lighting : (struct lighting){ 0 },
        .steepness = 0.5F / sqrtf((float)ripple->source_count),
        .touched = ripple->touched ? *ripple->touched : (struct surface_rows){ 0 },
    };
    for (int i = 0; i < ripple->source_count; i++) {
        pass.source_x[i] = (float)(ripple->sources[i][0] * frame->picture.width);
        pass.source_y[i] = (float)(ripple->sources[i][1] * frame->picture.height);
    }
    KERNEL_DRAW(ripple, &pass, frame);
}

void julia_draw(struct point c, double span, const struct fractal_look *look,
                const struct colormap *colormap, const struct frame *frame)
{
    const struct picture *picture = &frame->picture;
    double pitch = span / MIN(picture->width, picture->height);
    struct julia_pass pass = {
        .c_re = (float)c.re,
        .c_im = (float)c.im,
        .pitch = (float)pitch,
        .shading = shading_for(look, colormap, picture->height, log2(pitch)),
        .width = picture->width,
        .height = picture->height,
    };
    KERNEL_DRAW(julia, &pass, frame);
}

void poster_draw(const struct poster *poster, const struct buffer *atlas,
                 const struct colormap *colormap, const struct frame *frame)
{
    struct poster_pass pass = {
        .poster = *poster,
        .atlas = atlas ? buffer_address(atlas) : NULL,
        .colormap = colormap_address(colormap),
    };
    KERNEL_DRAW(poster, &pass, frame);
}
