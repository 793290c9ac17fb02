/* Finds how large a view must be to show the whole of a set. */
#pragma once

#include "daemon/fractal/request_fields.h"

/* The formula's usual span if that shows all of the set at the request's size and orientation, and
 * otherwise one that does so with a margin. It takes up to a few milliseconds. */
double framing_span(const struct fractal_request *request);
