#include "daemon/fractal/zoom/keyframe_quality.h"

#include <math.h>

enum {
    KEY_PIXELS_MAX = 1 << 25,
    SCALE_STEPS = 16, /* in a scale of 1; with so few sizes, textures are seldom replaced */
};

/* The share of the time that rendering may take. Full sharpness is worth nearly all of it. Neither
 * supersampling nor a picture that will be soft in any case is. */
#define SUPERSAMPLED_SHARE 0.2
#define SHARP_SHARE 0.9
#define SOFT_SHARE 0.4

double keyframe_scale_max(struct size frame)
{
    double fitting = sqrt(KEY_PIXELS_MAX / ((double)frame.width * frame.height));
    return CLAMP(fitting, 1, KEY_SCALE_SHARP);
}

struct size keyframe_size(struct size frame, double scale)
{
    return (struct size){ (int)ceil(frame.width * scale), (int)ceil(frame.height * scale) };
}

double keyframe_quality_cost(struct keyframe_quality quality)
{
    return pow(quality.scale * quality.samples, 2);
}

struct keyframe_quality keyframe_quality_for(double load, double scale_max)
{
    struct keyframe_quality supersampled = { scale_max, 2 }, sharp = { scale_max, 1 };
    if (load * keyframe_quality_cost(supersampled) <= SUPERSAMPLED_SHARE)
        return supersampled;
    if (load * keyframe_quality_cost(sharp) <= SHARP_SHARE)
        return sharp;
    double scale = floor(SCALE_STEPS * sqrt(SOFT_SHARE / load)) / SCALE_STEPS;
    return (struct keyframe_quality){ MAX(scale, KEY_SCALE_MIN), 1 };
}
