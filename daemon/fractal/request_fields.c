#include "daemon/fractal/request_fields.h"

#include <math.h>

/* Anticlockwise, and exact at multiples of a right angle. */
static struct matrix rotation(double degrees)
{
    double rest = remainder(degrees, 90);
    double cosine = cos(rest * M_PI / 180), sine = sin(rest * M_PI / 180);
    struct matrix m = { cosine, -sine, sine, cosine };
    for (long quarters = lround((degrees - rest) / 90) & 3; quarters > 0; quarters--)
        m = (struct matrix){ -m.yx, -m.yy, m.xx, m.xy };
    return m;
}

static struct matrix product(struct matrix a, struct matrix b)
{
    return (struct matrix){ a.xx * b.xx + a.xy * b.yx, a.xx * b.xy + a.xy * b.yy,
                            a.yx * b.xx + a.yy * b.yx, a.yx * b.xy + a.yy * b.yy };
}

struct matrix fractal_request_transform(const struct fractal_request *request)
{
    double angle = request->stretch != 0 ? request->stretch_angle : 0;
    struct matrix stretch = { exp2(request->stretch), 0, 0, exp2(-request->stretch) };
    struct matrix flip = { 1, 0, 0, request->flip ? -1 : 1 };
    return product(product(flip, rotation(-angle)),
                   product(stretch, rotation(angle - request->rotate)));
}
