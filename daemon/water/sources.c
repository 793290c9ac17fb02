#include "daemon/water/sources.h"

#include <string.h>

#include "common/number.h"

/* Accepts "[[x, y], [x, y]]", with or without the brackets. */
static int parse_sources(const struct param *param, const char *text, void *field,
                         struct error *err)
{
    struct sources *sources = field;
    const char *rest = text;
    int numbers = 0;
    for (double value;; numbers++) {
        rest += strspn(rest, "[](),; ");
        if (!*rest || numbers == 2 * RIPPLE_SOURCES_MAX)
            break;
        if (!scan_real(&rest, &value) || value < param->low || value > param->high) {
            rest = text;
            break;
        }
        sources->places[numbers / 2][numbers % 2] = value;
    }
    sources->count = numbers / 2;
    if (*rest || numbers == 0 || numbers % 2 != 0)
        return param_misfit(param, text, err, "a list of 1 to %d pairs [x, y] from %g to %g",
                            RIPPLE_SOURCES_MAX, param->low, param->high);
    return 0;
}

const struct param_type sources_type = { .parse = parse_sources, .info = &list_type_info };
