/* Conversions between sRGB's levels, from 0 to 1, and linear light. */
#pragma once

#include "gpu/kernels/portable.h"

PORTABLE float light_of(float level)
{
    return level <= 0.04045F ? level / 12.92F : powf((level + 0.055F) / 1.055F, 2.4F);
}

PORTABLE float level_of(float light)
{
    return light <= 0.0031308F ? light * 12.92F : 1.055F * powf(light, 1 / 2.4F) - 0.055F;
}
