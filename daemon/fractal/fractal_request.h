/* A request for a fractal: its formula, view, size and colours, and the choice of precision. */
#pragma once

#include "daemon/fractal/request_fields.h"

extern const struct param fractal_request_params[];

/* Reads and checks a request, ignoring keys that are not in fractal_request_params. Call
 * fractal_request_finish() even if this fails. */
int fractal_request_init(struct fractal_request *request, const json_t *given, struct error *err);
void fractal_request_finish(struct fractal_request *request);

/* If the request gives no view, this also makes the span fit the whole set into that size. */
void fractal_request_set_size(struct fractal_request *request, struct size size);

/* Replaces the palette and its use, and colours by distance. */
void fractal_request_set_style(struct fractal_request *request, const struct fractal_style *style);

const struct center *fractal_request_center(const struct fractal_request *request);

/* Replaces the corners by their centre and height, so that pixels are square at any size. */
void fractal_request_forget_corners(struct fractal_request *request);

/* Likewise, but stretches the view so that it shows the same at the request's size. */
void fractal_request_convert_corners(struct fractal_request *request);

/* The span that shows the whole set of the request's formula. */
double fractal_request_whole_span(const struct fractal_request *request);

/* Fills in what a back end needs to draw the request, choosing the precision if it is "auto".
 * Returns -EINVAL if the view is too small for that precision. `picture` asks for pixels rather
 * than numbers. `fractal` borrows the request's points. */
int fractal_request_resolve(const struct fractal_request *request, bool picture, bool prefer_single,
                            struct fractal *fractal, struct error *err);

/* Returns a new JSON object with the keys that reproduce the picture. */
json_t *fractal_request_describe(const struct fractal_request *request, uint32_t iterations);
