/* A Life board and its engines, as the files of this folder see them. */
#pragma once

#include "gpu/kernels/hexagons.h"
#include "gpu/kernels/life_edges.h"
#include "gpu/life/life.h"
#include "gpu/ops.h"

struct life {
    struct queue *queue; /* that allocates and frees the planes */
    struct life_grid grid;
    struct life_rule rule;
    struct life_edges edges;
    bool has_seams; /* the edges are neither all dead nor those of a plain torus */
    const struct life_engine *engine;
    const struct life_program *program; /* or NULL */
    struct life_planes now, next;
    uint64_t generation;
    uint64_t unedited_steps; /* completed since the cells or the rule were last set */
    struct buffer workspace; /* of the engine, if it has one */
    int term_count;          /* in the workspace of Larger than Life */

    int pending_rows;  /* rows of `next` that are done, when a step takes several slices */
    int pending_depth; /* the generations in that step */
    double slice_rows; /* rows to step in a slice, counting a row once for each generation */
};

/* How one family of rules is stepped. */
struct life_engine {
    bool (*handles)(struct life_rule rule);
    /* Whether one pass may do several generations. If not, its depth and its rounds are 1. */
    bool multi_generation;
    /* Starts the kernels that compute the pass's rows, in every plane of `life->next`. */
    void (*step)(struct queue *queue, const struct life *life, const struct life_step_pass *pass);

    /* These may be NULL. An engine's workspace starts as zeros, and is then prepared for a rule. */
    size_t (*workspace_bytes)(struct life_rule rule, struct size board);
    void (*prepare)(struct life *life);
};

/* The engines for rule trees and for Larger than Life. */
size_t life_tree_bytes(struct life_rule rule, struct size board);
void life_tree_prepare(struct life *life);
void life_tree_step(struct queue *queue, const struct life *life,
                    const struct life_step_pass *step);
size_t life_larger_bytes(struct life_rule rule, struct size board);
void life_larger_prepare(struct life *life);
void life_larger_step(struct queue *queue, const struct life *life,
                      const struct life_step_pass *pass);

/* Call this after changing a board's cells or its rule. Any step that is under way starts again. */
static inline void life_restart_step(struct life *life)
{
    life->pending_rows = 0;
    life->unedited_steps = 0;
}

const struct life_engine *life_engine_for(struct life_rule rule);

/* After a step of one generation with dead edges, under a rule on 3 x 3 blocks: corrects the cells
 * of its rows that have neighbours across a seam. */
void life_step_border(struct queue *queue, const struct life *life,
                      const struct life_step_pass *step);

struct life_grid life_grid_for(struct size size, const struct life_rule *rule, bool torus);

/* The layout of a view's last frame. */
const struct trail_layout *life_view_layout(const struct life_view *view);

/* A pass that has only the rates at which trails fade in a frame. Its cells are shown at once, and
 * as old ones, unless it is softened, which needs a trail. */
struct trail_update_pass life_trail_rates(double elapsed, double trail);
void life_trail_soften(struct trail_update_pass *update, double elapsed, double trail);

/* Sets the pixels from one texel to the next, and how many of them are lit. */
void life_zoom_set_pitch(struct trail_zoom_pass *pass, double pitch);

enum { GAP_FROM_PIXELS = 5 }; /* smaller cells have no room for a line between them */

/* The side of the block of cells that a camera shows as one texel. */
static inline int life_camera_block(const struct life_camera *camera)
{
    return (int)MAX(ceil(1 / camera->cell_pixels - 1e-9), 1);
}

/* For texels of so many pixels, with that place among them in the middle of the frame. */
struct honeycomb honeycomb_around(double column, double row, double pitch, struct size frame);

/* Fills in all of `pass` but its texels and its colormap, for a camera over a hexagonal board. */
struct honeycomb honeycomb_aim(const struct life_framing *framing, struct size board,
                               const struct life_camera *camera, struct trail_zoom_pass *pass);
/* The most that any camera gets from that. */
struct size honeycomb_most_texels(const struct life_framing *framing, struct size board);

/* These paint texels that are up to date. With no honeycomb, the axes of `view` place them. */
void life_glow_draw(const struct life_glow *glow, const struct trail_zoom_pass *view,
                    const struct honeycomb *honeycomb, const struct frame *frame);
void honeycomb_draw_flat(const struct trail_zoom_pass *view, const struct honeycomb *honeycomb,
                         const struct frame *frame);

/* The words that so many rows take in one plane. */
static inline size_t life_words_in(const struct life *life, int rows)
{
    return (size_t)rows * (size_t)life->grid.words;
}
