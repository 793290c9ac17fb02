#include "daemon/render/resample.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef float levels4 __attribute__((vector_size(16)));
typedef int32_t wholes4 __attribute__((vector_size(16)));

/* For each place along one axis, the weights of `taps` pixels of the source. */
struct filter {
    int taps;
    int *firsts;
    float *weights;
};

static double cubic(double distance, bool blurs)
{
    double near = MAX(1 - fabs(distance), 0), far = MAX(2 - fabs(distance), 0);
    if (blurs)
        return (far * far * far - 4 * near * near * near) / 6;
    return near > 0 ? near * (0.5 + near * (2 - 1.5 * near)) : 0.5 * far * far * (far - 1);
}

static bool filter_init(struct filter *filter, int length, double used, int places, bool blurs)
{
    double step = used / places, spread = MAX(step, 1);
    int taps = filter->taps = MIN((int)ceil(4 * spread), length);
    filter->firsts = calloc((size_t)places, sizeof(int));
    filter->weights = calloc((size_t)places * (size_t)taps, sizeof(float));
    if (!filter->firsts || !filter->weights)
        return false;
    for (int place = 0; place < places; place++) {
        double middle = (length - used) / 2 + (place + 0.5) * step - 0.5, sum = 0;
        int first = filter->firsts[place] =
            CLAMP((int)floor(middle - 2 * spread) + 1, 0, length - taps);
        float *weights = filter->weights + (size_t)place * (size_t)taps;
        for (int i = 0; i < taps; i++)
            sum += weights[i] = (float)cubic((first + i - middle) / spread, blurs);
        for (int i = 0; i < taps; i++)
            weights[i] /= (float)sum;
    }
    return true;
}

static void filter_finish(struct filter *filter)
{
    free(filter->firsts);
    free(filter->weights);
}

/* Sums rows of the source for row `y` of the result. `sums` has a level for each of their bytes. */
static void blend_rows(const struct picture *source, const struct filter *down, int y, float gain,
                       float *restrict sums)
{
    size_t bytes = picture_bytes(source->width, 1);
    memset(sums, 0, bytes * sizeof *sums);
    for (int i = 0; i < down->taps; i++) {
        const uint8_t *row =
            (const uint8_t *)source->pixels + (size_t)(down->firsts[y] + i) * bytes;
        float weight = gain * down->weights[(size_t)y * (size_t)down->taps + (size_t)i];
        for (size_t k = 0; k < bytes; k++)
            sums[k] += weight * (float)row[k];
    }
}

/* Rounds by Bayer's ordered dither, so that a dark blur shows no bands. */
static uint32_t pixel_of(levels4 levels, int x, int y)
{
    float threshold = (float)(((x ^ y) & 1) << 1 | (y & 1)) / 4 + 0.125F;
    wholes4 whole = __builtin_convertvector(levels + threshold, wholes4);
    whole = ((whole & (whole > 0)) | (whole > 255)) & 255;
    return OPAQUE_BLACK | (uint32_t)(whole[2] << 16 | whole[1] << 8 | whole[0]);
}

static void write_row(const levels4 *sums, const struct filter *across, int y, struct pixel_view to)
{
    const float *weight = across->weights;
    for (int x = 0; x < to.size.width; x++) {
        levels4 levels = { 0 };
        for (int i = 0; i < across->taps; i++)
            levels += *weight++ * sums[across->firsts[x] + i];
        to.first[y * to.to_next_row + x * to.to_next_column] = pixel_of(levels, x, y);
    }
}

int resample(const struct picture *source, struct resampling how, struct pixel_view to)
{
    struct filter across = { 0 }, down = { 0 };
    levels4 *sums = malloc((size_t)source->width * sizeof *sums);
    bool ready = sums && filter_init(&across, source->width, how.width, to.size.width, how.blurs) &&
                 filter_init(&down, source->height, how.height, to.size.height, how.blurs);
    for (int y = 0; ready && y < to.size.height; y++) {
        blend_rows(source, &down, y, how.gain, (float *)sums);
        write_row(sums, &across, y, to);
    }
    filter_finish(&across);
    filter_finish(&down);
    free(sums);
    return ready ? 0 : -ENOMEM;
}
