/* Water in motion: the grid, its clock, and all that disturbs it. It advances in steps of a fixed
 * length, so it is the same at any frame rate. */
#pragma once

#include "daemon/input/touches.h"
#include "daemon/water/drops.h"
#include "daemon/water/sources.h"

/* What keeps making waves. */
struct wave_makers {
    double wavelength;
    struct sources points;
    bool plane;          /* a plane wave comes in from the left */
    double travel;       /* how far the points move from side to side, at 0.6 of the wave speed */
    double burst_period; /* if not 0, the sources give a few cycles this often, in seconds */
    double rain;         /* drops a second */
    uint64_t seed;       /* of the rain */
};

/* Starts as zeros, and must be finished whether or not simulation_init() succeeds. */
struct simulation {
    struct wave_grid grid;
    struct wave_makers makers;
    struct drops drops;
    uint64_t steps;
    double ahead;     /* the part of a step by which the grid is ahead of the time to show */
    double agitation; /* how much visitors have lately disturbed the water, in taps */
    double wake_due;  /* seconds until a moving finger sheds its next ripples */
    double untouched; /* seconds since the last touch */
};

/* Returns false if memory runs out. */
bool simulation_init(struct simulation *simulation, struct queue *queue,
                     const struct wave_layout *layout, const struct medium *medium,
                     const struct wave_makers *makers);
void simulation_finish(struct simulation *simulation);

/* Carries on with the waves of `previous` if the grids are alike, and otherwise stays flat. */
void simulation_adopt(struct simulation *simulation, struct simulation *previous);

/* A tap makes a drop, and a drag a wake. The surface shows them at once. */
void simulation_touch(struct simulation *simulation, struct queue *queue,
                      const struct touches *touches);

/* Time that would take too long to simulate in one frame is skipped. */
void simulation_advance(struct simulation *simulation, struct queue *queue, double seconds);

/* The time that has been simulated. */
double simulation_seconds(const struct simulation *simulation);
