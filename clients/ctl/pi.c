/* The command for pi. The daemon counts lattice points; --digits is computed here, by MPFR. */
#include <math.h>
#include <mpfr.h>
#include <stdio.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/shared/fields.h"
#include "common/cli.h"
#include "common/clock.h"

enum { DECIMALS_MAX = 1000000, SPARE_BITS = 128 };

static const struct param own_flags[] = {
    { PARAM_UNREAD("digits", whole), NULL, "print pi to this many decimals instead", 1,
      DECIMALS_MAX },
    { 0 },
};

static json_t *answer_digits(const struct request *request)
{
    const char *typed = json_string_value(json_object_get(request->parameters, "digits"));
    if (!typed)
        return NULL;
    if (json_object_size(request->parameters) > 1)
        cli_refuse("--digits does not count a circle, so it goes with no other flag of pi");
    int decimals = (int)cli_whole("--digits", typed, 1, DECIMALS_MAX, 0);

    int64_t start_ns = monotonic_ns();
    mpfr_t pi;
    mpfr_init2(pi, (mpfr_prec_t)(decimals * log2(10)) + SPARE_BITS);
    mpfr_const_pi(pi, MPFR_RNDZ);
    mpfr_exp_t exponent;
    char *digits = mpfr_get_str(NULL, &exponent, 10, (size_t)decimals + 1, pi, MPFR_RNDZ);
    json_t *reply = json_pack("{ss#++ sf}", "digits", digits, 1, ".", digits + 1, "seconds",
                              seconds_since(start_ns));
    mpfr_free_str(digits);
    mpfr_clear(pi);
    mpfr_free_cache();
    return reply;
}

static int print_pi(UNUSED const struct request *request, const struct reply *reply,
                    UNUSED struct error *err)
{
    static const char *const keys[] = { "radius", "count", "estimate", "lower", "upper" };
    const json_t *fields = reply->fields;
    if (*text_field(fields, "digits")) {
        puts(text_field(fields, "digits"));
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        printf("%-9s %s\n", keys[i], text_field(fields, keys[i]));
    printf("%-9s %s\n", "proven",
           *text_field(fields, "proven") ? text_field(fields, "proven") : "no digit yet");
    printf("%-9s %.3g\n", "seconds", real_field(fields, "seconds"));
    if (*text_field(fields, "shown"))
        printf("%-9s %s\n", "shown on", text_field(fields, "shown"));
    return 0;
}

const struct command pi_command = {
    "pi",
    "Pi",
    "count the lattice points in a circle, and so bound pi",
    .own_flags = own_flags,
    .is_job = true,
    .answer = answer_digits,
    .print = print_pi,
};
