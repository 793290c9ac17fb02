#include "daemon/fractal/fractal_request.h"

#include <math.h>
#include <string.h>

#include "common/number.h"
#include "common/schema/fractal.h"
#include "daemon/fractal/framing.h"
#include "daemon/fractal/location/location.h"
#include "daemon/fractal/points.h"
#include "daemon/fractal/precision.h"

#define STRETCH_NEGLIGIBLE 1e-12 /* what rounding alone can leave */

/* A wider view has few pixels that differ from their neighbours, and those are cheap. */
#define WIDE_SPAN 0.05
enum { WIDE_SAMPLES = 3 };

const struct param fractal_request_params[] = {
    FRACTAL_VIEW_FIELDS(struct fractal_request),
    { 0 },
};

_Static_assert(FRACTAL_FIELD_SAMPLES_MAX - FRACTAL_SAMPLES_MAX <= 0, "the back ends take so many");

/* The keys that corners take the place of. */
static const char *const view_keys[] = { "center", "span", "rotate", "stretch", "stretch_angle" };

static bool has(const struct fractal_request *request, const char *key)
{
    return params_has(request->given, key);
}

/* Reading */

/* Other programs allow higher limits, and people often set them far above what a view needs. */
static void lower_limit(json_t *keys)
{
    double most = params_find(fractal_request_params, "iterations")->high;
    const json_t *given = json_object_get(keys, "iterations");
    const char *text = json_string_value(given);
    double limit = json_number_value(given);
    if ((!text || scan_real(&text, &limit)) && limit > most)
        json_object_set_new(keys, "iterations", param_number(most));
}

/* Checks the location file's keys on their own, so that a mistake is blamed on the file. */
static int check_location(json_t *keys, const json_t *given, struct error *err)
{
    struct fractal_request alone = { 0 };
    lower_limit(keys);
    int r =
        params_check_keys(keys, (const struct param *const[]){ fractal_request_params, NULL }, err);
    if (r == 0)
        r = params_read(fractal_request_params, keys, &alone, err);
    fractal_request_finish(&alone);
    const char *kind = json_string_value(json_object_get(given, "kind"));
    if (r == 0 && kind && strcasecmp(kind, formula_at(alone.kind)->name) != 0)
        return FAIL(err, -EINVAL, "its kind is %s; name that, or none",
                    formula_at(alone.kind)->name);
    return r;
}

static int merge_keys(struct fractal_request *request, const json_t *given, struct error *err)
{
    if (params_has(given, "location")) {
        const char *file_param = json_string_value(json_object_get(given, "location"));
        int r = location_read(file_param ? file_param : "", &request->given, err);
        if (r == 0)
            r = check_location(request->given, given, err);
        if (r < 0) {
            error_blame(err, "location");
            return r;
        }
        for (size_t i = 0; params_has(given, "corners") && i < COUNT_OF(view_keys); i++)
            json_object_del(request->given, view_keys[i]);
    } else {
        request->given = json_object();
    }
    /* Asking for light brings an old picture up to date. */
    if (params_has(given, "light"))
        json_object_del(request->given, "colouring");
    for (const struct param *param = fractal_request_params; param->name; param++)
        if (params_has(given, param->name) &&
            json_object_set(request->given, param->name, json_object_get(given, param->name)) < 0)
            return FAIL_MEMORY(err);
    return 0;
}

static enum colouring colouring_of(const struct fractal_request *request)
{
    if (has(request, "values") && request->values < VALUES_SMOOTH)
        return COLOURING_BANDS;
    /* An orbit that does not grow without limit has no distance estimate. */
    return request->colouring == ASKED_CLASSIC || request->power <= 1 ? COLOURING_COUNT
                                                                      : COLOURING_DISTANCE;
}

static int check_combination(const struct fractal_request *request, struct error *err)
{
    static const char *const grid_keys[] = { "location", "center",        "span",
                                             "corners",  "size",          "rotate",
                                             "stretch",  "stretch_angle", "flip" };
    if (!request->formula->any_power && request->power != request->formula->power)
        return REFUSE(err, "power",
                      "%s has a power of %g; multibrot, multicorn and julia take others",
                      request->formula->name, request->formula->power);
    if (request->values == VALUES_DISTANCE && request->power <= 1)
        return REFUSE(err, "values", "only a power above 1 has a distance estimate");
    if (request->values == VALUES_DISTANCE && has(request, "points"))
        return REFUSE(err, "values", "a distance is in pixels, and points have none; give a grid");
    if (!request->formula->julia && has(request, "c"))
        return REFUSE(err, "c", "only julia has a constant; leave it out");
    if (request->formula->julia && has(request, "c_scale"))
        return REFUSE(err, "c_scale", "julia adds c, not the pixel's point; leave it out");
    if (has(request, "corners") && (has(request, "center") || has(request, "span")))
        return REFUSE(err, "corners", "they fix the view, so leave out center and span");
    if (has(request, "corners") && (request->rotate != 0 || request->stretch != 0))
        return REFUSE(err, "corners", "they fix the view, so leave out rotate and stretch");
    for (size_t i = 0; has(request, "points") && i < COUNT_OF(grid_keys); i++)
        if (has(request, grid_keys[i]))
            return REFUSE(err, grid_keys[i], "points take the place of a grid, so leave it out");
    return 0;
}

int fractal_request_init(struct fractal_request *request, const json_t *given, struct error *err)
{
    *request = (struct fractal_request){ 0 };
    int r = merge_keys(request, given, err);
    if (r == 0)
        r = params_read(fractal_request_params, request->given, request, err);
    if (r < 0)
        return r;
    request->formula = formula_at(request->kind);
    if (!has(request, "power"))
        request->power = request->formula->power;
    if (!has(request, "center"))
        request->center.rounded = request->formula->center;
    if (!has(request, "span"))
        request->span = request->corners.text
                            ? request->corners.height
                            : (struct length){ fractal_request_whole_span(request), 0 };
    if (request->colouring == ASKED_CLASSIC)
        palette_as_released(&request->palette);
    if (!has(request, "samples"))
        request->samples =
            request->colouring == ASKED_DISTANCE && length_log2(request->span) > log2(WIDE_SPAN)
                ? WIDE_SAMPLES
                : 1;
    r = check_combination(request, err);
    if (r == 0)
        fractal_request_set_size(request, request->size);
    return r;
}

void fractal_request_set_size(struct fractal_request *request, struct size size)
{
    request->size = size;
    if (!has(request, "center") && !has(request, "span") && !has(request, "corners") &&
        !has(request, "points"))
        request->span = (struct length){ framing_span(request), 0 };
}

void fractal_request_finish(struct fractal_request *request)
{
    params_finish(fractal_request_params, request);
    json_decref(request->given);
}

void fractal_request_set_style(struct fractal_request *request, const struct fractal_style *style)
{
    request->palette = style->palette;
    request->light = style->light;
    request->offset = style->offset;
    request->cycle = style->cycle;
    request->interior = style->interior;
    request->colouring = ASKED_DISTANCE;
}

const struct center *fractal_request_center(const struct fractal_request *request)
{
    return has(request, "corners") ? &request->corners.center : &request->center;
}

void fractal_request_forget_corners(struct fractal_request *request)
{
    if (!has(request, "corners"))
        return;
    request->center = request->corners.center;
    request->corners.center.text = NULL;
    json_object_del(request->given, "corners");
}

void fractal_request_convert_corners(struct fractal_request *request)
{
    if (!has(request, "corners"))
        return;
    const struct corners *corners = &request->corners;
    double wider = corners->width.mantissa / request->size.width /
                   (corners->height.mantissa / request->size.height);
    double stretch = (log2(wider) + corners->width.exponent - corners->height.exponent) / 2;
    if (fabs(stretch) > STRETCH_NEGLIGIBLE) {
        request->stretch = stretch;
        request->stretch_angle = 0;
        request->span.mantissa *= exp2(stretch);
    }
    fractal_request_forget_corners(request);
}

double fractal_request_whole_span(const struct fractal_request *request)
{
    return request->formula->span;
}

/* Choosing the grid */

static void set_grid(const struct fractal_request *request, struct fractal *fractal)
{
    const struct corners *corners = &request->corners;
    fractal->width = request->size.width;
    fractal->height = request->size.height;
    fractal->center = fractal_request_center(request)->rounded;
    fractal->pitch.re = fractal->pitch.im = request->span.mantissa / fractal->height;
    fractal->pitch_exponent = request->span.exponent;
    fractal->transform = fractal_request_transform(request);
    if (has(request, "corners"))
        fractal->pitch.re = ldexp(corners->width.mantissa / fractal->width,
                                  corners->width.exponent - request->span.exponent);
}

/* Derives the grid from the rounded corners, to match programs that work only in doubles. */
static void round_corners(const struct corners *corners, struct fractal *fractal)
{
    struct point low = corners->low, high = corners->high;
    fractal->center = (struct point){ (low.re + high.re) / 2, (low.im + high.im) / 2 };
    fractal->pitch =
        (struct point){ (high.re - low.re) / fractal->width, (high.im - low.im) / fractal->height };
}

/* A stretch brings samples closer in one direction, and the precision must suit that. */
static struct fractal finest_grid(const struct fractal_request *request,
                                  const struct fractal *fractal)
{
    struct fractal finest = *fractal;
    finest.pitch.re *= exp2(-fabs(request->stretch));
    finest.pitch.im *= exp2(-fabs(request->stretch));
    return finest;
}

/* A distance estimate needs an orbit that is on its way to infinity. Beside the tip at -2, an orbit
 * that has just left a radius of 2 can take thousands of steps to get going. */
static double radius_of(const struct fractal_request *request, bool picture)
{
    bool needs_distance =
        picture ? colouring_of(request) == COLOURING_DISTANCE : request->values == VALUES_DISTANCE;
    return needs_distance && request->radius == 2 && request->power == 2 && !request->formula->julia
               ? 4
               : request->radius;
}

int fractal_request_resolve(const struct fractal_request *request, bool picture, bool prefer_single,
                            struct fractal *fractal, struct error *err)
{
    if (picture && request->points.size)
        return REFUSE(err, "points", "they give numbers, not a picture");
    *fractal = (struct fractal){
        .power = request->power,
        .fold = request->formula->fold,
        .conjugate = request->formula->conjugate,
        .julia = request->formula->julia,
        .constant = request->c.rounded,
        .c_scale = request->c_scale,
        .radius = radius_of(request, picture),
        .iterations = (uint32_t)request->iterations,
        .width = (int)(request->points.size / sizeof(struct point)),
        .height = 1,
        .points = (const void *)request->points.data,
        .output = picture ? ESCAPE_PIXELS : ESCAPE_UINT32,
        .colouring = colouring_of(request),
        .look = fractal_style_look(&(struct fractal_style){
            request->palette, request->light, request->offset, request->cycle, request->interior }),
        .samples = picture ? (int)request->samples : 1,
        .adaptive = request->colouring == ASKED_DISTANCE,
    };
    if (!fractal->points)
        set_grid(request, fractal);
    struct fractal finest = finest_grid(request, fractal);
    fractal->precision = precision_choose(request, &finest, prefer_single);
    if (has(request, "corners") && !precision_is_deep(fractal->precision))
        round_corners(&request->corners, fractal);
    finest = finest_grid(request, fractal);
    return precision_check(request, &finest, err);
}

json_t *fractal_request_describe(const struct fractal_request *request, uint32_t iterations)
{
    static const char *const as_given[] = { "corners", "power",  "c",      "c_scale",
                                            "radius",  "values", "samples" };
    json_t *keys =
        json_pack("{ss so sI so}", "kind", request->formula->name, "size",
                  json_sprintf("%dx%d", request->size.width, request->size.height), "iterations",
                  (json_int_t)iterations, "palette", palette_describe(&request->palette));
    if (!has(request, "corners")) {
        json_object_set_new(keys, "center", center_describe(&request->center));
        json_object_set_new(keys, "span", length_describe(request->span));
    }
    if (request->rotate != 0)
        json_object_set_new(keys, "rotate", param_number(request->rotate));
    if (request->stretch != 0) {
        json_object_set_new(keys, "stretch", param_number(request->stretch));
        json_object_set_new(keys, "stretch_angle", param_number(request->stretch_angle));
    }
    json_object_set_new(keys, "colouring",
                        json_string(request->colouring == ASKED_CLASSIC ? "classic" : "distance"));
    if (request->light != 1)
        json_object_set_new(keys, "light", param_number(request->light));
    if (request->offset != 0)
        json_object_set_new(keys, "offset", param_number(request->offset));
    if (request->cycle != 1)
        json_object_set_new(keys, "cycle", param_number(request->cycle));
    if (request->interior != OPAQUE_BLACK)
        json_object_set_new(keys, "interior", json_sprintf("#%06x", request->interior & 0xffffff));
    if (request->flip)
        json_object_set_new(keys, "flip", json_true());
    for (size_t i = 0; i < COUNT_OF(as_given); i++)
        if (has(request, as_given[i]))
            json_object_set_new(keys, as_given[i],
                                json_deep_copy(json_object_get(request->given, as_given[i])));
    return keys;
}
