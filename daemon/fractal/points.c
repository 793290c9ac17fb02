#include "daemon/fractal/points.h"

#include <math.h>
#include <strings.h>

#include "common/number.h"
#include "common/params/lines.h"

/* As a spreadsheet saves a pair, or as a complex number is typed. */
static bool scan_point(const char *line, struct point *point)
{
    const char *rest = line;
    if (scan_real(&rest, &point->re)) {
        scan_mark(&rest, ",;");
        if (scan_real(&rest, &point->im) && !*rest)
            return true;
    }
    return scan_complex(&line, &point->re, &point->im) && !*line;
}

static int read_points(struct lines *lines, double high, struct bytes *points, struct error *err)
{
    for (const char *line; (line = lines_next(lines));) {
        struct point point;
        if (points->size == 0 && strcasecmp(line, "re,im") == 0)
            continue;
        if (!scan_point(line, &point) || fabs(point.re) > high || fabs(point.im) > high)
            return FAIL(err, -EINVAL, "line %d: \"%.40s\" is not RE,IM with parts within %g",
                        lines->number, line, high);
        if (bytes_append(points, &point, sizeof point) < 0)
            return FAIL_MEMORY(err);
    }
    return points->size ? 0 : FAIL(err, -EINVAL, "there are no points; give RE,IM on each line");
}

static int parse_points(const struct param *param, const char *text, void *field, struct error *err)
{
    struct lines lines;
    int r = lines_init(&lines, text, err);
    if (r == 0)
        r = read_points(&lines, param->high, field, err);
    lines_finish(&lines);
    return r;
}

static void finish_points(void *field)
{
    bytes_finish(field);
}

const struct param_type points_type = { .parse = parse_points, .finish = finish_points };
