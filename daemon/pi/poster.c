#include "daemon/pi/poster.h"

#include <math.h>
#include <stdlib.h>

#define CIRCLE_SHARE 0.82 /* of the room for it, at the most */
#define MARGIN_STEPS 0.8
#define DOT_SPACING_MIN 3.0      /* in pixels */
#define RULES_ACROSS_RADIUS 12.0 /* at the most, when the finest of them appear */
#define MIDDLE_PLACE 0.5         /* on the palette, of the circle's middle and of the soft text */

struct pi_poster {
    struct colormap *colormap;
    struct pi_figures *figures; /* or NULL */
    uint32_t background, ink, soft;
    double x, y, room; /* the circle's middle, and the radius that it and its halo may take */
};

struct layout {
    struct box circle, figures;
};

/* The design is 16 by 9 or 9 by 16, as large as fits and in the middle of the frame. */
static struct layout layout_for(struct size size)
{
    bool wide = size.width >= size.height;
    double width = wide ? 16 : 9, height = wide ? 9 : 16;
    double unit = MIN(size.width / width, size.height / height);
    double left = (size.width - width * unit) / 2, top = (size.height - height * unit) / 2;
    struct layout layout = wide ? (struct layout){ { 0, 0, 8.8, 9 }, { 8.9, 1.85, 6.4, 5.5 } }
                                : (struct layout){ { 0, 0.5, 9, 9 }, { 1, 9.8, 7, 5.3 } };
    struct box *boxes[] = { &layout.circle, &layout.figures };
    for (size_t i = 0; i < COUNT_OF(boxes); i++)
        *boxes[i] = (struct box){ left + boxes[i]->x * unit, top + boxes[i]->y * unit,
                                  boxes[i]->width * unit, boxes[i]->height * unit };
    return layout;
}

struct pi_poster *pi_poster_create(struct queue *queue, struct size size,
                                   const struct figure_colours *colours, int64_t last_radius)
{
    struct pi_poster *poster = malloc(sizeof *poster);
    if (!poster)
        return NULL;
    struct typesetter *typesetter = typesetter_create();
    struct layout layout = layout_for(size);
    struct box circle = typesetter ? layout.circle : (struct box){ 0, 0, size.width, size.height };
    *poster = (struct pi_poster){
        .colormap = colormap_create(queue),
        .figures =
            typesetter ? pi_figures_create(queue, typesetter, layout.figures, last_radius) : NULL,
        .background = colours->background,
        .ink = figure_colour(colours, 1),
        .soft = figure_colour(colours, MIDDLE_PLACE),
        .x = circle.x + circle.width / 2,
        .y = circle.y + circle.height / 2,
        .room = MIN(circle.width, circle.height) / 2,
    };
    bool complete = poster->colormap && (poster->figures || !typesetter);
    typesetter_destroy(typesetter);
    if (!complete) {
        pi_poster_destroy(poster);
        return NULL;
    }
    /* The middle of a built-in palette is too dull to fill a disc. */
    double first = MIDDLE_PLACE + (palette_is_built_in(colours->palette) ? 0.12 : 0);
    uint32_t entries[COLORMAP_SIZE];
    for (int i = 0; i < COLORMAP_SIZE; i++)
        entries[i] = figure_colour(colours, first + (1 - first) * i / (COLORMAP_SIZE - 1));
    colormap_fill(queue, poster->colormap, entries);
    return poster;
}

void pi_poster_destroy(struct pi_poster *poster)
{
    if (!poster)
        return;
    pi_figures_destroy(poster->figures);
    colormap_destroy(poster->colormap);
    free(poster);
}

/* The lines are a power of ten of lattice steps apart. They fade as they close up, and by the time
 * that the finest have gone, the next have taken their strength. */
static void rule_disc(struct poster *picture, double radius, double spacing, double strength)
{
    double decades = log10(radius / RULES_ACROSS_RADIUS), left = ceil(decades) - decades;
    picture->rule_spacing = (float)(spacing * pow(10, ceil(decades)));
    for (size_t i = 0; i < COUNT_OF(picture->rule_opacities); i++)
        picture->rule_opacities[i] =
            (float)(0.3 * strength * MIN(left + (double)i, 2) * (ceil(decades) + (double)i >= 0));
}

void pi_poster_draw(const struct pi_poster *poster, struct circle_view view,
                    struct circle_count counted, const struct frame *frame)
{
    double spacing = CIRCLE_SHARE * poster->room / (view.radius + MARGIN_STEPS);
    /* Dots cannot be shown while their count is still under way. */
    bool is_counted = counted.radius == (int64_t)view.radius;
    double dots = is_counted ? view.stillness * eased(spacing - DOT_SPACING_MIN) : 0;
    /* Among dots, the circle rests at each whole radius, and then moves quickly to the next. */
    double whole = floor(view.radius), resting = whole + eased(4 * (view.radius - whole) - 3);
    struct poster picture = {
        .background = poster->background,
        .ink = poster->ink,
        .opacity = (float)view.opacity,
        .x = (float)poster->x,
        .y = (float)poster->y,
        .radius = (float)(spacing * (view.radius + dots * (resting - view.radius))),
        .reach = (float)poster->room,
        .dots = (float)dots,
        /* Closer dots are not shown, and the kernel could not number them all. */
        .spacing = (float)MAX(spacing, DOT_SPACING_MIN),
        .lit = dots > 0 ? (int)counted.radius : 0,
    };
    rule_disc(&picture, view.radius, spacing, view.ruling);
    if (poster->figures)
        pi_figures_write(poster->figures, counted, poster->soft, &picture);
    poster_draw(&picture, poster->figures ? pi_figures_atlas(poster->figures) : NULL,
                poster->colormap, frame);
}
