/* An escape-time fractal, as a picture or as numbers: an iteration probe if one is needed, then the
 * reference orbit of a deep view, then the pixels. */
#include <math.h>

#include "common/schema/fractal.h"
#include "daemon/fractal/fractal_request.h"
#include "daemon/fractal/iteration_probe.h"
#include "daemon/fractal/orbit_cache.h"
#include "daemon/fractal/precision.h"
#include "daemon/jobs/job.h"

/* In a view with a smaller span than this, every count is high, so colours by count start at the
 * lowest count and not at 0. */
#define SHIFTED_COLOURS_BELOW 1e-13

#define REFERENCE_ORBIT_SHARE 0.1 /* of a deep view's progress */

enum output { OUTPUT_PICTURE, OUTPUT_NUMBERS, OUTPUT_LOCATION };

struct fractal_work {
    int output;
    struct fractal_request request;
    struct fractal fractal;

    struct job_env env;
    bool failed;
    struct colormap *colormap;
    struct reference_orbit *reference;
    size_t orbit_bytes; /* that have been reserved for it */
    struct iteration_probe probe;
    struct escape *escape;
};

static const struct param params[] = { FRACTAL_JOB_FIELDS(struct fractal_work), { 0 } };

static void shape_result(struct fractal_work *work, struct fractal *fractal)
{
    static const char *const data_types[] = {
        [ESCAPE_UINT8] = "uint8", [ESCAPE_UINT16] = "uint16",  [ESCAPE_UINT32] = "uint32",
        [ESCAPE_LOG] = "float64", [ESCAPE_SMOOTH] = "float64", [ESCAPE_DISTANCE] = "float64",
        [ESCAPE_PIXELS] = "bgra",
    };
    if (work->output == OUTPUT_PICTURE)
        fractal->output = ESCAPE_PIXELS;
    else if (work->request.values == VALUES_DISTANCE)
        fractal->output = ESCAPE_DISTANCE;
    else if (work->request.values != VALUES_COUNTS)
        fractal->output = work->request.values == VALUES_LOG ? ESCAPE_LOG : ESCAPE_SMOOTH;
    else if (fractal->iterations <= UINT16_MAX)
        fractal->output = fractal->iterations <= UINT8_MAX ? ESCAPE_UINT8 : ESCAPE_UINT16;
    else
        fractal->output = ESCAPE_UINT32;
    *work->env.result = (struct result_buffer){
        .type = data_types[fractal->output],
        .width = fractal->width,
        .height = fractal->height,
        .stride_bytes = (size_t)fractal->width * escape_value_bytes(fractal->output),
    };
}

static int fractal_validate(void *context, const struct job_env *env, size_t *memory_bytes,
                            struct error *err)
{
    struct fractal_work *work = context;
    const json_t *given = env->given;
    int r = fractal_request_init(&work->request, given, err);
    if (r < 0)
        return r;
    if (work->request.points.size && !params_has(given, "output"))
        work->output = OUTPUT_NUMBERS;
    if (work->output == OUTPUT_LOCATION)
        fractal_request_convert_corners(&work->request);
    bool picture = work->output != OUTPUT_NUMBERS;
    if (env->screen.width && work->output != OUTPUT_PICTURE)
        return REFUSE(err, "show", "a stream shows a picture, not numbers; ask for each in turn");
    if (env->screen.width && !params_has(given, "size"))
        fractal_request_set_size(&work->request, env->screen);
    if (!picture && work->request.samples > 1 && params_has(given, "samples"))
        return REFUSE(err, "samples",
                      "they smooth a picture, and numbers are taken at pixels' centres");
    if (fractal_request_resolve(&work->request, picture, backend_prefers_single(env->backend),
                                &work->fractal, err) < 0)
        return -EINVAL;

    /* The iteration limit is not chosen yet, so memory is reserved for the highest it could be. */
    struct fractal largest = work->fractal;
    largest.iterations = iteration_probe_ceiling(&largest);
    work->env = *env;
    if (work->output != OUTPUT_LOCATION)
        shape_result(work, &largest);
    *memory_bytes = escape_memory_bytes(env->backend, &largest);
    return 0;
}

static bool shifts_colours(const struct fractal_work *work)
{
    return work->output == OUTPUT_PICTURE && work->fractal.colouring != COLOURING_DISTANCE &&
           length_log2(work->request.span) < log2(SHIFTED_COLOURS_BELOW);
}

static bool fractal_start(void *context, const struct job_env *env)
{
    struct fractal_work *work = context;
    struct fractal *fractal = &work->fractal;
    work->env = *env;
    if (work->output == OUTPUT_PICTURE) {
        work->colormap = colormap_create(work->env.queue);
        if (!work->colormap)
            return false;
        palette_load(env->queue, &work->request.palette, work->colormap);
    }
    if (precision_is_deep(fractal->precision)) {
        double pitch = MIN(fractal->pitch.re, fractal->pitch.im) / fractal->samples;
        work->reference = orbit_cache_exchange(reference_orbit_create(
            &work->request, fractal, log2(pitch) + fractal->pitch_exponent, DEEP_ORBIT_LENGTH_MAX));
        if (!work->reference)
            return false;
    }
    iteration_probe_init(&work->probe, work->env.queue, fractal, work->reference);
    work->probe.done |= fractal->iterations > 0 && !shifts_colours(work);
    return true;
}

static bool start_pixels(struct fractal_work *work)
{
    struct error ignored;
    struct fractal *fractal = &work->fractal;
    fractal->dark_count = shifts_colours(work) ? work->probe.lowest_count : 0;
    result_buffer_finish(work->env.result);
    shape_result(work, fractal);
    if (result_buffer_allocate(work->env.result, &ignored) == 0)
        work->escape =
            escape_create(work->env.queue, fractal, work->colormap, work->env.result->data);
    return work->escape != NULL;
}

/* A reference orbit's length is not known in advance, so its memory is reserved as it grows. */
static bool reserve_for_orbit(struct fractal_work *work)
{
    size_t bytes = work->reference ? reference_orbit_bytes(work->reference) : 0;
    size_t more = bytes - work->orbit_bytes;
    work->orbit_bytes = bytes;
    return more == 0 || job_reserve(&work->env, more) == 0;
}

static double advance_stages(struct fractal_work *work)
{
    if (!work->probe.done)
        return iteration_probe_advance(&work->probe) ? 0 : -1;
    work->fractal.iterations = work->probe.iterations;
    if (work->output == OUTPUT_LOCATION)
        return 1;
    if (!work->escape) {
        double progress =
            work->reference ? reference_orbit_advance(work->reference, &work->fractal) : 1;
        if (progress < 1)
            return REFERENCE_ORBIT_SHARE * progress;
        if (!reserve_for_orbit(work) || !start_pixels(work))
            return -1;
    }
    double left = 1 - escape_advance(work->escape);
    return 1 - left * (work->reference ? 1 - REFERENCE_ORBIT_SHARE : 1);
}

static double fractal_advance(void *context)
{
    struct fractal_work *work = context;
    double progress = advance_stages(work);
    work->failed = progress < 0 || !reserve_for_orbit(work);
    return work->failed ? -1 : progress;
}

static struct job_status fractal_status(const void *context)
{
    const struct fractal_work *work = context;
    const char *stage = !work->probe.done ? "choosing the limit"
                        : !work->escape   ? "reference orbit"
                                          : "pixels";
    return (struct job_status){ stage, work->probe.done ? work->probe.iterations
                                                        : work->probe.grid.iterations };
}

static json_t *fractal_report(const void *context)
{
    const struct fractal_work *work = context;
    const struct fractal *fractal = &work->fractal;
    return json_pack("{si si sI ss so}", "width", fractal->width, "height", fractal->height,
                     "iterations", (json_int_t)fractal->iterations, "precision",
                     precision_name(fractal->precision), fractal->points ? "points" : "request",
                     fractal->points
                         ? json_integer(fractal->width)
                         : fractal_request_describe(&work->request, fractal->iterations));
}

static void fractal_finish(void *context)
{
    struct fractal_work *work = context;
    escape_destroy(work->escape);
    iteration_probe_finish(&work->probe);
    if (work->failed)
        reference_orbit_destroy(work->reference);
    else
        orbit_cache_keep(work->reference);
    colormap_destroy(work->colormap);
    fractal_request_finish(&work->request);
}

const struct job_kind fractal_job = {
    .name = "fractal",
    .work_bytes = sizeof(struct fractal_work),
    .params = params,
    .own_params = fractal_request_params,
    .has_data = true,
    .shown_by = &still_scene,
    .validate = fractal_validate,
    .start = fractal_start,
    .advance = fractal_advance,
    .status = fractal_status,
    .report = fractal_report,
    .finish = fractal_finish,
};
