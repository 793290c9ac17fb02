/* Makes the haze of a Life view, and paints the cells over it. */
#include "gpu/kernels/glow.h"

#include "gpu/kernels/hexagons.h"
#include "gpu/life/board.h"

enum {
    NODES_ACROSS = 90, /* the frame's shorter side */
    NODES_ALONG_MAX = 512,
    SAMPLES_MAX = 3,
    SHAPED_FROM_PIXELS = 4, /* smaller cells have no room to be round */
};

enum { PLANE_SAMPLES, PLANE_BLURRED_ACROSS, PLANE_HAZE, PLANE_COUNT };

/* The haze is the sum of a tight halo and a wide one. */
static const struct {
    double deviation; /* in nodes */
    double share;
} halos[] = { { 0.9, 0.5 }, { 3.2, 0.6 } };

static float node_spacing(struct size frame)
{
    float usual = (float)MIN(frame.width, frame.height) / NODES_ACROSS;
    float least = MAX((float)MAX(frame.width, frame.height) / NODES_ALONG_MAX, 2.0F);
    return MAX(usual, least);
}

/* Without the margin. */
static struct size node_counts(struct size frame)
{
    float spacing = node_spacing(frame);
    return (struct size){ (int)((float)frame.width / spacing) + 2,
                          (int)((float)frame.height / spacing) + 2 };
}

static size_t plane_nodes(struct size nodes)
{
    return (size_t)(nodes.width + 2 * GLOW_BLUR_RADIUS) *
           (size_t)(nodes.height + 2 * GLOW_BLUR_RADIUS);
}

size_t life_glow_bytes(struct size frame)
{
    return PLANE_COUNT * plane_nodes(node_counts(frame)) * sizeof(float);
}

static void set_weights(struct glow_blur_pass *blur, double deviation, double total)
{
    double weights[GLOW_BLUR_TAPS], sum = 0;
    for (int tap = 0; tap < GLOW_BLUR_TAPS; tap++)
        sum += weights[tap] = exp(-0.5 * pow((tap - GLOW_BLUR_RADIUS) / deviation, 2));
    for (int tap = 0; tap < GLOW_BLUR_TAPS; tap++)
        blur->weights[tap] = (float)(weights[tap] * total / sum);
}

static void blur_samples(struct queue *queue, float *const planes[PLANE_COUNT], struct size nodes,
                         int stride)
{
    ptrdiff_t margin = (ptrdiff_t)GLOW_BLUR_RADIUS * stride;
    for (size_t i = 0; i < COUNT_OF(halos); i++) {
        struct glow_blur_pass across = { .from = planes[PLANE_SAMPLES] - margin,
                                         .to = planes[PLANE_BLURRED_ACROSS] - margin,
                                         .stride = stride,
                                         .step = 1 };
        set_weights(&across, halos[i].deviation, 1);
        KERNEL_RUN(glow_blur, queue, &across, nodes.width, nodes.height + 2 * GLOW_BLUR_RADIUS);
        struct glow_blur_pass down = { .from = planes[PLANE_BLURRED_ACROSS],
                                       .to = planes[PLANE_HAZE],
                                       .stride = stride,
                                       .step = stride,
                                       .kept = i > 0 ? 1.0F : 0 };
        set_weights(&down, halos[i].deviation, halos[i].share);
        KERNEL_RUN(glow_blur, queue, &down, nodes.width, nodes.height);
    }
}

void life_glow_draw(const struct life_glow *glow, const struct trail_zoom_pass *view,
                    const struct honeycomb *honeycomb, const struct frame *frame)
{
    struct size size = { frame->picture.width, frame->picture.height }, nodes = node_counts(size);
    float spacing = node_spacing(size), *planes[PLANE_COUNT];
    int stride = nodes.width + 2 * GLOW_BLUR_RADIUS;
    for (size_t i = 0; i < PLANE_COUNT; i++)
        planes[i] = (float *)buffer_address(glow->buffer) + i * plane_nodes(nodes) +
                    (ptrdiff_t)GLOW_BLUR_RADIUS * (stride + 1);

    int samples = CLAMP((int)ceilf(spacing / view->pitch), 2, SAMPLES_MAX);
    /* A block of cells is seldom dark, so it needs less haze than a single cell. */
    double strength = glow->strength * (view->trail.layout.span == SPAN_ONE ? 1 : 0.85);
    struct glow_sample_pass sample = {
        .view = *view,
        .grid = { planes[PLANE_SAMPLES], stride, spacing },
        .samples = samples,
        .gain = (float)(strength * GLOW_HAZE_ENTRIES / LEVEL_ONE / (samples * samples)),
    };
    int rows = nodes.height + 2 * GLOW_BLUR_RADIUS;
    if (honeycomb)
        KERNEL_RUN(hexagon_sample, frame->queue,
                   &((struct hexagon_sample_pass){ sample, *honeycomb }), stride, rows);
    else
        KERNEL_RUN(glow_sample, frame->queue, &sample, stride, rows);
    blur_samples(frame->queue, planes, nodes, stride);

    struct glow_pass paint = {
        .view = *view,
        .haze = { planes[PLANE_HAZE], stride, spacing },
        .nodes_per_pixel = 1 / spacing,
        .sharpness = view->pitch >= SHAPED_FROM_PIXELS ? view->pitch : 0,
    };
    if (honeycomb)
        KERNEL_DRAW(hexagons, &((struct hexagons_pass){ paint, *honeycomb, 0 }), frame);
    else
        KERNEL_DRAW(glow, &paint, frame);
}
