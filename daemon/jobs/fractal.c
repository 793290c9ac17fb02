/* An escape-time fractal, as a picture or as numbers. */
#include <float.h>
#include <math.h>

#include "daemon/jobs/job.h"
#include "daemon/palette.h"

enum { SIDE_MAX = 32768 };

/* Neighbouring pixels must be this many doubles apart, or rounding would show as blocks. */
#define PIXEL_ULPS_MIN 4

enum kind { MANDELBROT, TRICORN, BURNING_SHIP, MULTIBROT, MULTICORN, JULIA };
enum values { VALUES_COUNTS, VALUES_LOG, VALUES_SMOOTH };
enum output { OUTPUT_PICTURE, OUTPUT_NUMBERS };

static const struct {
    double power;
    bool any_power, fold, conjugate;
    struct point center;
    double span;
} kinds[] = {
    [MANDELBROT] = { 2, .center = { -0.5, 0 }, 2.5 },
    [TRICORN] = { 2, .conjugate = true, .center = { -0.3, 0 }, 3.6 },
    [BURNING_SHIP] = { 2, .fold = true, .center = { -0.4, -0.55 }, 2.8 },
    [MULTIBROT] = { 3, .any_power = true, .span = 3 },
    [MULTICORN] = { 3, .any_power = true, .conjugate = true, .span = 3 },
    [JULIA] = { 2, .any_power = true, .span = 2.4 },
};

struct fractal_work {
    int kind; /* enum kind */
    struct point center, corners[2], c, c_scale;
    double span, power, radius;
    struct size size;
    int64_t iterations;
    int values, output, precision;
    const struct palette *palette;

    struct fractal fractal;
    struct ramp *ramp;
    struct escape *escape;
};

#define FIELD(name, type) PARAM(struct fractal_work, name, type)

static const struct param params[] = {
    { FIELD(kind, choice), "mandelbrot", "the formula",
      CHOICES("mandelbrot", "tricorn", "burning-ship", "multibrot", "multicorn", "julia") },
    { FIELD(center, complex), NULL, "the middle of the view", .high = 1e6 },
    { FIELD(span, real), NULL, "the view's height", 1e-300, 1e6 },
    { FIELD(corners, corners), NULL, "the view's lower-left and upper-right", .high = 1e6 },
    { FIELD(size, size), "1920x1080", "pixels", 1, SIDE_MAX },
    { FIELD(iterations, whole), "1000", "the highest count", 1, 2147483648.0 },
    { FIELD(power, real), NULL, "the exponent", -63, 63 },
    { FIELD(c, complex), "-0.8,0.156", "a Julia set's constant", .high = 1e6 },
    { FIELD(c_scale, complex), "1,1", "factors for the parts of the added point", .high = 1e6 },
    { FIELD(radius, real), "2", "where an orbit has escaped", 1e-6, 1e100 },
    { FIELD(values, choice), NULL, "what each pixel measures", CHOICES("counts", "log", "smooth") },
    { FIELD(palette, palette), "gold", "the colours" },
    { FIELD(precision, choice), "auto", "the arithmetic", CHOICES("auto", "double") },
    { FIELD(output, choice), "picture", "what comes back", CHOICES("picture", "numbers") },
    { 0 },
};

static int settle_formula(struct fractal_work *work, const json_t *given, struct error *err)
{
    if (!params_has(given, "power"))
        work->power = kinds[work->kind].power;
    if (!kinds[work->kind].any_power && work->power != kinds[work->kind].power)
        return REFUSE(err, "power", "this kind's is 2; multibrot, multicorn and julia take others");
    if (work->kind != JULIA && params_has(given, "c"))
        return REFUSE(err, "c", "only julia has a constant; leave it out");
    if (work->kind == JULIA && params_has(given, "c_scale"))
        return REFUSE(err, "c_scale", "julia adds c, not the pixel's point; leave it out");

    work->fractal = (struct fractal){
        .power = work->power,
        .fold = kinds[work->kind].fold,
        .conjugate = kinds[work->kind].conjugate,
        .julia = work->kind == JULIA,
        .constant = work->c,
        .c_scale = work->c_scale,
        .radius = work->radius,
        .iterations = (uint32_t)work->iterations,
    };
    return 0;
}

/* An orbit passes through numbers of about 1, however near to zero it starts. */
static int check_precision(const struct fractal *fractal, const char *key, struct error *err)
{
    double reach = MAX(MAX(fabs(fractal->center.re), fabs(fractal->center.im)), 0.5);
    double least = PIXEL_ULPS_MIN * DBL_EPSILON / 2 * reach;
    if (MIN(fractal->pitch.re, fractal->pitch.im) >= least)
        return 0;
    return REFUSE(err, key,
                  "the view is too small for double precision; at this size it must be "
                  "at least %.2g high",
                  least * fractal->height * 1.05);
}

static int settle_view(struct fractal_work *work, const json_t *given, struct error *err)
{
    struct fractal *fractal = &work->fractal;
    fractal->width = work->size.width;
    fractal->height = work->size.height;
    if (params_has(given, "corners")) {
        if (params_has(given, "center") || params_has(given, "span"))
            return REFUSE(err, "corners", "they fix the view, so leave out center and span");
        struct point low = work->corners[0], high = work->corners[1];
        fractal->center = (struct point){ (low.re + high.re) / 2, (low.im + high.im) / 2 };
        fractal->pitch = (struct point){ (high.re - low.re) / fractal->width,
                                         (high.im - low.im) / fractal->height };
        return check_precision(fractal, "corners", err);
    }

    double span = params_has(given, "span") ? work->span : kinds[work->kind].span;
    fractal->center = params_has(given, "center") ? work->center : kinds[work->kind].center;
    fractal->pitch = (struct point){ span / fractal->height, span / fractal->height };
    return check_precision(fractal, "span", err);
}

static enum escape_output choose_output(const struct fractal_work *work)
{
    if (work->output == OUTPUT_PICTURE)
        return ESCAPE_PIXELS;
    if (work->values != VALUES_COUNTS)
        return work->values == VALUES_LOG ? ESCAPE_LOG : ESCAPE_SMOOTH;
    if (work->iterations <= UINT8_MAX)
        return ESCAPE_UINT8;
    return work->iterations <= UINT16_MAX ? ESCAPE_UINT16 : ESCAPE_UINT32;
}

static int fractal_settle(void *context, const struct assignment *assignment, size_t *memory_bytes,
                          struct error *err)
{
    static const char *const data_types[] = {
        [ESCAPE_UINT8] = "uint8", [ESCAPE_UINT16] = "uint16",  [ESCAPE_UINT32] = "uint32",
        [ESCAPE_LOG] = "float64", [ESCAPE_SMOOTH] = "float64", [ESCAPE_PIXELS] = "bgra",
    };
    struct fractal_work *work = context;
    const json_t *given = assignment->given;
    if (assignment->screen.width && work->output != OUTPUT_PICTURE)
        return REFUSE(err, "show", "a stream shows a picture, not numbers; ask for each in turn");
    if (assignment->screen.width && !params_has(given, "size"))
        work->size = assignment->screen;
    if (settle_formula(work, given, err) < 0 || settle_view(work, given, err) < 0)
        return -EINVAL;

    struct fractal *fractal = &work->fractal;
    fractal->output = choose_output(work);
    fractal->banded = params_has(given, "values") && work->values != VALUES_SMOOTH;
    *assignment->result = (struct blob){
        .type = data_types[fractal->output],
        .width = fractal->width,
        .height = fractal->height,
        .stride_bytes = (size_t)fractal->width * escape_value_bytes(fractal->output),
    };
    *memory_bytes = escape_memory_bytes(assignment->backend, fractal);
    return 0;
}

static bool fractal_start(void *context, const struct assignment *assignment)
{
    struct fractal_work *work = context;
    if (work->output == OUTPUT_PICTURE) {
        work->ramp = ramp_create(assignment->lane);
        if (!work->ramp)
            return false;
        palette_load(work->palette, work->ramp);
    }
    work->escape =
        escape_create(assignment->lane, &work->fractal, work->ramp, assignment->result->data);
    return work->escape != NULL;
}

static double fractal_advance(void *context)
{
    return escape_advance(((struct fractal_work *)context)->escape);
}

static json_t *fractal_report(const void *context)
{
    const struct fractal *fractal = &((const struct fractal_work *)context)->fractal;
    return json_pack("{si si sI ss}", "width", fractal->width, "height", fractal->height,
                     "iterations", (json_int_t)fractal->iterations, "precision", "double");
}

static void fractal_finish(void *context)
{
    struct fractal_work *work = context;
    escape_destroy(work->escape);
    ramp_destroy(work->ramp);
}

const struct job_kind fractal_job = {
    .name = "fractal",
    .work_bytes = sizeof(struct fractal_work),
    .params = params,
    .has_data = true,
    .can_show = true,
    .settle = fractal_settle,
    .start = fractal_start,
    .advance = fractal_advance,
    .report = fractal_report,
    .finish = fractal_finish,
};
