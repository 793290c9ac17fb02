/* The middle of several measurements. */
#pragma once

#include <stdlib.h>

static inline int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Sorts them. */
static inline double median_of(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_doubles);
    return samples[count / 2];
}

#define MEDIAN(runs, expression)                     \
    ({                                               \
        double samples_[runs];                       \
        for (size_t run_ = 0; run_ < (runs); run_++) \
            samples_[run_] = (expression);           \
        median_of(samples_, runs);                   \
    })
