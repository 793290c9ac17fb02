#include "daemon/film/shrinker.h"

#include "gpu/slice.h"

enum { FIRST_BAND_ROWS = 16 };

struct shrink_source shrink_source_for(const struct texture *picture, struct size size,
                                       struct matrix transform, struct size frame)
{
    double scale = (double)size.height / frame.height;
    return (struct shrink_source){
        .pixels = texture_address(picture),
        .width = size.width,
        .height = size.height,
        .xx = (float)(scale * transform.xx),
        .xy = (float)(-scale * transform.xy),
        .yx = (float)(-scale * transform.yx),
        .yy = (float)(scale * transform.yy),
        .reach_x = (float)MAX(scale * hypot(transform.xx, transform.xy), 1),
        .reach_y = (float)MAX(scale * hypot(transform.yx, transform.yy), 1),
    };
}

void shrinker_start(struct shrinker *shrinker, const struct shrink_pass *sources,
                    struct texture *frame, struct size size)
{
    struct shrink_pass *pass = &shrinker->pass;
    *pass = *sources;
    pass->pixels = (uint32_t *)texture_address(frame);
    pass->width = size.width;
    pass->height = size.height;
    pass->top = 0;
}

bool shrinker_advance(struct shrinker *shrinker, struct queue *queue)
{
    struct shrink_pass *pass = &shrinker->pass;
    if (shrinker->band_rows == 0)
        shrinker->band_rows = FIRST_BAND_ROWS;
    int wanted = (int)MIN(shrinker->band_rows, pass->height);
    int rows = MIN(wanted, pass->height - pass->top);
    int64_t start_ns = monotonic_ns();
    KERNEL_RUN(shrink, queue, pass, pass->width, rows);
    queue_wait(queue);
    if (rows == wanted)
        shrinker->band_rows = slice_resize(rows, seconds_since(start_ns), 1);
    pass->top += rows;
    if (pass->top == pass->height)
        pass->pixels = NULL;
    return !shrinker_is_busy(shrinker);
}
