/* The minibrot of the lowest period in a view, and a view that frames it. */
#include "daemon/fractal/minibrot.h"

#include "common/schema/minibrot.h"
#include "daemon/fractal/fractal_request.h"
#include "daemon/jobs/job.h"

enum { CENTER_GUARD_BITS = 256 };

struct minibrot_work {
    int64_t max_period;
    struct fractal_request request;
    struct minibrot_search *search;
    enum minibrot_status status;
};

static const struct param params[] = { MINIBROT_FIELDS(struct minibrot_work), { 0 } };
static const struct param view_params[] = { MINIBROT_VIEW_FIELDS, { 0 } };

static int minibrot_validate(void *context, const struct job_env *env, size_t *memory_bytes,
                             struct error *err)
{
    struct fractal_request *request = &((struct minibrot_work *)context)->request;
    int r = fractal_request_init(request, env->given, err);
    if (r < 0)
        return r;
    const char *source = params_has(env->given, "location") ? "location" : NULL;
    if (request->formula->julia)
        return REFUSE(err, source ? source : "kind",
                      "julia has no minibrots, since its c is fixed; search mandelbrot");
    if (request->power < 2 || request->power != floor(request->power))
        return REFUSE(err, params_has(env->given, "power") ? "power" : "location",
                      "the search needs a whole power of at least 2, not %g", request->power);
    if (request->c_scale.re != 1 || request->c_scale.im != 1)
        return REFUSE(err, "location", "it has a c_scale; give its center and span instead");
    fractal_request_convert_corners(request);
    *memory_bytes = minibrot_search_memory_bytes();
    return 0;
}

static bool minibrot_start(void *context, UNUSED const struct job_env *env)
{
    struct minibrot_work *work = context;
    const struct fractal_request *request = &work->request;
    struct exact_point center;
    struct minibrot_query query = {
        .formula = request->formula,
        .power = (int)request->power,
        .center = &center,
        .span = magnitude_of(request->span.mantissa, request->span.exponent),
        .transform = fractal_request_transform(request),
        .period_max = (uint32_t)work->max_period,
    };
    exact_point_init(&center, MAX(-query.span.exponent, 0) + CENTER_GUARD_BITS);
    center_parts(&request->center, center.re, center.im);
    work->search = minibrot_search_create(&query);
    exact_point_finish(&center);
    return work->search != NULL;
}

static double minibrot_advance(void *context)
{
    struct minibrot_work *work = context;
    work->status = minibrot_search_advance(work->search);
    return work->status == MINIBROT_SEARCHING ? minibrot_search_progress(work->search) : 1;
}

static int minibrot_check(const void *context, struct error *err)
{
    const struct minibrot_work *work = context;
    switch (work->status) {
    case MINIBROT_ALL_OUTSIDE:
        return FAIL(err, -ENOENT,
                    "the view has no minibrot: all of it is outside the set; move it onto some "
                    "detail, or widen it");
    case MINIBROT_ALL_INSIDE:
        return FAIL(err, -ENOENT,
                    "the view has no minibrot's nucleus: it is inside the set; move it to the "
                    "edge, or widen it");
    case MINIBROT_PERIOD_TOO_HIGH:
        return FAIL(err, -ENOENT,
                    "the view has no minibrot with a period up to %lld; raise max_period, or widen "
                    "the view",
                    (long long)work->max_period);
    case MINIBROT_GAVE_UP:
        return FAIL(err, -ENOENT,
                    "Newton's method found no nucleus in any likely part of the view; zoom in on "
                    "some detail, and try again");
    default:
        return 0;
    }
}

static json_t *minibrot_report(const void *context)
{
    const struct minibrot_work *work = context;
    const struct fractal_request *request = &work->request;
    const struct minibrot_result *found = minibrot_search_result(work->search);
    json_t *keys = minibrot_describe(found, request->formula, (int)request->power, request->flip);
    if (request->rotate != 0)
        json_object_set_new(keys, "rotate", json_real(request->rotate));
    return json_pack("{sO sO sI so}", "center", json_object_get(keys, "center"), "span",
                     json_object_get(keys, "span"), "period", (json_int_t)found->period, "request",
                     keys);
}

static void minibrot_finish(void *context)
{
    struct minibrot_work *work = context;
    minibrot_search_destroy(work->search);
    fractal_request_finish(&work->request);
}

const struct job_kind minibrot_job = {
    .name = "minibrot",
    .work_bytes = sizeof(struct minibrot_work),
    .params = params,
    .own_params = view_params,
    .validate = minibrot_validate,
    .start = minibrot_start,
    .advance = minibrot_advance,
    .check = minibrot_check,
    .report = minibrot_report,
    .finish = minibrot_finish,
};
