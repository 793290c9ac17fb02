/* Where a frame goes on a screen: cropped, scaled, spread over a wall of screens, and rotated.
 * Also the way back, from a touch on the screen to its place in the frame. */
#pragma once

#include "common/cli.h"
#include "common/params/types.h"

enum scaling { SCALE_FIT, SCALE_FILL, SCALE_STRETCH };

struct wall {
    int columns, rows;
    int bezel; /* the gap between two screens' pictures, in their pixels */
};

struct transform {
    int rotate;            /* quarter turns, clockwise */
    int scale;             /* enum scaling */
    struct rectangle crop; /* 0 wide for the whole frame */
    struct wall wall;
    int64_t tile; /* this screen's place in the wall, from 1 in reading order; 0 if not given */
};

extern const struct param transform_params[];

#define TRANSFORM_HELP                                                                   \
    "  --rotate DEGREES   0, 90, 180 or 270, clockwise\n"                                \
    "  --scale HOW        fit (the default), fill or stretch\n"                          \
    "  --crop X,Y,WxH     show only this part of the frame\n"                            \
    "  --wall CxR[,BEZEL] spread it over so many columns and rows, BEZEL pixels apart\n" \
    "  --tile N           this screen's place in the wall, from 1 in reading order\n"

/* Checks the keys against each other: the tile must be in the wall. */
int transform_check(const struct transform *transform, struct error *err);

/* Returns where a part of a picture lies after the whole has been turned clockwise. */
struct rectangle rectangle_rotate(struct rectangle part, struct size whole, int quarter_turns);

/* The pixels of a whole wall of such screens, bezels included, as someone who faces it sees it. */
struct size transform_wall_size(const struct transform *transform, struct size screen);

struct placement {
    struct rectangle source; /* the part of the frame to show, before rotation */
    struct rectangle area;   /* where that lands on the screen, perhaps beyond its edges */
};

struct placement transform_place(const struct transform *transform, struct size frame,
                                 struct size screen);

/* A point of a rectangle, from 0, 0 at its top left corner to 1, 1 at its bottom right. */
struct fraction {
    double x, y;
};

/* Returns where a point lies after its rectangle has been turned clockwise. */
struct fraction fraction_rotate(struct fraction point, int quarter_turns);

struct frame_place {
    double x, y;     /* fractions of the whole frame */
    bool on_picture; /* if not, as on a black bar, this is the nearest place that is */
};

/* The inverse of transform_place(): returns the place in the frame that a point of the screen
 * shows. */
struct frame_place transform_locate(const struct transform *transform, struct size frame,
                                    struct size screen, struct fraction point);
