#include "daemon/life/generations.h"

#include <math.h>
#include <mpfr.h>

#include "common/number.h"

enum { BITS = 1024 }; /* as many as any finite double has before its point */

/* Reads a whole number that is not negative, without rounding it. */
static bool scan_big(const char **text, mpz_t value)
{
    const char *start = *text;
    double rounded;
    if (!scan_real(text, &rounded) || rounded < 0)
        return false;
    mpfr_t exact;
    mpfr_init2(exact, BITS);
    bool is_whole = mpfr_strtofr(exact, start, NULL, 10, MPFR_RNDN) == 0 && mpfr_integer_p(exact);
    mpfr_get_z(value, exact, MPFR_RNDN);
    mpfr_clear(exact);
    return is_whole;
}

static bool scan_power(const char **text, mpz_t value)
{
    int64_t exponent = 1;
    if (!scan_big(text, value) || (scan_mark(text, "^") && !scan_whole(text, &exponent)) ||
        exponent < 0 || exponent > BITS)
        return false;
    mpz_pow_ui(value, value, (unsigned long)exponent);
    return true;
}

static int parse(const struct param *param, const char *text, void *field, struct error *err)
{
    const char *rest = text;
    mpz_init(field);
    if (scan_power(&rest, field) && !*rest && mpz_cmp_d(field, param->high) <= 0)
        return 0;
    return param_misfit(param, text, err, "a whole number from 0 to 2^%d, such as 500, 1e9 or 2^60",
                        ilogb(param->high));
}

static void finish(void *field)
{
    if (mpz_limbs_read(field))
        mpz_clear(field);
}

const struct param_type generations_type = { parse, finish, .info = &generations_type_info };
