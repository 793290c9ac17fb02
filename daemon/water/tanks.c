#include "daemon/water/tanks.h"

#define BARRIER_PLACE (-0.34) /* from the middle, as a fraction of the frame's width */
#define HALF_THICKNESS 0.009

/* The distance from a barrier across the tank, at `from_gap` from the middle of its nearest gap. */
static double barrier(double x, double aspect, double from_gap, double gap)
{
    double across = fabs(x - BARRIER_PLACE * aspect) - HALF_THICKNESS,
           along = gap / 2 - fabs(from_gap);
    return MAX(across, along);
}

static double single_slit(double x, double y, double aspect)
{
    return barrier(x, aspect, y, 0.1);
}

static double double_slit(double x, double y, double aspect)
{
    return barrier(x, aspect, fabs(y) - 0.1, 0.05);
}

static double grating(double x, double y, double aspect)
{
    const double pitch = 0.1;
    return barrier(x, aspect, y - pitch * CLAMP(round(y / pitch), -2, 2), 0.045);
}

/* The flat face is towards the source. The other is the hyperbola that brings a plane wave to a
 * point, a focal length beyond its tip. */
static double lens(double x, double y, double aspect)
{
    const double index = 1 / SHALLOW_SPEED, focal_length = 0.62, thickness = 0.17;
    double tip = MIN(-0.12 * aspect, 0.2), behind = tip - x;
    double to_focus = hypot(focal_length + behind, y);
    double curved = (to_focus - focal_length - index * behind) /
                    hypot((focal_length + behind) / to_focus - index, y / to_focus);
    return MAX(curved, behind - thickness);
}

static double mirror(double x, double y, double aspect)
{
    const double focal_length = 0.3, half_height = 0.45;
    double vertex = MIN(0.45 * aspect, 0.55);
    double from_curve =
        (x - vertex + y * y / (4 * focal_length)) / hypot(1, y / (2 * focal_length));
    return MAX(fabs(from_curve) - 1.5 * HALF_THICKNESS, fabs(y) - half_height);
}

static struct place ellipse_radii(double aspect)
{
    return (struct place){ MIN(0.47 * aspect, 0.8), 0.46 };
}

static double ellipse_room(double x, double y, double aspect)
{
    struct place radii = ellipse_radii(aspect);
    double scaled = hypot(x / radii.x, y / radii.y);
    double gradient = hypot(x / (radii.x * radii.x), y / (radii.y * radii.y));
    double inside = gradient > 0 ? (1 - scaled) * scaled / gradient : radii.y;
    return MAX(inside, -inside - 2 * HALF_THICKNESS);
}

/* Its edge meets the waves at 45 degrees. */
static double shelf(double x, double y, double aspect)
{
    return (-0.1 * aspect - x - y) * M_SQRT1_2;
}

static const struct tank tanks[] = {
    { "pool", .damping = 0.3, .contrast = 1, .is_pool = true },
    { "open", .damping = 0.03, .contrast = 4 },
    { "single-slit", single_slit, .source = SOURCE_PLANE, .damping = 0.01, .contrast = 14 },
    { "double-slit", double_slit, .source = SOURCE_PLANE, .damping = 0.01, .contrast = 14 },
    { "grating", grating, .source = SOURCE_PLANE, .damping = 0.01, .contrast = 6 },
    { "lens", .shallows = lens, .source = SOURCE_PLANE, .damping = 0.02, .contrast = 1 },
    { "mirror", mirror, .source = SOURCE_PLANE, .burst_period = 4.5, .damping = 0.02,
      .contrast = 2 },
    { "ellipse", ellipse_room, .source = SOURCE_FOCUS, .burst_period = 5.5, .damping = 0.07,
      .contrast = 12 },
    { "refraction", .shallows = shelf, .source = SOURCE_PLANE, .damping = 0.01, .contrast = 5 },
    { "doppler", .source = SOURCE_MOVING, .damping = 0.03, .contrast = 6 },
};

const struct tank *tank_at(size_t index)
{
    return index < COUNT_OF(tanks) ? &tanks[index] : NULL;
}

static const char *tank_name_at(UNUSED const void *context, size_t index)
{
    return tank_at(index) ? tank_at(index)->name : NULL;
}

static int parse_tank(UNUSED const struct param *param, const char *text, void *field,
                      struct error *err)
{
    int index = param_choose(text, tank_name_at, NULL, err);
    *(const struct tank **)field = tank_at((size_t)index);
    return MIN(index, 0);
}

static json_t *format_tank(UNUSED const struct param *param, const void *field)
{
    return json_string((*(const struct tank *const *)field)->name);
}

static const struct type_info tank_type_info = {
    "choice",
    "TANK",
    CHOICES("pool", "open", "single-slit", "double-slit", "grating", "lens", "mirror", "ellipse",
            "refraction", "doppler"),
};

const struct param_type tank_type = { parse_tank, .format = format_tank, .info = &tank_type_info };

void tank_add_sources(const struct tank *tank, double aspect, struct wave_makers *makers)
{
    struct place radii = ellipse_radii(aspect);
    double squares = radii.x * radii.x - radii.y * radii.y;
    makers->plane = tank->source == SOURCE_PLANE;
    makers->burst_period = tank->burst_period;
    if (tank->source == SOURCE_FOCUS)
        makers->points = (struct sources){
            1, { { 0.5 - sqrt(MAX(squares, 0)) / aspect, 0.5 - sqrt(MAX(-squares, 0)) } }
        };
    if (tank->source == SOURCE_MOVING) {
        makers->points = (struct sources){ 1, { { 0.5, 0.5 } } };
        makers->travel = 0.35 * aspect;
    }
}
