#include "gpu/stamp.h"

#include "gpu/kernels/stamp.h"
#include "gpu/ops.h"

static void blend_over(const uint32_t *pixels, struct rectangle place, double opacity,
                       const struct frame *frame)
{
    const struct picture *picture = &frame->picture;
    uint32_t weight = (uint32_t)lround(CLAMP(opacity, 0, 1) * STAMP_WEIGHT_ONE);
    if (weight == 0 || place.width == 0 || place.height == 0)
        return;
    struct stamp_pass pass = { frame_begin(frame), picture->width, place, pixels, weight };
    KERNEL_RUN(stamp, frame->queue, &pass, stamp_cells_across(place.width), place.height);

    /* A staged frame has been copied to the host already, so only these rows are copied again. */
    const struct target *target = frame->target;
    size_t offset = picture_bytes(picture->width, place.y);
    if (target_is_staged(target) && target->host)
        buffer_read(frame->queue, &target->staging, offset, (char *)picture->pixels + offset,
                    picture_bytes(picture->width, place.height));
}

void stamp_draw(const struct buffer *pixels, struct rectangle place, double opacity,
                const struct frame *frame)
{
    blend_over(buffer_address(pixels), place, opacity, frame);
}

void frame_dim(const struct frame *frame, double brightness)
{
    struct rectangle whole = { 0, 0, frame->picture.width, frame->picture.height };
    blend_over(NULL, whole, 1 - brightness, frame);
}
