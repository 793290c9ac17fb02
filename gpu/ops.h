/* What a back end provides: memory, and kernels that each do one bounded piece of work. How a
 * computation is cut into pieces is decided once for all back ends, in the files beside this. */
#pragma once

#include "gpu/backend.h"
#include "gpu/maths/escape.h"
#include "gpu/maths/glow.h"
#include "gpu/maths/julia.h"
#include "gpu/maths/lattice.h"
#include "gpu/maths/layers.h"
#include "gpu/maths/life.h"
#include "gpu/maths/poster.h"
#include "gpu/maths/ripple.h"
#include "gpu/maths/soup.h"

/* How long a slice of a job should take. */
#define SLICE_SECONDS 0.003

#define FETCH_BYTES_MAX (4 * MIB)

/* Each back end embeds these two in structures of its own. */
struct backend {
    const struct backend_ops *ops;
    fault_handler on_fault;
    char device[128];

    size_t band_bytes;      /* what it fills, counts or hands over in a slice */
    double escape_rate;     /* iterations of z^2 + c a second, roughly */
    double single_gain;     /* how many times faster they are in single precision */
    size_t escape_breadth;  /* orbits that keep it busy: fewer take just as long */
    size_t escape_tile;     /* the most pixels to have under way */
    size_t lattice_breadth; /* arcs that keep it busy */
};

struct lane {
    struct backend *backend;
    const struct backend_ops *ops;
};

struct ramp {
    struct lane *lane;
    uint32_t *colours;
};

/* A sheet's has no `host`, and what is drawn stays in `staging`. */
struct target {
    struct lane *lane;
    char *host;
    char *mapped;      /* the same memory as kernels see it, or NULL */
    uint32_t *staging; /* one frame of the back end's memory, if it is not mapped */
};

struct sheet {
    struct target target;
    int width, height;
};

struct deep_orbit {
    struct lane *lane;
    struct deep_point *points;
    uint32_t count;
};

/* Pointers are to the back end's own memory unless they are called `host`. */
struct backend_ops {
    const char *name;
    int (*open)(const char *tier, struct backend **out, struct error *err);
    void (*close)(struct backend *backend);

    struct lane *(*lane_create)(struct backend *backend, enum lane_kind kind);
    void (*lane_destroy)(struct lane *lane);
    void (*wait)(struct lane *lane);
    /* Waits only for the work before the last call of this, so that the device is never idle. */
    void (*keep_up)(struct lane *lane);

    void *(*allocate)(struct lane *lane, size_t bytes, bool zeroed);
    void (*release)(struct lane *lane, void *memory); /* accepts NULL */
    /* Both are done when they return. */
    void (*upload)(struct lane *lane, void *to, const void *host, size_t bytes);
    void (*download)(struct lane *lane, void *host, const void *from, size_t bytes);
    /* Starts to copy up to FETCH_BYTES_MAX, and returns where the host can read them, from when it
     * has waited for that until it next moves any data. */
    const void *(*fetch)(struct lane *lane, const void *from, size_t bytes);
    /* Returns the address at which kernels can write to host memory, or NULL if they cannot. */
    void *(*map)(struct lane *lane, void *host, size_t bytes);
    void (*unmap)(struct lane *lane, void *host);

    void (*ripple)(struct lane *lane, const struct ripple_pass *pass);
    void (*life_sow)(struct lane *lane, const struct sow_pass *pass);
    /* The most generations that a round of `life_step` can do on a board, and the best number. */
    int (*life_depth)(struct lane *lane, const struct life_grid *grid);
    void (*life_step)(struct lane *lane, const struct life_pass *pass);
    void (*life_decay)(struct lane *lane, const struct decay_pass *pass);
    uint64_t (*life_count)(struct lane *lane, const struct count_pass *pass);
    void (*glow)(struct lane *lane, const struct glow_pass *pass);
    void (*layers)(struct lane *lane, const struct layers_pass *pass);
    void (*julia)(struct lane *lane, const struct julia_pass *pass);
    void (*poster)(struct lane *lane, const struct poster_pass *pass);
    void (*escape)(struct lane *lane, const struct escape_pass *pass);
    /* Must follow each `escape`: returns the number of orbits that it left in `survivors`. */
    uint32_t (*escape_survivors)(struct lane *lane);
    void (*leaps)(struct lane *lane, const struct leap_pass *pass);
    void (*resolve)(struct lane *lane, const struct resolve_pass *pass);
    /* Returns the sum of the arcs' columns. */
    uint128_t (*lattice)(struct lane *lane, const struct lattice_pass *pass);
};

extern const struct backend_ops cpu_ops;
extern const struct backend_ops cuda_ops;

/* "cpu:" and the name of each tier, best first, then NULL. */
const char *cpu_variant(size_t index);

/* Where a kernel should draw a frame, and what must follow once it has been started. */
uint32_t *frame_begin(const struct frame *frame);
void frame_end(const struct frame *frame);

/* The first pass of a fractal, short of its memory and its extent. */
struct escape_pass escape_pass_for(const struct fractal *fractal, const struct ramp *ramp);
