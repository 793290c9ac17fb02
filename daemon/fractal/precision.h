/* Which precision a view is computed in. */
#pragma once

#include "daemon/fractal/request_fields.h"

/* The precision that was asked for or, for "auto", the cheapest that shows the view. */
enum precision precision_choose(const struct fractal_request *request,
                                const struct fractal *fractal, bool prefer_single);

const char *precision_name(enum precision precision);

/* Refuses a view that its precision cannot show. */
int precision_check(const struct fractal_request *request, const struct fractal *fractal,
                    struct error *err);
