/* The values of a request for a fractal, once they have been read. fractal_request.h reads them. */
#pragma once

#include "common/bytes.h"
#include "daemon/fractal/exact.h"
#include "daemon/fractal/formula.h"
#include "daemon/fractal/style.h"

enum values { VALUES_COUNTS, VALUES_LOG, VALUES_SMOOTH, VALUES_DISTANCE };
enum asked_colouring { ASKED_DISTANCE, ASKED_CLASSIC };

struct fractal_request {
    json_t *given; /* the request's keys, merged over those of its location file */
    int kind;
    const struct formula *formula; /* of that kind */
    struct center center;
    struct length span;
    struct corners corners;
    double rotate, stretch, stretch_angle;
    bool flip;
    struct bytes points;
    struct size size;
    int64_t iterations; /* 0 if an iteration probe is to choose them */
    double power, radius;
    struct center c;
    struct point c_scale;
    int values, precision;
    struct palette palette;
    double light, offset, cycle;
    uint32_t interior;
    int colouring;
    int64_t samples;
};

/* Maps an offset in the picture, with y upwards, to an offset in the plane. It is the request's
 * flip, stretch and rotation, and its determinant is 1 or -1. */
struct matrix fractal_request_transform(const struct fractal_request *request);
