#include "daemon/life/dimmer.h"

#include "gpu/kernels/layers.h"
#include "gpu/kernels/srgb.h"

/* A flash is a change of 0.1 in luminance, or of 1/16 in red less green and blue. These leave room
 * for rounding to bytes. */
#define LUMINANCE_RANGE 0.09F
#define REDNESS_RANGE 0.052F

#define DIM_SECONDS 0.15
#define HOLD_SECONDS 0.5
#define BRIGHTEN_SECONDS 0.6

void dimmer_step(struct dimmer *dimmer, enum flash_risk risk, double elapsed)
{
    dimmer->hold_seconds =
        risk == RISK_NONE ? MAX(dimmer->hold_seconds - elapsed, 0) : HOLD_SECONDS;
    double change = dimmer->hold_seconds > 0 ? elapsed / DIM_SECONDS : -elapsed / BRIGHTEN_SECONDS;
    /* A pixel can turn in every frame, so the limit is in frames and not in seconds. */
    if (risk == RISK_NOW)
        change = MAX(change, 0.5);
    dimmer->amount = CLAMP(dimmer->amount + change, 0, 1);
}

struct light {
    float channels[3]; /* blue, green and red, in linear light */
    float luminance, redness;
};

static struct light measure(uint32_t colour)
{
    struct light light;
    for (int channel = 0; channel < 3; channel++)
        light.channels[channel] = light_of((float)(colour >> 8 * channel & 255) / 255);
    float blue = light.channels[0], green = light.channels[1], red = light.channels[2];
    light.luminance = 0.2126F * red + 0.7152F * green + 0.0722F * blue;
    light.redness = red - green - blue;
    return light;
}

/* The share of a difference that is kept: nearly all of a small one, and never more than `limit`.
 */
static float kept_share(float difference, float limit)
{
    float ratio = fabsf(difference) / limit;
    return ratio > 1e-3F ? tanhf(ratio) / ratio : 1;
}

/* Moves a colour towards the background. Brighter colours may use the share `brighter` of the range
 * of luminance, and darker ones the rest. */
static uint32_t dim_colour(uint32_t colour, const struct light *background, float brighter)
{
    struct light light = measure(colour);
    float rise = light.luminance - background->luminance;
    float red_share = background->redness > 0
                          ? kept_share(light.redness - background->redness, REDNESS_RANGE / 2)
                          : kept_share(MAX(light.redness, 0), REDNESS_RANGE);
    float share =
        MIN(kept_share(rise, LUMINANCE_RANGE * (rise > 0 ? brighter : 1 - brighter)), red_share);
    uint32_t dim = OPAQUE_BLACK;
    for (int channel = 0; channel < 3; channel++) {
        float from = background->channels[channel];
        float level = level_of(from + share * (light.channels[channel] - from));
        dim |= (uint32_t)lroundf(255 * level) << 8 * channel;
    }
    return dim;
}

void dimmed_palette_init(struct dimmed_palette *dimmed, const uint32_t colours[COLORMAP_SIZE])
{
    struct light background = measure(colours[0]);
    float above = 1e-4F, below = 1e-4F;
    for (int i = 0; i < COLORMAP_SIZE; i++) {
        dimmed->full[i] = colours[i];
        float rise = measure(dimmed->full[i]).luminance - background.luminance;
        above = MAX(above, rise);
        below = MAX(below, -rise);
    }
    for (int i = 0; i < COLORMAP_SIZE; i++)
        dimmed->dim[i] = dim_colour(dimmed->full[i], &background, above / (above + below));
    dimmed->loaded_weight = 0;
}

/* Such a cell wanders between these places, but crosses only about two thirds of that range more
 * than three times a second. */
bool dimmed_palette_is_steep(const struct dimmed_palette *dimmed)
{
    float darkest = 1, brightest = 0, palest = 1, reddest = 0;
    for (int i = COLORMAP_SIZE * 3 / 10; i < COLORMAP_SIZE / 2; i++) {
        struct light light = measure(dimmed->full[i]);
        darkest = MIN(darkest, light.luminance);
        brightest = MAX(brightest, light.luminance);
        palest = MIN(palest, MAX(light.redness, 0));
        reddest = MAX(reddest, light.redness);
    }
    return brightest - darkest > 1.5F * 0.1F || reddest - palest > 1.5F / 16;
}

void dimmed_palette_load(struct queue *queue, struct dimmed_palette *dimmed,
                         const struct dimmer *dimmer, struct colormap *colormap)
{
    uint32_t weight = (uint32_t)lround(eased(dimmer->amount) * WEIGHT_ONE);
    if (weight == dimmed->loaded_weight)
        return;
    uint32_t colours[COLORMAP_SIZE];
    for (int i = 0; i < COLORMAP_SIZE; i++)
        colours[i] = blend(dimmed->full[i], dimmed->dim[i], weight);
    colormap_fill(queue, colormap, colours);
    dimmed->loaded_weight = weight;
}
