/* What a format of location file provides, and the helpers that the formats share. To add a format,
 * write a file in this folder and add it to the table in location.c. */
#pragma once

#include <jansson.h>
#include <mpfr.h>

#include "common/params/lines.h"
#include "daemon/fractal/orientation.h"

struct location_format {
    /* Whether the line marks a file as being of this format. */
    bool (*is_typical)(const char *line);
    /* Adds the fields of a request to `keys`. It may change the text of the lines. */
    int (*read)(struct lines *lines, json_t *keys, struct error *err);
};

extern const struct location_format kfr_format, toml_format, par_format, xpf_format;

/* In each of these, `name` is the file's own name for the value, for messages. */

/* Fails unless all of `text` is a finite number. */
int location_number(const char *name, const char *text, double *number, struct error *err);

/* Always fails. `meaning` names what Shimmer lacks, as in "a hybrid formula". */
int location_refuse(const char *name, const char *text, const char *meaning, struct error *err);

/* Moves the members of `more` into `keys`. If `more` is NULL, memory has run out. */
int location_add(json_t *keys, json_t *more, struct error *err);

/* `formula` is "mandelbrot", "tricorn" or "julia". The kind follows from that and the power. */
int location_add_formula(json_t *keys, const char *formula, double power, struct error *err);

/* Adds a complex number with all its digits. */
int location_add_point(json_t *keys, const char *key, const char *re, const char *im,
                       struct error *err);

int location_add_span(json_t *keys, mpfr_t span, struct error *err);

/* Adds a span of `unzoomed_span` / `zoom`. The zoom may be too large for a double. */
int location_add_zoom(json_t *keys, const char *name, const char *zoom, double unzoomed_span,
                      struct error *err);

int location_add_orientation(json_t *keys, struct orientation orientation, struct error *err);

/* Adds the iteration limit, and the escape radius of which `bailout` is the square. */
int location_add_limits(json_t *keys, const char *iterations, double bailout, struct error *err);
