/* GMP declares its functions for a va_list only if this comes first. */
#include <stdarg.h>

#include "daemon/life/hashlife/writers.h"

int writing_printf(struct writing *writing, const char *format, ...)
{
    char text[4 * KIB];
    va_list arguments;
    va_start(arguments, format);
    gmp_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return bytes_append(&writing->output, text, strlen(text));
}

int writing_check_sides(const struct writing *writing, int limit, const char *what,
                        struct error *err)
{
    double width = mpz_get_d(writing->bounds.width), height = mpz_get_d(writing->bounds.height);
    if (MAX(width, height) <= limit)
        return 0;
    return FAIL(err, -EINVAL,
                "the pattern spans %.10gx%.10g cells, and the limit for %s is %d a side; save it "
                "as a macrocell file (.mc)",
                width, height, what, limit);
}
