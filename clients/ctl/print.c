#include "clients/ctl/print.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/params/params.h"
#include "common/text.h"

enum { LINE_WIDTH = 100 };

void print_json(const json_t *value, bool exact)
{
    json_dumpf(value, stdout,
               JSON_REAL_PRECISION(exact ? (size_t)param_exact_digits(value) : DBL_DIG));
    putchar('\n');
}

char *value_text(const json_t *value)
{
    const char *plain = !value || json_is_null(value) ? "" : json_string_value(value);
    size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION((size_t)param_exact_digits(value));
    /* Text of several lines is quoted, as in a configuration. */
    char *text = plain && !strchr(plain, '\n') ? strdup(plain) : json_dumps(value, flags);
    if (!text) {
        cli_say("out of memory");
        exit(EXIT_FAILURE);
    }
    text_sanitize(text);
    return text;
}

void append_range(char *text, size_t size, double low, double high)
{
    if (high > 0x1p63 && high == ldexp(1, ilogb(high)))
        text_append(text, size, ", %.10g to 2^%d", low, ilogb(high));
    else
        text_append(text, size, ", %.10g to %.10g", low, high);
}

void print_wrapped(const char *text, int column)
{
    size_t room = (size_t)MAX(LINE_WIDTH - column, 1);
    for (const char *space; strlen(text) > room && (space = memrchr(text, ' ', room + 1));
         text = space + 1)
        printf("%.*s\n%*s", (int)(space - text), text, column, "");
    puts(text);
}

int print_flush(struct error *err)
{
    return fflush(stdout) == 0 && !ferror(stdout) ? 0 : FAIL_ERRNO(err, "cannot print the result");
}
