#include "daemon/fractal/iteration_probe.h"

#include <math.h>

enum {
    ITERATIONS_MIN = 1000,
    SHALLOW_ITERATIONS_MAX = 1 << 21,
    PERIODS_MAX =
        1 << 14,    /* a deep view may try this many times the length of its reference orbit */
    LOOK_AHEAD = 4, /* the probe runs this many times the iterations that it needs */
    /* How many samples may escape after the chosen limit, and so be drawn as inside the set. */
    LATE_ESCAPES_MAX = ITERATION_PROBE_SIDE * ITERATION_PROBE_SIDE / 1000,
};

#define PROBE_SPANS 1.8 /* the side of the square that is probed, which covers a wide screen */

double fractal_span_log2(const struct fractal *fractal)
{
    return log2(fractal->pitch.im * fractal->height) + fractal->pitch_exponent;
}

static bool is_wide(const struct fractal *fractal)
{
    return fractal->points || fractal_span_log2(fractal) > -0.01;
}

/* The most that a view should need for its depth alone. */
static double limit_for_depth(const struct fractal *fractal)
{
    double decades = MAX(-fractal_span_log2(fractal) * log10(2), 0);
    return MIN(LOOK_AHEAD * ITERATIONS_MIN * pow(1 + decades, 2), SHALLOW_ITERATIONS_MAX);
}

uint32_t iteration_probe_ceiling(const struct fractal *fractal)
{
    if (fractal->iterations)
        return fractal->iterations;
    if (is_wide(fractal))
        return ITERATIONS_MIN;
    return precision_is_deep(fractal->precision) ? ESCAPE_ITERATIONS_MAX
                                                 : (uint32_t)limit_for_depth(fractal);
}

void iteration_probe_init(struct iteration_probe *probe, struct queue *queue,
                          const struct fractal *fractal, struct reference_orbit *reference)
{
    *probe = (struct iteration_probe){
        .queue = queue,
        .reference = reference,
        .grid = *fractal,
        .ceiling = iteration_probe_ceiling(fractal),
        .auto_iterations = fractal->iterations == 0,
        .done = is_wide(fractal),
        .iterations = fractal->iterations ? fractal->iterations : ITERATIONS_MIN,
    };
    struct fractal *grid = &probe->grid;
    grid->pitch.re = grid->pitch.im =
        fractal->pitch.im * fractal->height * PROBE_SPANS / ITERATION_PROBE_SIDE;
    grid->width = grid->height = ITERATION_PROBE_SIDE;
    grid->samples = 1;
    grid->output = ESCAPE_UINT32;
    grid->marks_inside = true;
    grid->iterations = MIN(LOOK_AHEAD * ITERATIONS_MIN, probe->ceiling);
}

void iteration_probe_finish(struct iteration_probe *probe)
{
    escape_destroy(probe->escape);
    probe->escape = NULL;
}

/* How many counts are at least `low`, and under `high`. */
static int counts_within(const struct iteration_probe *probe, uint32_t low, uint32_t high)
{
    int found = 0;
    for (size_t i = 0; i < COUNT_OF(probe->counts); i++)
        found += probe->counts[i] >= low && probe->counts[i] < high;
    return found;
}

/* An orbit that still grows with the limit has no period yet. It is followed for a fixed length, as
 * long as its depth may need, and then the limit stops growing. */
static bool may_go_further(const struct iteration_probe *probe)
{
    uint32_t limit = probe->grid.iterations;
    if (!probe->reference || !probe->auto_iterations)
        return limit < probe->ceiling;
    double length = deep_orbit_length_for(probe->grid.critical_orbit, &probe->grid);
    double most =
        length > limit ? LOOK_AHEAD * limit_for_depth(&probe->grid) : PERIODS_MAX * length;
    return limit < MIN(MAX(most, limit_for_depth(&probe->grid)), probe->ceiling);
}

static bool is_conclusive(const struct iteration_probe *probe)
{
    uint32_t limit = probe->grid.iterations;
    int undecided = counts_within(probe, limit, ESCAPE_INSIDE);
    if (counts_within(probe, 0, limit) == 0)
        return undecided == 0;
    return !probe->auto_iterations || (probe->reference && undecided == 0) ||
           counts_within(probe, limit / LOOK_AHEAD, limit) <= LATE_ESCAPES_MAX;
}

static void evaluate_counts(struct iteration_probe *probe)
{
    uint32_t limit = probe->grid.iterations, lowest = limit;
    if (!is_conclusive(probe) && may_go_further(probe)) {
        probe->grid.iterations = (uint32_t)MIN((uint64_t)limit * LOOK_AHEAD, probe->ceiling);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(probe->counts); i++)
        lowest = MIN(lowest, probe->counts[i]);
    probe->lowest_count = lowest < limit ? lowest : 0;
    probe->done = true;

    /* The limit is a multiple of what the probe needed, since a finer grid has samples nearer to
     * the set. A deep view can afford more, because it recognises the inside. */
    uint32_t margin = probe->reference ? 8 : 2, most = probe->reference ? probe->ceiling : limit;
    while (probe->auto_iterations && probe->iterations < most &&
           counts_within(probe, probe->iterations / margin, limit) > LATE_ESCAPES_MAX)
        probe->iterations = (uint32_t)MIN(2 * (uint64_t)probe->iterations, most);
}

bool iteration_probe_advance(struct iteration_probe *probe)
{
    if (!probe->escape) {
        double progress =
            probe->reference ? reference_orbit_advance(probe->reference, &probe->grid) : 1;
        if (progress < 1)
            return progress >= 0;
        probe->escape = escape_create(probe->queue, &probe->grid, NULL, probe->counts);
        if (!probe->escape)
            return false;
    }
    if (escape_advance(probe->escape) == 1) {
        iteration_probe_finish(probe);
        evaluate_counts(probe);
    }
    return true;
}
