#include "daemon/render/colour.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/number.h"

bool scan_hex_colour(const char **text, uint32_t *pixel)
{
    if (!scan_mark(text, "#"))
        return false;
    size_t count = strspn(*text, "0123456789abcdefABCDEF");
    if (count != 3 && count != 6)
        return false;
    char digits[7] = "";
    for (size_t i = 0; i < 6; i++)
        digits[i] = (*text)[i * count / 6];
    *pixel = OPAQUE_BLACK | (uint32_t)strtoul(digits, NULL, 16);
    *text += count;
    scan_mark(text, "");
    return true;
}

static int parse_colour(const struct param *param, const char *text, void *field, struct error *err)
{
    const char *rest = text;
    if (scan_hex_colour(&rest, field) && !*rest)
        return 0;
    return param_misfit(param, text, err, "a colour such as #0b1d51 or #fff");
}

static json_t *format_colour(UNUSED const struct param *param, const void *field)
{
    uint32_t pixel = *(const uint32_t *)field;
    return pixel ? json_sprintf("#%06x", pixel & ~OPAQUE_BLACK) : json_null();
}

const struct param_type colour_type = { parse_colour, NULL, format_colour, &colour_type_info };

struct levels levels_of_pixel(uint32_t pixel)
{
    return (struct levels){ (pixel >> 16 & 255) / 255.0, (pixel >> 8 & 255) / 255.0,
                            (pixel & 255) / 255.0 };
}

static uint32_t byte_of(double level)
{
    return (uint32_t)lround(255 * CLAMP(level, 0, 1));
}

uint32_t levels_pixel(struct levels levels)
{
    return OPAQUE_BLACK | byte_of(levels.red) << 16 | byte_of(levels.green) << 8 |
           byte_of(levels.blue);
}
