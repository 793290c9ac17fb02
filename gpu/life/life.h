/* Life boards and their views, as the daemon uses them. What backend.h says of queues and
 * constructors holds here too. */
#pragma once

#include "gpu/backend.h"
#include "gpu/life/life_rule.h"

struct life_soup {
    uint64_t seed;
    double density;
    struct rectangle region;
    bool round; /* the soup fills only the ellipse within the region */
};

/* A board, which starts as an empty B3/S23 torus at generation 0. */
struct life;

struct life *life_create(struct queue *queue, int width, int height);
void life_destroy(struct life *life);
struct size life_size(const struct life *life);
struct life_rule life_rule_of(const struct life *life);
size_t life_memory_bytes(int width, int height, struct life_rule rule);

/* If the number of states changes, dying cells die and their planes are allocated afresh, on the
 * queue that made the board; if memory then runs out, nothing changes and the result is false.
 * The workspace of a tree or of Larger than Life is replaced likewise. If
 * life_rules_share_memory(), the call allocates nothing and uses no queue. Larger than Life needs a
 * torus or dead edges. */
bool life_set_rule(struct life *life, struct life_rule rule, bool torus);

/* Follows life_set_rule(), whose `torus` must be life_edges_are_torus() of these edges. */
struct life_edges;
void life_set_edges(struct life *life, const struct life_edges *edges);

/* A rule that is compiled for boards of one size and one kind of edges. A board gives the same
 * cells with it as without it, but up to tens of times sooner. */
struct life_program;

/* `cell_updates` is the work to come. Returns NULL if a program would not pay for itself, or cannot
 * be had. The GPU compiles in the background, and a board starts to use the result once it is
 * there. */
struct life_program *life_program_create(struct queue *queue, struct size size,
                                         const struct life_rule *rule, bool torus,
                                         double cell_updates);
void life_program_destroy(struct life_program *program);

/* The program, which may be NULL, must be that of the board's present rule and edges. The board
 * borrows it until the next life_set_rule(). */
void life_set_program(struct life *life, const struct life_program *program);

/* Exchanges the live cells and the generations of two boards of one size, in constant time. Each
 * board keeps its own rule and its own dying cells. */
void life_swap_cells(struct life *a, struct life *b);

/* Replaces the cells of a region. Each depends only on the seed, the density and its position. */
void life_fill_random(struct queue *queue, struct life *life, const struct life_soup *soup);

/* A solid line from one cell to another, with random cells within `radius` of it. Places may be off
 * the board: a torus repeats itself there, and a board with dead edges has nothing. */
struct life_stroke {
    int from_x, from_y, x, y;
    double radius;
    struct rectangle bounds; /* nothing is drawn outside */
    uint64_t seed;
    double density;
    bool hexagonal; /* distances are measured as the board is shown; see honeycomb.h */
};

/* Brings a stroke's cells to life, and leaves all others as they are. A generation that takes
 * several slices carries on where it was. `view`, unless it is NULL, shows those cells at their
 * brightest in its next frame. */
struct life_view;
void life_draw_stroke(struct queue *queue, struct life *life, struct life_view *view,
                      const struct life_stroke *stroke);

/* Rows are copied as planes of bits: cell x is bit x % 8 of byte x / 8, and the padding is zero. */
int life_plane_count(struct life_rule rule);
size_t life_row_bytes(int width);
void life_write_rows(struct queue *queue, struct life *life, int plane, int top, int rows,
                     const uint8_t *bits);
void life_read_rows(struct queue *queue, struct life *life, int plane, int top, int rows,
                    uint8_t *bits);

/* Plane 0 holds the live cells, and the others the binary digits of a dying state less one. */
static inline bool life_plane_holds(int plane, int state)
{
    return plane == 0 ? state == 1 : state > 1 && (state - 1) >> (plane - 1) & 1;
}

/* Counts the cells that are not dead, in some rows. */
uint64_t life_population(struct queue *queue, struct life *life, int top, int rows);

enum { LIFE_TILES_MAX = 1024 };

/* Cuts a region into tiles, and writes for each, row by row, the share of its cells that have been
 * born or have died since the last call with this `memory`, which has life_changes_bytes(). The
 * share of a tile with a side of more than 32 cells is an estimate. */
void life_measure_changes(struct queue *queue, const struct life *life, struct buffer *memory,
                          struct rectangle region, struct size tiles, float *shares);
size_t life_changes_bytes(void);

enum { LIFE_MARGIN_MAX = 1024 };

/* The fewest dead cells between any other cell and an edge, up to LIFE_MARGIN_MAX. The left and
 * right edges count if `across`, and the others if `down`. `memory` has life_margin_bytes(). */
int life_measure_margin(struct queue *queue, const struct life *life, struct buffer *memory,
                        bool across, bool down);
size_t life_margin_bytes(struct size board);

/* How many rows can be filled, copied or counted in about one slice. */
int life_band_rows(const struct life *life);

/* Does one slice of the work towards generation `goal`. The board is always whole: a generation
 * that takes several slices appears when it is complete. */
void life_advance(struct queue *queue, struct life *life, uint64_t goal);
uint64_t life_generation(const struct life *life);
void life_set_generation(struct life *life, uint64_t generation);

/* Shows part of a board in frames of one size, and remembers each cell's trail. */
struct life_view;

struct life_framing {
    int width, height;  /* pixels */
    double cell_pixels; /* a whole number; or below 1, for a pixel to show the density of cells */
    /* In cells from the board's top-left corner. The view wraps round a torus, and stops at a dead
     * edge. */
    double centre_x, centre_y;
    bool torus;
    bool hexagonal; /* see honeycomb.h */
};

#define HEXAGON_ROW_PITCH 0.8660254037844386 /* from row to row, in widths of a cell */

/* Reads only the board's size, so another thread may be advancing the board. The destructor does
 * not touch the board. */
struct life_view *life_view_create(struct queue *queue, struct life *life,
                                   const struct life_framing *framing);
void life_view_destroy(struct life_view *view);
size_t life_view_memory_bytes(const struct life_framing *framing, struct size board);

/* The place on the board that is in the middle of the frame, in cells, and the size of a cell. */
struct life_camera {
    double x, y, cell_pixels;
};

/* The camera that the view's framing comes to, once it is aligned with the pixels. */
struct life_camera life_framing_camera(const struct life_framing *framing, struct size board);

/* Before a view's first frame: gives it the memory to follow any camera, which is so many bytes in
 * place of its own. If memory runs out, the result is false and the view can only be destroyed. */
bool life_view_allow_camera(struct queue *queue, struct life_view *view);
size_t life_view_camera_bytes(const struct life_framing *framing, struct size board);

/* From its next frame on, such a view shows what the camera sees, or with NULL its own framing.
 * Trails stay on their cells. The camera must not look past a dead edge, except that a board which
 * is smaller than the frame lies in the middle of it. */
void life_view_set_camera(struct life_view *view, const struct life_camera *camera);

/* Draws the cells round, over a haze that marks where they have lately been born. The first
 * GLOW_HAZE_ENTRIES of the colormap run from the background to the densest haze, and the rest from
 * an old cell to a newborn one. */
struct life_glow {
    struct buffer *buffer; /* of life_glow_bytes() */
    double strength;       /* from 0 to 1 */
};

enum { GLOW_HAZE_ENTRIES = COLORMAP_SIZE / 2 };

size_t life_glow_bytes(struct size frame);

/* From its next frame on, the view has this glow, or none if it has no buffer. */
void life_view_set_glow(struct life_view *view, struct life_glow glow);

/* From its next frame on, the view shows each state in a colour of its own, with no trail. The
 * colormap then has LIFE_STATE_SHADES entries for each state, from the background to that colour.
 */
enum { LIFE_STATE_SHADES = COLORMAP_SIZE / LIFE_STATES_MAX };
void life_view_show_states(struct life_view *view, bool shows_states);

/* `elapsed` is the time since the last frame and `trail` how long a dead cell takes to fade, in
 * seconds. With no trail, a colour depends on nothing but the present state. */
void life_view_draw(struct life_view *view, double elapsed, double trail,
                    const struct colormap *colormap, const struct frame *frame);
