#include "clients/shared/transform.h"

#include <math.h>

#include "common/number.h"

enum { WALL_SIDE_MAX = 16, BEZEL_MAX = 4096, FRAME_SIDE_MAX = 8192 };

static int parse_wall(const struct param *param, const char *text, void *field, struct error *err)
{
    const char *rest = text;
    int64_t columns, rows, bezel = 0;
    if (!scan_whole(&rest, &columns) || !scan_mark(&rest, "xX") || !scan_whole(&rest, &rows) ||
        (scan_mark(&rest, ",") && !scan_whole(&rest, &bezel)) || *rest || MIN(columns, rows) < 1 ||
        MAX(columns, rows) > WALL_SIDE_MAX || bezel < 0 || bezel > BEZEL_MAX)
        return param_misfit(param, text, err, "COLUMNSxROWS or COLUMNSxROWS,BEZEL, up to %dx%d,%d",
                            WALL_SIDE_MAX, WALL_SIDE_MAX, BEZEL_MAX);
    *(struct wall *)field = (struct wall){ (int)columns, (int)rows, (int)bezel };
    return 0;
}

static const struct param_type wall_type = { .parse = parse_wall };

const struct param transform_params[] = {
    { PARAM(struct transform, rotate, choice), "0", "degrees, clockwise",
      CHOICES("0", "90", "180", "270") },
    { PARAM(struct transform, scale, choice), "fit", "how the picture meets the screen",
      CHOICES("fit", "fill", "stretch") },
    { PARAM(struct transform, crop, region), NULL, "the part of the frame to show", 0,
      FRAME_SIDE_MAX },
    { PARAM(struct transform, wall, wall), "1x1", "the screens that share the picture" },
    { PARAM(struct transform, tile, whole), NULL, "a place in the wall", 1,
      WALL_SIDE_MAX *WALL_SIDE_MAX },
    { 0 },
};

int transform_check(const struct transform *transform, struct error *err)
{
    const struct wall *wall = &transform->wall;
    if (transform->tile > wall->columns * wall->rows)
        return REFUSE(err, "tile", "a wall of %dx%d has no tile %d", wall->columns, wall->rows,
                      (int)transform->tile);
    return 0;
}

/* Returns the part of the frame to show. A crop that lies wholly outside the frame is ignored,
 * since it would leave the screen black. */
static struct rectangle cropped(struct rectangle crop, struct size frame)
{
    crop.width = MIN(crop.width, frame.width - crop.x);
    crop.height = MIN(crop.height, frame.height - crop.y);
    return crop.width > 0 && crop.height > 0
               ? crop
               : (struct rectangle){ 0, 0, frame.width, frame.height };
}

static struct rectangle scale_onto(struct rectangle source, struct size canvas, int scale)
{
    double across = (double)canvas.width / source.width,
           down = (double)canvas.height / source.height;
    if (scale != SCALE_STRETCH)
        across = down = scale == SCALE_FIT ? MIN(across, down) : MAX(across, down);
    int width = (int)CLAMP(round(source.width * across), 1, 1 << 28),
        height = (int)CLAMP(round(source.height * down), 1, 1 << 28);
    return (struct rectangle){ (canvas.width - width) / 2, (canvas.height - height) / 2, width,
                               height };
}

struct rectangle rectangle_rotate(struct rectangle part, struct size whole, int quarter_turns)
{
    for (int turn = 0; turn < quarter_turns; turn++) {
        part = (struct rectangle){ whole.height - part.y - part.height, part.x, part.height,
                                   part.width };
        SWAP(whole.width, whole.height);
    }
    return part;
}

static struct size upright_size(const struct transform *transform, struct size screen)
{
    return transform->rotate % 2 ? (struct size){ screen.height, screen.width } : screen;
}

struct size transform_wall_size(const struct transform *transform, struct size screen)
{
    const struct wall *wall = &transform->wall;
    struct size upright = upright_size(transform, screen);
    return (struct size){ wall->columns * (upright.width + wall->bezel) - wall->bezel,
                          wall->rows * (upright.height + wall->bezel) - wall->bezel };
}

struct placement transform_place(const struct transform *transform, struct size frame,
                                 struct size screen)
{
    const struct wall *wall = &transform->wall;
    struct size upright = upright_size(transform, screen);
    struct size pitch = { upright.width + wall->bezel, upright.height + wall->bezel };
    struct size canvas = transform_wall_size(transform, screen);
    struct rectangle source = cropped(transform->crop, frame),
                     area = scale_onto(source, canvas, transform->scale);
    int tile = (int)MAX(transform->tile - 1, 0);
    area.x -= tile % wall->columns * pitch.width;
    area.y -= tile / wall->columns % wall->rows * pitch.height;
    return (struct placement){ source, rectangle_rotate(area, upright, transform->rotate) };
}

struct fraction fraction_rotate(struct fraction point, int quarter_turns)
{
    for (int turn = 0; turn < quarter_turns; turn++)
        point = (struct fraction){ 1 - point.y, point.x };
    return point;
}

struct frame_place transform_locate(const struct transform *transform, struct size frame,
                                    struct size screen, struct fraction point)
{
    struct placement placement = transform_place(transform, frame, screen);
    struct rectangle source = placement.source, area = placement.area;
    point.x = (point.x * screen.width - area.x) / area.width;
    point.y = (point.y * screen.height - area.y) / area.height;
    point = fraction_rotate(point, 4 - transform->rotate);
    return (struct frame_place){
        (source.x + CLAMP(point.x, 0, 1) * source.width) / frame.width,
        (source.y + CLAMP(point.y, 0, 1) * source.height) / frame.height,
        .on_picture = MIN(point.x, point.y) >= 0 && MAX(point.x, point.y) <= 1,
    };
}
