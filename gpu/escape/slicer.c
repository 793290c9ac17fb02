#include "gpu/escape/slicer.h"

#include "gpu/slice.h"

enum {
    TILE_STEPS = 2 * ESCAPE_BLOCK, /* a whole tile is expected to take this many in a slice */
    PLAIN_STEP_UNIT = 4,           /* for the formulas that are not iterated in blocks */
};

enum formula { FORMULA_SQUARE, FORMULA_TUNED, FORMULA_WHOLE, FORMULA_FRACTIONAL, FORMULA_DEEP };

/* One kind for each formula in each precision, with and without a Jacobian. */
_Static_assert(ESCAPE_KINDS == 4 * (FORMULA_DEEP + 1), "a queue has room for every kind");

static enum formula formula_of(const struct escape_pass *pass)
{
    if (precision_is_deep(pass->fractal.precision))
        return FORMULA_DEEP;
    if (!escape_is_tuned(pass->map) || !pass->never_returns)
        return pass->map.whole ? FORMULA_WHOLE : FORMULA_FRACTIONAL;
    return pass->map.exponent == 2 ? FORMULA_SQUARE : FORMULA_TUNED;
}

/* How many iterations might fit in a slice, before any pass has been timed. */
static double guess_iterations(const struct backend *backend, const struct escape_pass *pass)
{
    static const double costs[] = {
        [FORMULA_SQUARE] = 1,      [FORMULA_TUNED] = 2, [FORMULA_WHOLE] = 16,
        [FORMULA_FRACTIONAL] = 80, [FORMULA_DEEP] = 16,
    };
    double gain = precision_is_single(pass->fractal.precision) ? backend->single_gain : 1;
    return backend->escape_rate * gain * SLICE_SECONDS / costs[formula_of(pass)] /
           (1 + pass->map.columns);
}

size_t slicer_tile_samples(const struct backend *backend, const struct escape_pass *pass)
{
    return MIN((size_t)(guess_iterations(backend, pass) / TILE_STEPS), backend->escape_tile);
}

struct slicer slicer_for(struct queue *queue, const struct escape_pass *pass)
{
    enum formula formula = formula_of(pass);
    bool single = precision_is_single(pass->fractal.precision);
    double *iterations =
        &queue->escape_slice_iterations[2 * (2 * formula + single) + (pass->map.columns > 0)];
    if (*iterations == 0)
        *iterations = guess_iterations(queue->backend, pass);
    return (struct slicer){
        .iterations = iterations,
        .parallelism = queue->backend->escape_parallelism,
        .step_unit = formula <= FORMULA_TUNED ? ESCAPE_BLOCK : PLAIN_STEP_UNIT,
    };
}

/* Fewer orbits than keep the back end busy are taken to last just as long. */
static double charged_orbits(const struct slicer *slicer, const struct escape_pass *pass)
{
    return (double)MAX(pass->count, slicer->parallelism);
}

uint32_t slicer_steps(const struct slicer *slicer, const struct escape_pass *pass)
{
    double wanted = *slicer->iterations / charged_orbits(slicer, pass);
    if (pass->from > 0)
        wanted = MAX(wanted, slicer->next_steps);
    uint32_t steps = (uint32_t)MIN(wanted, INT32_MAX);
    steps = MAX(steps - steps % slicer->step_unit, slicer->step_unit);
    return formula_of(pass) == FORMULA_DEEP ? steps
                                            : MIN(steps, pass->fractal.iterations - pass->from);
}

/* A pass's survivors can go by its time alone, since they took all its steps. That serves where the
 * queue's rate is too low: for a tile's last few orbits, and for a deep view's cheaper steps. The
 * last few aim at half a slice, since a GPU cannot let a frame in until some of them have ended. */
static double steps_for_survivors(const struct slicer *slicer, double steps, uint32_t survivors,
                                  struct pass_time time)
{
    double share = survivors < slicer->parallelism ? 0.5 : 1;
    return CLAMP(steps, slice_resize(steps, time.most_seconds / share, 0),
                 slice_resize(steps, time.least_seconds / share, 0));
}

void slicer_record(struct slicer *slicer, const struct escape_pass *pass, uint32_t survivors,
                   struct pass_time time)
{
    double steps = pass->until - pass->from, *iterations = slicer->iterations;
    slicer->next_steps = steps_for_survivors(slicer, steps, survivors, time);

    /* A deep orbit's later steps are far cheaper than those with which the next tile will start. */
    if (pass->from == 0 || formula_of(pass) != FORMULA_DEEP)
        *iterations = MAX(*iterations, survivors * slice_resize(steps, time.most_seconds, 0));

    if (time.least_seconds > SLICE_SECONDS) {
        double charged = charged_orbits(slicer, pass) * steps;
        *iterations = MIN(*iterations, slice_resize(charged, time.least_seconds, *iterations / 2));
    }
}
