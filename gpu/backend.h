/* The only door to the arithmetic. Behind it, CUDA or the CPU does the same work with the same
 * results.
 *
 * Work goes through a lane, which one thread uses at a time. A lane runs its work in order, and
 * may still be at it when a call returns: results in a frame are there after lane_wait(), and
 * results that a function returns are there at once. Constructors return NULL when memory runs
 * out, and destructors accept NULL. Nothing else can fail, short of a device fault. */
#pragma once

#include <stdbool.h>

#include "common/error.h"
#include "common/picture.h"

/* Back ends and lanes */

struct backend;
struct lane;

/* Told of a device fault. The device is of no more use to this process, so it must not return. */
typedef void (*fault_handler)(const char *message);

/* Opens "cuda", "cpu" (the best tier that this processor runs), or one tier such as "cpu:avx2". */
int backend_open(const char *variant, fault_handler on_fault, struct backend **out,
                 struct error *err);
void backend_close(struct backend *backend);

/* Lists "cuda" and each CPU tier of this build, present on this machine or not, then NULL. */
const char *backend_variant(size_t index);

const char *backend_name(const struct backend *backend);
const char *backend_device(const struct backend *backend);

enum lane_kind {
    LANE_FRAMES, /* goes first */
    LANE_JOBS,   /* takes what is left; on the CPU, opening it lowers the caller's own priority */
};

struct lane *lane_create(struct backend *backend, enum lane_kind kind);
void lane_destroy(struct lane *lane);

/* Sleeps until the lane's work is done. */
void lane_wait(struct lane *lane);

/* Frames */

/* Host memory that frames are drawn into: directly, or by way of a staged copy of `frame_bytes`
 * if the device refuses to map it. */
struct target;

struct target *target_create(struct lane *lane, void *memory, size_t bytes, size_t frame_bytes);
void target_destroy(struct target *target);
bool target_is_staged(const struct target *target);

struct frame {
    struct target *target;
    struct picture picture; /* within the target's memory, and aligned to 16 bytes */
};

/* A table of colours, kept where the back end can reach it. */
enum { RAMP_SIZE = 8192 };
struct ramp;

struct ramp *ramp_create(struct lane *lane);
void ramp_destroy(struct ramp *ramp);
void ramp_fill(struct ramp *ramp, const uint32_t colours[RAMP_SIZE]);

/* The ripple */

enum { RIPPLE_SOURCES_MAX = 16 };

struct ripple {
    double step;
    double scale;
    int source_count;
    double sources[RIPPLE_SOURCES_MAX][2]; /* x and y, as fractions of the frame */
};

/* The wave's height, from -1 to 1, picks a colour along the ramp. */
void ripple_draw(const struct ripple *ripple, const struct ramp *ramp, const struct frame *frame);

/* Life */

enum { LIFE_STATES_MAX = 256 };

/* State 0 is dead and 1 alive. Any others are those of a Generations rule: a cell that does not
 * survive passes through each in turn. */
struct life_rule {
    uint16_t birth, survival; /* bit n is set if n neighbours do it */
    uint16_t dying_states;
};

#define LIFE_CONWAY ((struct life_rule){ 1 << 3, 1 << 2 | 1 << 3, 0 })

struct life_soup {
    uint64_t seed;
    double density;
    struct rectangle region;
    bool round; /* it fills only the ellipse within the region */
};

/* A board, which starts as an empty B3/S23 torus at generation 0. */
struct life;

struct life *life_create(struct lane *lane, int width, int height);
void life_destroy(struct life *life);
size_t life_memory_bytes(int width, int height, struct life_rule rule);

/* If the number of states changes, dying cells die. If memory runs out, it changes nothing and
 * returns false. */
bool life_set_rule(struct life *life, struct life_rule rule, bool torus);

/* Replaces the cells of a region. Each depends only on the seed, the density and its position. */
void life_sow(struct life *life, const struct life_soup *soup);

/* Rows travel as planes of bits: cell x is bit x % 8 of byte x / 8, and the padding is zero. */
int life_plane_count(struct life_rule rule);
size_t life_row_bytes(int width);
void life_write_rows(struct life *life, int plane, int top, int rows, const uint8_t *bits);
void life_read_rows(struct life *life, int plane, int top, int rows, uint8_t *bits);

/* Plane 0 holds the live cells, and the others the binary digits of a dying state less one. */
static inline bool life_plane_holds(int plane, int state)
{
    return plane == 0 ? state == 1 : state > 1 && (state - 1) >> (plane - 1) & 1;
}

/* The cells that are not dead. */
uint64_t life_population(struct life *life, int top, int rows);

/* Remembers a board's cells, in order to tell how many have come or gone since the last look. */
struct life_memory;

struct life_memory *life_memory_create(struct life *life);
void life_memory_destroy(struct life_memory *memory);
uint64_t life_memory_changes(struct life_memory *memory);

/* How many rows can be sown, moved or counted in about one slice. */
int life_band_rows(const struct life *life);

/* Does one slice of the work towards generation `goal`. The board is always whole: a generation
 * that takes several slices appears when it is complete. */
void life_advance(struct life *life, uint64_t goal);
uint64_t life_generation(const struct life *life);

/* Shows part of a board in frames of one size, and remembers how each cell glows. */
struct life_view;

struct life_framing {
    int width, height;  /* pixels */
    double cell_pixels; /* whole; or below 1, and then a pixel shows the density of its cells */
    /* In cells from the board's top-left corner. The view wraps round a torus, and stops at a dead
     * edge. */
    double centre_x, centre_y;
    bool torus;
};

struct life_view *life_view_create(struct life *life, const struct life_framing *framing);
void life_view_destroy(struct life_view *view);

/* `elapsed` is the time since the last frame and `trail` how long a dead cell glows, in seconds.
 * With no trail, a colour depends on nothing but the present state. */
void life_view_draw(struct life_view *view, double elapsed, double trail, const struct ramp *ramp,
                    const struct frame *frame);

/* Escape-time fractals */

struct point {
    double re, im;
};

enum escape_output {
    ESCAPE_UINT8, /* counts */
    ESCAPE_UINT16,
    ESCAPE_UINT32,
    ESCAPE_LOG,    /* doubles: ln(count + 1) */
    ESCAPE_SMOOTH, /* doubles: the continuous count */
    ESCAPE_PIXELS,
};

/* z starts at the pixel's point p, and becomes z^power + c until it leaves the radius. */
struct fractal {
    double power;
    bool fold;      /* take the absolute value of both parts of z first */
    bool conjugate; /* conjugate z^power */
    bool julia;     /* c is `constant`; otherwise it is p, scaled part by part by `c_scale` */
    struct point constant, c_scale;
    double radius;
    uint32_t iterations;

    int width, height;
    struct point center;
    struct point pitch; /* the size of one pixel */
    enum escape_output output;
    bool banded; /* pixels are coloured by the whole count, not the continuous one */
};

struct escape;

/* `result` has room for every pixel. `ramp` is used for ESCAPE_PIXELS only. Both must outlive the
 * computation. */
struct escape *escape_create(struct lane *lane, const struct fractal *fractal,
                             const struct ramp *ramp, void *result);
void escape_destroy(struct escape *escape);
size_t escape_value_bytes(enum escape_output output);
size_t escape_memory_bytes(const struct backend *backend, const struct fractal *fractal);

/* Does one slice and returns the share that is done, which is 1 only at the end. */
double escape_advance(struct escape *escape);

/* Lattice points in a circle */

#define LATTICE_RADIUS_MAX INT64_C(1000000000000000000)

struct lattice;

struct lattice *lattice_create(struct lane *lane, int64_t radius);
void lattice_destroy(struct lattice *lattice);

/* Does one slice and returns the share that is done, which is 1 only at the end. */
double lattice_advance(struct lattice *lattice);

/* At the end: the number of integer points with x^2 + y^2 <= radius^2. */
uint128_t lattice_count(const struct lattice *lattice);
