/* Coordinates and lengths that have more digits, or are smaller, than a double can hold. */
#pragma once

#include <mpfr.h>

#include "common/params/types.h"

#define SPAN_MIN "1e-10000"

struct center {
    struct point rounded;
    char *text; /* with every digit; NULL if `rounded` is exact */
};

struct corners {
    struct point low, high; /* to the nearest double */
    struct center center;
    struct length width, height;
    char *text;
};

extern const struct param_type length_type;  /* from SPAN_MIN to `high` */
extern const struct param_type center_type;  /* "RE,IM" or "RE+IMi", within `high` */
extern const struct param_type corners_type; /* "RE0,IM0,RE1,IM1", likewise */

/* The exponent is 0 unless the value is too small for a double. */
struct length length_of(mpfr_t value);
struct length length_doubled(struct length length, int times);
double length_log2(struct length length);
json_t *length_describe(struct length length);

/* Sets `re` and `im` to the centre, at their own precision. */
void center_parts(const struct center *center, mpfr_t re, mpfr_t im);
json_t *center_describe(const struct center *center);
