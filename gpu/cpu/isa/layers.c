/* Scaling and blending on the CPU, a row at a time. */
#include "gpu/kernels/layers.h"
#include "gpu/cpu/isa/isa.h"

static void blend_rows(uint32_t *to, const uint32_t *a, const uint32_t *b, int count,
                       uint32_t weight)
{
#pragma omp simd
    for (int x = 0; x < count; x++)
        to[x] = blend(a[x], b[x], weight);
}

/* Fills the row from pixel `first` up to `end`. */
static void scale_row(const struct layer_source *source, int y, uint32_t *restrict row, int first,
                      int end)
{
    struct layer_axis axis = source->x;
    struct tap down = tap_at(source->y, y);
    int left = tap_at(axis, first).near, right = tap_at(axis, end - 1).far + 1;
    const uint32_t *upper = layer_row(source, down.near), *lower = layer_row(source, down.far);
    if (axis.step == 1 && axis.origin == 0 && end <= axis.length) {
        blend_rows(row + first, upper + first, lower + first, end - first, down.weight);
        return;
    }
    uint32_t between[TEXTURE_SIDE_MAX];
    blend_rows(between + left, upper + left, lower + left, right - left, down.weight);
    for (int x = first; x < end; x++) {
        struct tap across = tap_at(axis, x);
        row[x] = blend(between[across.near], between[across.far], across.weight);
    }
}

static void paint_rows(const struct kernel_call *call, int top, int rows)
{
    const struct layers_pass pass = *(const struct layers_pass *)call->pass;
    int width = call->width;
    uint32_t below[TEXTURE_SIDE_MAX], above[TEXTURE_SIDE_MAX];
    for (int y = top; y < top + rows; y++) {
        uint32_t *row = frame_row(call, y);
        scale_row(&pass.sources[0], y, pass.count > 1 ? below : row, 0, width);
        for (int i = 1; i < pass.count; i++) {
            scale_row(&pass.sources[i], y, above, 0, width);
            blend_rows(i + 1 < pass.count ? below : row, below, above, width,
                       pass.sources[i].weight);
        }
    }
}

void TUNED_KERNEL(layers)(const struct kernel_call *call)
{
    parallel_for(call, call->height, PAINT_GRAIN_PIXELS / call->width, paint_rows);
}

/* Reprojection */

struct run {
    int first, end;
};

/* The pixels of a row in which a source hides all below it. */
static struct run opaque_run(const struct reproject_source *source, int y)
{
    enum { FULL = WEIGHT_ONE << 8 };
    struct extent x = source->x;
    if (source->layer.weight < WEIGHT_ONE || extent_weight(source->y, y) < WEIGHT_ONE)
        return (struct run){ 0, 0 };
    return (struct run){ x.first + DIVIDE_UP(FULL, x.first_slope) - 1,
                         x.end - DIVIDE_UP(FULL, x.end_slope) + 1 };
}

/* The union of two runs if they touch, and otherwise the longer. */
static struct run joined(struct run a, struct run b)
{
    if (a.first < a.end && b.first < b.end && a.first <= b.end && b.first <= a.end)
        return (struct run){ MIN(a.first, b.first), MAX(a.end, b.end) };
    return a.end - a.first >= b.end - b.first ? a : b;
}

static void blend_run(const struct reproject_source *from, int y, uint32_t *restrict row, int first,
                      int end)
{
    const struct reproject_source source = *from;
    first = MAX(first, source.x.first);
    end = MIN(end, source.x.end);
    if (first >= end || y < source.y.first || y >= source.y.end)
        return;
    uint32_t above[TEXTURE_SIDE_MAX];
    scale_row(&source.layer, y, above, first, end);
#pragma omp simd
    for (int x = first; x < end; x++)
        row[x] = blend(row[x], above[x], reproject_weight(&source, x, y));
}

/* Each source is drawn only on either side of what the ones above it hide. */
static void reproject_rows(const struct kernel_call *call, int top, int rows)
{
    const struct reproject_pass pass = *(const struct reproject_pass *)call->pass;
    int width = call->width;
    uint32_t blended[TEXTURE_SIDE_MAX];
    memset(blended, 0, (size_t)width * sizeof *blended);
    for (int y = top; y < top + rows; y++) {
        struct run hidden[CROPPED_LAYERS_MAX] = { { 0, 0 } };
        for (int i = pass.count - 1; i > 0; i--)
            hidden[i - 1] = joined(hidden[i], opaque_run(&pass.sources[i], y));
        for (int i = 0; i < pass.count; i++) {
            blend_run(&pass.sources[i], y, blended, 0, hidden[i].first);
            blend_run(&pass.sources[i], y, blended, hidden[i].end, width);
        }
        uint32_t *row = frame_row(call, y);
#pragma omp simd
        for (int x = 0; x < width; x++)
            row[x] = dimmed(blended[x], pass.dimming);
    }
}

void TUNED_KERNEL(reproject)(const struct kernel_call *call)
{
    parallel_for(call, call->height, PAINT_GRAIN_PIXELS / call->width, reproject_rows);
}
