#include "common/params/types.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "common/names.h"
#include "common/number.h"
#include "common/text.h"

/* A long double holds any int64_t exactly, and also a limit that no int64_t can. */
static bool is_in_range(const struct param *param, int64_t value)
{
    return (long double)value >= param->low && (long double)value <= param->high;
}

static int parse_whole(const struct param *param, const char *text, void *field, struct error *err)
{
    const char *rest = text;
    int64_t *value = field;
    if (scan_whole(&rest, value) && !*rest && is_in_range(param, *value))
        return 0;
    return param_misfit(param, text, err, "a whole number from %.15g to %.15g", param->low,
                        param->high);
}

static int parse_real(const struct param *param, const char *text, void *field, struct error *err)
{
    const char *rest = text;
    double *value = field;
    if (scan_real(&rest, value) && !*rest && *value >= param->low && *value <= param->high)
        return 0;
    return param_misfit(param, text, err, "a number from %g to %g", param->low, param->high);
}

static int parse_switch(const struct param *param, const char *text, void *field, struct error *err)
{
    static const char *const words[] = { "false", "true", "no", "yes", "off", "on", "0", "1" };
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *(bool *)field = i % 2;
            return 0;
        }
    }
    return param_misfit(param, text, err, "true or false");
}

/* A name in a Varlink enum cannot have a hyphen, so an underscore may stand for one. */
static bool is_spelling_of(const char *text, const char *name)
{
    for (; *name; text++, name++)
        if (tolower((unsigned char)*text) != tolower((unsigned char)*name) &&
            !(*text == '_' && *name == '-'))
            return false;
    return !*text;
}

int param_choose(const char *text, const char *(*name_at)(const void *context, size_t index),
                 const void *context, struct error *err)
{
    struct hint hint = { .typed = text };
    const char *name;
    for (size_t i = 0; (name = name_at(context, i)); i++) {
        if (is_spelling_of(text, name))
            return (int)i;
        hint_offer(&hint, name);
    }
    return FAIL(err, -EINVAL, "\"%.60s\" is unknown; %s", text, hint_text(&hint));
}

static const char *choice_at(const void *param, size_t index)
{
    return ((const struct param *)param)->choices[index];
}

static int parse_choice(const struct param *param, const char *text, void *field, struct error *err)
{
    int index = param_choose(text, choice_at, param, err);
    *(int *)field = MAX(index, 0);
    return MIN(index, 0);
}

static int parse_name(const struct param *param, const char *text, void *field, struct error *err)
{
    struct name *name = field;
    if (!name_is_valid(text))
        return param_misfit(param, text, err, NAME_RULE);
    snprintf(name->text, sizeof name->text, "%s", text);
    return 0;
}

static int parse_text(UNUSED const struct param *param, const char *text, void *field,
                      struct error *err)
{
    *(char **)field = strdup(text);
    return *(char **)field ? 0 : FAIL_MEMORY(err);
}

static void finish_text(void *field)
{
    free(*(char **)field);
}

static bool scan_int(const char **text, int low, double high, int *value)
{
    int64_t wide;
    if (!scan_whole(text, &wide) || wide < low || wide > (int64_t)high)
        return false;
    *value = (int)wide;
    return true;
}

static bool scan_size(const char **text, double high, int *width, int *height)
{
    return scan_int(text, 1, high, width) && scan_mark(text, "xX") &&
           scan_int(text, 1, high, height);
}

static bool scan_position(const char **text, double high, int *x, int *y)
{
    return scan_int(text, 0, high, x) && scan_mark(text, ",") && scan_int(text, 0, high, y);
}

static int parse_size(const struct param *param, const char *text, void *field, struct error *err)
{
    const char *rest = text;
    struct size *size = field;
    if (scan_size(&rest, param->high, &size->width, &size->height) && !*rest)
        return 0;
    return param_misfit(param, text, err, "WxH with sides from 1 to %.0f", param->high);
}

static int parse_position(const struct param *param, const char *text, void *field,
                          struct error *err)
{
    const char *rest = text;
    struct position *position = field;
    if (scan_position(&rest, param->high, &position->x, &position->y) && !*rest)
        return 0;
    return param_misfit(param, text, err, "X,Y with whole numbers from 0 to %.0f", param->high);
}

static int parse_region(const struct param *param, const char *text, void *field, struct error *err)
{
    const char *rest = text;
    struct rectangle *region = field;
    if (scan_position(&rest, param->high, &region->x, &region->y) && scan_mark(&rest, ",") &&
        scan_size(&rest, param->high, &region->width, &region->height) && !*rest)
        return 0;
    return param_misfit(param, text, err, "X,Y,WxH with whole numbers up to %.0f", param->high);
}

static bool is_within(struct point point, double high)
{
    return fabs(point.re) <= high && fabs(point.im) <= high;
}

static int parse_complex(const struct param *param, const char *text, void *field,
                         struct error *err)
{
    const char *rest = text;
    struct point *point = field;
    if (scan_complex(&rest, &point->re, &point->im) && !*rest && is_within(*point, param->high))
        return 0;
    return param_misfit(param, text, err, "RE,IM or RE+IMi with parts within %g", param->high);
}

static int parse_duration(const struct param *param, const char *text, void *field,
                          struct error *err)
{
    const char *rest = text;
    double *seconds = field;
    if (scan_duration(&rest, seconds) && !*rest && *seconds >= param->low &&
        *seconds <= param->high)
        return 0;
    return param_misfit(param, text, err, "a time such as 30s, 5m or 1h30m, from %gs to %gh",
                        param->low, param->high / 3600);
}

/* Past this, a program that reads JSON numbers as doubles would round an integer. */
#define EXACT_INTEGER_MAX (INT64_C(1) << 53)

static json_t *format_whole(const struct param *param, const void *field)
{
    int64_t value = *(const int64_t *)field;
    if (!is_in_range(param, value))
        return json_null();
    return llabs(value) <= EXACT_INTEGER_MAX ? json_integer(value)
                                             : json_sprintf("%lld", (long long)value);
}

json_t *param_number(double value)
{
    bool whole = value == floor(value) && fabs(value) <= (double)EXACT_INTEGER_MAX;
    return whole ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *format_real(const struct param *param, const void *field)
{
    double value = *(const double *)field;
    return value < param->low || value > param->high ? json_null() : param_number(value);
}

static json_t *format_switch(UNUSED const struct param *param, const void *field)
{
    return json_boolean(*(const bool *)field);
}

static json_t *format_choice(const struct param *param, const void *field)
{
    return json_string(param->choices[*(const int *)field]);
}

static json_t *format_size(UNUSED const struct param *param, const void *field)
{
    const struct size *size = field;
    return size->width ? json_sprintf("%dx%d", size->width, size->height) : json_null();
}

static json_t *format_region(UNUSED const struct param *param, const void *field)
{
    const struct rectangle *region = field;
    if (!region->width)
        return json_null();
    return json_sprintf("%d,%d,%dx%d", region->x, region->y, region->width, region->height);
}

/* A position or a complex number has no format function, because a field of zeros could equally
 * be a value or the lack of one. */
const struct param_type unread_type = { .parse = NULL };
const struct param_type whole_type = { parse_whole, NULL, format_whole, &whole_type_info };
const struct param_type real_type = { parse_real, NULL, format_real, &real_type_info };
const struct param_type switch_type = { parse_switch, NULL, format_switch, &switch_type_info };
const struct param_type choice_type = { parse_choice, NULL, format_choice, &choice_type_info };
const struct param_type name_type = { parse_name, NULL, NULL, &name_type_info };
const struct param_type text_type = { parse_text, finish_text, NULL, &text_type_info };
const struct param_type size_type = { parse_size, NULL, format_size, &size_type_info };
const struct param_type position_type = { parse_position, NULL, NULL, &position_type_info };
const struct param_type region_type = { parse_region, NULL, format_region, &region_type_info };
const struct param_type complex_type = { parse_complex, NULL, NULL, &complex_type_info };
const struct param_type duration_type = { parse_duration, NULL, format_real, &duration_type_info };
