/* How finely a key frame is rendered. It is enlarged to twice its size while it is in view, so it
 * is fully sharp if it has twice the frame's pixels each way. */
#pragma once

#include "common/picture.h"

/* A key frame fades in from one step of the zoom to the next, and is covered by the step after. */
enum { KEYS_PER_DOUBLING = 2 };

#define KEY_SCALE_MIN 0.5
#define KEY_SCALE_SHARP 2.0

struct keyframe_quality {
    double scale; /* the key frame's pixels each way, for each of the frame's */
    int samples;  /* along each side of a pixel */
};

/* KEY_SCALE_SHARP, or less for a frame that is larger than 4K. */
double keyframe_scale_max(struct size frame);

struct size keyframe_size(struct size frame, double scale);

/* `load` is the time that a picture of the frame's size takes, divided by the time from one key
 * frame to the next. */
struct keyframe_quality keyframe_quality_for(double load, double scale_max);

/* How many samples a key frame has for each of the frame's pixels. */
double keyframe_quality_cost(struct keyframe_quality quality);
