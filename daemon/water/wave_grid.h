/* The grid on which the wave equation is solved.
 *
 * Lengths in this folder are fractions of the frame's height unless they say otherwise, and places
 * are measured from its top-left corner. The grid depends on the frame's shape but not on its size,
 * so the water is the same at any size. */
#pragma once

#include "gpu/backend.h"
#include "gpu/kernels/wave.h"

#define WAVE_SPEED 0.125  /* of a wave in open water, in heights a second */
#define WAVE_COURANT 0.45 /* the cells that it crosses in a step */
#define WAVE_MARGIN 0.1   /* the least width of the hidden border */

#define USUAL_WAVELENGTH 0.055
#define POOL_VISCOSITY 0.02

enum { ASPECT_MAX = 100 }; /* the widest frame, in heights */

struct place {
    double x, y;
};

struct wave_layout {
    double aspect;     /* the frame's width */
    int per_height;    /* cells */
    int border;        /* the cells that lie beyond each edge of the frame */
    int width, height; /* cells, the border included */
};

struct wave_layout wave_layout_for(struct size frame, double wavelength);

static inline size_t wave_layout_cells(const struct wave_layout *layout)
{
    return (size_t)layout->width * (size_t)layout->height;
}

static inline double wave_layout_steps_a_second(const struct wave_layout *layout)
{
    return WAVE_SPEED * layout->per_height / WAVE_COURANT;
}

/* These convert either coordinate between a place and the index of the cell that is centred there.
 */
static inline double wave_layout_cell(const struct wave_layout *layout, double place)
{
    return place * layout->per_height + layout->border - 0.5;
}

static inline double wave_layout_place(const struct wave_layout *layout, double cell)
{
    return (cell + 0.5 - layout->border) / layout->per_height;
}

/* What the waves travel through. */
struct medium {
    const float *speeds; /* for each cell, as a share of WAVE_SPEED, and 0 in a wall; or NULL */
    bool reflects;       /* the frame's edges are walls; otherwise the border absorbs */
    double damping;      /* the rate at which every wave decays, a second */
    double viscosity;    /* see struct wave_step_pass */
};

/* Starts as zeros, and must be finished whether or not wave_grid_init() succeeds. */
struct wave_grid {
    struct wave_layout layout;
    struct buffer *previous, *present, *next;
    struct buffer *courant_squared, *retained;
    float viscosity;
};

size_t wave_grid_memory_bytes(const struct wave_layout *layout);

/* The water starts flat. Returns false if memory runs out. */
bool wave_grid_init(struct wave_grid *grid, struct queue *queue, const struct wave_layout *layout,
                    const struct medium *medium);
void wave_grid_finish(struct wave_grid *grid);

/* Exchanges the waves of two grids, unless their layouts differ. Returns whether it did. */
bool wave_grid_swap_waves(struct wave_grid *a, struct wave_grid *b);

struct wave_sources {
    int count;
    struct wave_source sources[WAVE_SOURCES_MAX];
};

void wave_grid_step(struct wave_grid *grid, struct queue *queue,
                    const struct wave_sources *sources);

/* Presses a round dent into the water if the two places are the same, and otherwise a groove. */
void wave_grid_dent(struct wave_grid *grid, struct queue *queue, struct place from, struct place to,
                    double radius, double depth);
