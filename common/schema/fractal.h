/* The fields of the method Fractal. fields.h explains these macros. */
#pragma once

#include "common/params/types.h"
#include "common/schema/formulas.h"

enum {
    FRACTAL_FIELD_SIDE_MAX = 32768,
    FRACTAL_FIELD_SAMPLES_MAX = 16,
    FRACTAL_FIELD_STRETCH_MAX = 24,
};

/* clang-format off */

/* The fractal scene has these too. `prefix` leads to the members within `owner`. */
#define FRACTAL_STYLE_FIELDS(owner, prefix)                                                      \
    { PARAM_AS("light", owner, prefix light, real), "1", "the strength of the relief", 0, 1 },   \
    { PARAM_AS("interior", owner, prefix interior, colour), "#000000",                           \
      "the colour of the set itself, and of its filaments" },                                    \
    { PARAM_AS("offset", owner, prefix offset, real), "0",                                       \
      "how far the colours are moved along the palette", -2, 2 },                                \
    { PARAM_AS("cycle", owner, prefix cycle, real), "1",                                         \
      "a factor on the length of one run through the palette", 0.01, 100 }

/* What to draw. A location file may hold these too. */
#define FRACTAL_VIEW_FIELDS(owner)                                                               \
    { PARAM(owner, kind, choice), "mandelbrot", "the formula", CHOICES(FRACTAL_KINDS),           \
      .placeholder = "KIND" },                                                                   \
    { PARAM(owner, center, center), NULL, "the middle of the view", -1e6, 1e6,                   \
      .default_help = "the middle of the set" },                                                 \
    { PARAM(owner, span, length), NULL, "the view's height", 0, 1e6,                             \
      .default_help = "the whole set", .placeholder = "HEIGHT" },                                \
    { PARAM(owner, corners, corners), NULL,                                                      \
      "the view's lower-left and upper-right corners, in place of center and span", -1e6, 1e6 }, \
    { PARAM(owner, rotate, real), "0", "the angle by which the set is turned anticlockwise",     \
      -1e6, 1e6, .placeholder = "DEGREES" },                                                     \
    { PARAM(owner, stretch, real), "0",                                                          \
      "the view takes in 2^N times more along stretch_angle, and as much less across it",        \
      -FRACTAL_FIELD_STRETCH_MAX, FRACTAL_FIELD_STRETCH_MAX, .placeholder = "N" },               \
    { PARAM(owner, stretch_angle, real), "0", "the direction of the stretch, clockwise",         \
      -1e6, 1e6, .placeholder = "DEGREES" },                                                     \
    { PARAM(owner, flip, switch), "false", "whether the set is mirrored top to bottom",          \
      .flag = PARAM_FLAG_OPTIONAL },                                                             \
    { PARAM_UNREAD("location", file),                                                            \
      .help = "a .kfr, .toml, .par or .xpf file, or a PNG of Shimmer's, with the view" },        \
    { PARAM(owner, points, points), NULL,                                                        \
      "a file with RE,IM on each line, to compute in place of a grid", -1e6, 1e6 },              \
    { PARAM(owner, size, size), "1920x1080", "the picture's size in pixels",                     \
      1, FRACTAL_FIELD_SIDE_MAX, .default_help = "the stream's or terminal's, else 1920x1080" }, \
    { PARAM(owner, iterations, whole), NULL, "the iteration limit", 1, 4e9,                      \
      .default_help = "as suits the view" },                                                     \
    { PARAM(owner, power, real), NULL, "the exponent of multibrot, multicorn or julia", -63, 63, \
      .default_help = "3, or 2 for julia", .placeholder = "D" },                                 \
    { PARAM(owner, c, center),  "-0.8,0.156", "a Julia set's constant", -1e6, 1e6 },             \
    { PARAM(owner, c_scale, complex), "1,1",                                                     \
      "factors for the real and imaginary parts of the added point", -1e6, 1e6,                  \
      .placeholder = "A,B" },                                                                    \
    { PARAM(owner, radius, real), "2", "the escape radius", 1e-6, 1e100, .placeholder = "R" },   \
    { PARAM(owner, values, choice), NULL, "what each pixel measures",                            \
      CHOICES("counts", "log", "smooth", "distance"),                                            \
      .default_help = "smooth for a picture, counts for numbers" },                              \
    { PARAM(owner, palette, palette), "gold", "a palette's name or file, or a list of colours" }, \
    FRACTAL_STYLE_FIELDS(owner, ),                                                               \
    { PARAM(owner, colouring, choice), "distance",                                               \
      "by distance from the set and by count, or as version 0.2.0 did",                          \
      CHOICES("distance", "classic") },                                                          \
    { PARAM(owner, samples, whole), NULL, "the samples along each side of a pixel",              \
      1, FRACTAL_FIELD_SAMPLES_MAX, .default_help = "3 for a picture of a wide view, else 1" },  \
    { PARAM(owner, precision, choice), "auto", "the precision of the arithmetic",                \
      CHOICES("auto", "single", "double", "deep", "deep-single") }

#define FRACTAL_JOB_FIELDS(owner)                                                                \
    { PARAM(owner, output, choice), NULL, "the form of the result",                              \
      CHOICES("picture", "numbers", "location"),                                                 \
      .default_help = "a picture, or numbers for points", .flag = PARAM_FLAG_NONE }

/* clang-format on */
