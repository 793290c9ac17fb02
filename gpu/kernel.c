/* Hands a kernel to a queue's back end. */
#include "gpu/ops.h"

void kernel_draw(enum kernel kernel, const void *pass, const struct frame *frame)
{
    const struct picture *picture = &frame->picture;
    struct queue *queue = frame->queue;
    if (picture->width == 0)
        return;
    queue->ops->run(&(struct kernel_call){ kernel, queue, pass, picture->width, picture->height,
                                           frame_begin(frame) });
    frame_end(frame);
}

void kernel_run(enum kernel kernel, struct queue *queue, const void *pass, int width, int height)
{
    if (width > 0 && height > 0)
        queue->ops->run(&(struct kernel_call){ kernel, queue, pass, width, height, NULL });
}
