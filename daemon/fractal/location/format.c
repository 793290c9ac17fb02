#include "daemon/fractal/location/format.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "common/number.h"
#include "daemon/fractal/exact.h"

#define ZOOM_MAX_BYTES (256 * KIB)

int location_number(const char *name, const char *text, double *number, struct error *err)
{
    const char *rest = text;
    if (!scan_real(&rest, number) || *rest)
        return FAIL(err, -EINVAL, "%.40s: \"%.40s\" is not a number", name, text);
    return 0;
}

int location_refuse(const char *name, const char *text, const char *meaning, struct error *err)
{
    return FAIL(err, -EINVAL, "%.40s: %.40s asks for %s, which is not supported", name, text,
                meaning);
}

int location_add(json_t *keys, json_t *more, struct error *err)
{
    return json_object_update_new(keys, more) < 0 ? FAIL_MEMORY(err) : 0;
}

int location_add_formula(json_t *keys, const char *formula, double power, struct error *err)
{
    if (power == 2)
        return location_add(keys, json_pack("{ss}", "kind", formula), err);
    const char *kind = strcmp(formula, "mandelbrot") == 0 ? "multibrot"
                       : strcmp(formula, "tricorn") == 0  ? "multicorn"
                                                          : formula;
    return location_add(keys, json_pack("{ss so}", "kind", kind, "power", param_number(power)),
                        err);
}

int location_add_point(json_t *keys, const char *key, const char *re, const char *im,
                       struct error *err)
{
    double rounded;
    if (location_number(key, re, &rounded, err) < 0 || location_number(key, im, &rounded, err) < 0)
        return -EINVAL;
    return location_add(keys, json_pack("{ss++}", key, re, ",", im), err);
}

int location_add_span(json_t *keys, mpfr_t span, struct error *err)
{
    return location_add(keys, json_pack("{so}", "span", length_describe(length_of(span))), err);
}

int location_add_zoom(json_t *keys, const char *name, const char *zoom, double unzoomed_span,
                      struct error *err)
{
    MPFR_DECL_INIT(divisor, 2 * DBL_MANT_DIG);
    MPFR_DECL_INIT(span, DBL_MANT_DIG);
    if (strlen(zoom) > ZOOM_MAX_BYTES || mpfr_set_str(divisor, zoom, 10, MPFR_RNDN) != 0 ||
        !mpfr_regular_p(divisor) || mpfr_cmp_d(divisor, 1e-9) < 0)
        return FAIL(err, -EINVAL, "%s: \"%.40s\" is not a number from 1e-9 up", name, zoom);
    mpfr_d_div(span, unzoomed_span, divisor, MPFR_RNDN);
    return location_add_span(keys, span, err);
}

int location_add_orientation(json_t *keys, struct orientation orientation, struct error *err)
{
    if (!isfinite(orientation.rotate + orientation.stretch + orientation.stretch_angle))
        return FAIL(err, -EINVAL, "its rotation or stretch is out of range");
    return location_add(keys,
                        json_pack("{so so so sb}", "rotate", param_number(orientation.rotate),
                                  "stretch", param_number(orientation.stretch), "stretch_angle",
                                  param_number(orientation.stretch_angle), "flip",
                                  orientation.flip),
                        err);
}

int location_add_limits(json_t *keys, const char *iterations, double bailout, struct error *err)
{
    double limit;
    if (location_number("maxiter", iterations, &limit, err) < 0)
        return -EINVAL;
    return location_add(
        keys, json_pack("{sf sf}", "iterations", limit, "radius", sqrt(MAX(bailout, 0))), err);
}
