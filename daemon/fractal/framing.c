/* The plane is split into ever smaller squares, to find the point of the set that needs the largest
 * view. A square is dropped once ball arithmetic shows that all of it escapes, so thin filaments
 * and dust are not missed as they would be by samples. */
#include "daemon/fractal/framing.h"

#include <complex.h>
#include <math.h>

enum { ITERATIONS = 40 };

#define SMALLEST_SQUARE 0.002 /* half its side */
#define REACH_MAX 8           /* parts of a set that are farther from zero are ignored */
#define MARGIN 1.08
#define SPAN_MAX 1e6 /* as a request allows */

struct search {
    const struct fractal_request *request;
    struct point across, up; /* a point's dot product with each is a span that it needs */
    double span;             /* the largest that has been needed so far */
};

static double complex complex_of(double re, double im)
{
    return re + im * I;
}

static bool all_escapes(const struct fractal_request *request, struct point middle, double radius)
{
    const struct formula *formula = request->formula;
    struct point scale = request->c_scale;
    double complex z = complex_of(middle.re, middle.im);
    double complex c = formula->julia ? complex_of(request->c.rounded.re, request->c.rounded.im)
                                      : complex_of(middle.re * scale.re, middle.im * scale.im);
    double c_radius = formula->julia ? 0 : radius * MAX(fabs(scale.re), fabs(scale.im));
    for (int i = 0; i < ITERATIONS && radius < REACH_MAX; i++) {
        double size = cabs(z), least = size - radius;
        if (least > request->radius ||
            (least > 1 && pow(least, request->power) - cabs(c) - c_radius > least))
            return true;
        if (formula->fold)
            z = complex_of(fabs(creal(z)), fabs(cimag(z)));
        double raised = pow(size, request->power), angle = carg(z) * request->power;
        z = raised * complex_of(cos(angle), formula->conjugate ? -sin(angle) : sin(angle)) + c;
        radius = pow(size + radius, request->power) - raised + c_radius;
    }
    return false;
}

/* The span that a square needs along one side of the picture. */
static double span_along(struct point side, struct point offset, double half)
{
    return fabs(side.re * offset.re + side.im * offset.im) + (fabs(side.re) + fabs(side.im)) * half;
}

static double span_of(const struct search *search, struct point middle, double half)
{
    struct point center = search->request->formula->center;
    struct point offset = { middle.re - center.re, middle.im - center.im };
    return MAX(span_along(search->across, offset, half), span_along(search->up, offset, half));
}

static void search_squares(struct search *search)
{
    struct square {
        struct point middle;
        double half;
    } stack[64] = { { .half = REACH_MAX } }; /* each halving adds three */
    for (int count = 1; count > 0;) {
        struct square square = stack[--count];
        double span = span_of(search, square.middle, square.half), half = square.half / 2;
        if (span <= search->span ||
            all_escapes(search->request, square.middle, square.half * M_SQRT2))
            continue;
        if (square.half < SMALLEST_SQUARE) {
            search->span = span;
            continue;
        }
        /* The quarter that needs the most goes on top, since a find there rules out the rest. */
        struct square *quarters = &stack[count];
        for (int i = 0; i < 4; i++) {
            struct square quarter = { { square.middle.re + (i & 1 ? half : -half),
                                        square.middle.im + (i & 2 ? half : -half) },
                                      half };
            int at = i;
            for (; at > 0 && span_of(search, quarters[at - 1].middle, half) >
                                 span_of(search, quarter.middle, half);
                 at--)
                quarters[at] = quarters[at - 1];
            quarters[at] = quarter;
        }
        count += 4;
    }
}

double framing_span(const struct fractal_request *request)
{
    double aspect = (double)request->size.width / request->size.height;
    double usual = request->formula->span;
    if (request->power <= 1) /* such a set need not be bounded */
        return usual / MIN(aspect, 1);

    /* These are the rows of the transform's inverse, apart from their signs. */
    struct matrix m = fractal_request_transform(request);
    struct search search = {
        request, { 2 * m.yy / aspect, -2 * m.xy / aspect }, { -2 * m.yx, 2 * m.xx }, usual
    };
    search_squares(&search);
    return search.span > usual ? MIN(ceil(search.span * MARGIN * 10) / 10, SPAN_MAX) : usual;
}
