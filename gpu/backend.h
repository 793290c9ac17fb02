/* The daemon's interface to the back ends. CUDA or the CPU does the same work with the same
 * results. A scene with a kernel of its own runs it through kernel.h.
 *
 * Work goes through a queue, which one thread uses at a time. A queue runs its work in order, and
 * may still be at it when a call returns: results in a frame are there after queue_wait(), and
 * results that a function returns are there at once.
 *
 * A constructor takes a queue, which the object remembers only for its destructor. All other work
 * names its queue, or takes it from the frame. An object may pass from one queue to another, or to
 * its destructor, once the queue that last used it has been waited for; making it counts as a use.
 * Escape computations are the exception: they stay on the queue that made them.
 *
 * Constructors return NULL when memory runs out, and destructors accept NULL. Nothing else can
 * fail, short of a device fault. */
#pragma once

#include <stdbool.h>

#include "common/error.h"
#include "common/picture.h"

/* Back ends and queues */

struct backend;
struct queue;

/* Called on a device fault. The process cannot use the device again, so the handler must not
 * return. */
typedef void (*fault_handler)(const char *message);

/* Opens "cuda", "cpu" (with the best instruction set that this processor has), or one instruction
 * set such as "cpu:avx2". Returns a negative errno if this machine or build lacks it. */
int backend_open(const char *variant, fault_handler on_fault, struct backend **out,
                 struct error *err);
void backend_close(struct backend *backend);

/* Lists "cuda" and each CPU variant of this build, present on this machine or not, then NULL. */
const char *backend_variant(size_t index);

const char *backend_name(const struct backend *backend);
const char *backend_device(const struct backend *backend);

/* Fails with -EIO if the machine has been suspended since the back end was opened, and the driver
 * does not preserve the device's memory. That memory may then hold anything, with no error from the
 * device. Call this after reading something that must be right. Any thread may. */
int backend_check_memory(const struct backend *backend, struct error *err);

enum queue_kind {
    QUEUE_FRAMES, /* has the highest priority */
    QUEUE_JOBS,   /* has the lowest; on the CPU, creating it lowers the caller's own priority */
    QUEUE_SETUP,  /* has the lowest on CUDA; on the CPU, it uses the calling thread as it is */
};

struct queue *queue_create(struct backend *backend, enum queue_kind kind);
void queue_destroy(struct queue *queue);

/* Sleeps until the queue's work is done. */
void queue_wait(struct queue *queue);

/* Returns 0 unless the queue's thread is blocked waiting for the device, and otherwise a number
 * that differs for each wait. Any thread may call this. */
uint64_t queue_pending_wait(const struct queue *queue);

/* Buffers */

/* A block of the back end's own memory, for kernels to work on. It starts as zeros. */
struct buffer;

struct buffer *buffer_create(struct queue *queue, size_t bytes); /* 1 or more */
void buffer_destroy(struct buffer *buffer);

/* The address to put in a kernel's pass. The host must not dereference it. */
void *buffer_address(const struct buffer *buffer);

/* Both copy after the queue's earlier work, and block until they have. */
void buffer_write(struct queue *queue, struct buffer *buffer, size_t offset, const void *host,
                  size_t bytes);
void buffer_read(struct queue *queue, const struct buffer *buffer, size_t offset, void *host,
                 size_t bytes);

/* Frames */

/* Host memory that frames are drawn into: directly, or by way of a staged copy of `frame_bytes`
 * if the device refuses to map it. */
struct target;

struct target *target_create(struct queue *queue, void *memory, size_t bytes, size_t frame_bytes);
void target_destroy(struct target *target);
bool target_is_staged(const struct target *target);

/* Where to draw, and the queue that does the drawing. A frame with only a queue takes no pixels. */
struct frame {
    struct queue *queue;
    struct target *target;
    struct picture picture; /* within the target's memory, and aligned to 16 bytes */
};

/* A table of colours, kept where the back end can reach it. */
enum { COLORMAP_SIZE = 8192 };
struct colormap;

struct colormap *colormap_create(struct queue *queue);
void colormap_destroy(struct colormap *colormap);
void colormap_fill(struct queue *queue, struct colormap *colormap,
                   const uint32_t colours[COLORMAP_SIZE]);
/* A colormap also has the fine colours of gpu/kernels/fine_colour.h, for kernels that dither.
 * colormap_fill() sets them to the others, and this sets them alone. */
void colormap_fill_fine(struct queue *queue, struct colormap *colormap,
                        const uint32_t colours[COLORMAP_SIZE]);

/* As buffer_address(). The fine colours follow the others. */
const uint32_t *colormap_address(const struct colormap *colormap);

/* A picture in the back end's own memory, which starts black. */
enum { TEXTURE_SIDE_MAX = 16384 };
struct texture;

struct texture *texture_create(struct queue *queue, int width, int height);
void texture_destroy(struct texture *texture);
const uint32_t *texture_address(const struct texture *texture); /* as buffer_address() */

/* Both give the texture a new size, which must be no larger than its first. The frame has no
 * pixels that the host can reach. */
struct frame texture_frame(struct queue *queue, struct texture *texture, int width, int height);
void texture_write(struct queue *queue, struct texture *texture, const struct picture *picture);

/* Copies the texture out, at the size that it was last given. */
void texture_read(struct queue *queue, const struct texture *texture, uint32_t *host_pixels);

/* A texture stretched over a whole frame, then enlarged about its middle. */
struct layer {
    const struct texture *texture;
    double zoom;    /* 1 or more */
    double opacity; /* from 0 to 1 */
};

enum { LAYERS_MAX = 4 };

/* Draws from 1 to LAYERS_MAX layers, bottom first. The bottom one is taken as opaque, and each
 * further one is blended over the result by its opacity. A layer that is hidden or transparent is
 * not read. One layer of the frame's size at a zoom of 1 is copied exactly. */
void layers_draw(const struct layer *layers, int count, const struct frame *frame);

/* As layers_draw(), for two layers that may also be stretched in any direction. Each transform maps
 * an offset from the middle of the frame, with y upwards, to the offset that is shown there. */
void warp_draw(const struct layer layers[2], const struct matrix transforms[2],
               const struct frame *frame);

/* The part of a texture that a frame shows: its middle and its size, as fractions of the texture.
 * It may reach past the texture's edges. */
struct crop {
    double x, y, width, height;
};

struct crop layer_crop(const struct layer *layer);

struct cropped_layer {
    const struct texture *texture;
    struct crop crop;
    double opacity;
};

enum { CROPPED_LAYERS_MAX = 11 };

/* As layers_draw(), for up to CROPPED_LAYERS_MAX layers that may lie anywhere. The bottom one's
 * edges are extended to fill the frame. Any other fades out towards those of its edges that are
 * within the frame. White is dimmed to the level `peak`, up to 1, and darker colours by less. */
void reproject_draw(const struct cropped_layer *layers, int count, double peak,
                    const struct frame *frame);

/* The ripple */

enum { RIPPLE_SOURCES_MAX = 16, RIPPLE_STEPS_A_RADIAN = 7 };

struct ripple {
    double step;
    double scale;
    int source_count;
    double sources[RIPPLE_SOURCES_MAX][2]; /* x and y, as fractions of the frame */
    const struct lighting *lighting;       /* of gpu/kernels/lighting.h, or NULL */
    const struct surface_rows *touched;    /* of gpu/kernels/surface.h: further waves, or NULL */
    /* Every ring shows the same colours: it loses height 100 times more slowly than in the
     * formula, and the light does not bleach its crest. */
    bool keeps_colours;
};

/* The wave's height, from -1 to 1, picks a colour along the colormap. */
void ripple_draw(const struct ripple *ripple, const struct colormap *colormap,
                 const struct frame *frame);

/* Escape-time fractals */

enum escape_output {
    ESCAPE_UINT8, /* counts */
    ESCAPE_UINT16,
    ESCAPE_UINT32,
    ESCAPE_LOG,      /* doubles: ln(count + 1) */
    ESCAPE_SMOOTH,   /* doubles: the continuous count */
    ESCAPE_DISTANCE, /* doubles: an estimate of the distance from the set in pixels, and 0 inside */
    ESCAPE_PIXELS,
};

enum colouring {
    COLOURING_COUNT,    /* by the continuous count */
    COLOURING_BANDS,    /* by the whole count */
    COLOURING_DISTANCE, /* as gpu/kernels/shading.h says */
};

/* How a fractal's picture uses its colormap. All zeros are a fair default. */
struct fractal_look {
    double light;  /* the strength of the relief, from 0 to 1 */
    double offset; /* in runs through the colormap */
    double cycle;  /* a factor on the length of a run */
    bool cyclic;   /* the colormap's ends meet */
    uint32_t interior;
    /* For a picture that will be shown scaled: how many of its pixels make one of the screen's, and
     * how many rows that screen has. They size the filaments and the relief. */
    double screen_pixel, screen_height;
};

/* The first two iterate z itself. A deep view follows each pixel's small distance from a reference
 * orbit, in doubles or in floats; it needs a whole power of 2 or more. */
enum precision { PRECISION_DOUBLE, PRECISION_SINGLE, PRECISION_DEEP, PRECISION_DEEP_SINGLE };

enum { DEEP_SINGLE_POWER_MAX = 16 };

static inline bool precision_is_deep(enum precision precision)
{
    return precision == PRECISION_DEEP || precision == PRECISION_DEEP_SINGLE;
}

static inline bool precision_is_single(enum precision precision)
{
    return precision == PRECISION_SINGLE || precision == PRECISION_DEEP_SINGLE;
}

/* Whether pictures should use floats wherever those will do. Most cards are made for games, and are
 * many times slower at doubles, so every GPU says yes. */
bool backend_prefers_single(const struct backend *backend);

#define ESCAPE_ITERATIONS_MAX 4000000000U
#define ESCAPE_INSIDE UINT32_MAX

enum { FRACTAL_SAMPLES_MAX = 16 };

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
    /* Turns, flips or stretches the view. It is applied to each sample's offset from the middle, in
     * pixels with y upwards, before the pitch is. All zeros leave the view as it is. */
    struct matrix transform;
    const struct point *points; /* if not NULL, one row of these is taken in place of a grid */

    enum precision precision;
    /* For a deep view. The pitch is to be multiplied by 2^pitch_exponent. There is a start orbit
     * unless fractal_starts_critical(). A pixel that outlasts an orbit which does not reach the
     * view loses precision. */
    int pitch_exponent;
    const struct deep_orbit *critical_orbit, *start_orbit;
    bool marks_inside; /* the count of a sample that is found never to escape is ESCAPE_INSIDE */

    enum escape_output output;
    /* For ESCAPE_PIXELS. */
    enum colouring colouring;
    struct fractal_look look;
    uint32_t dark_count; /* the count at which the colormap starts, unless it goes by distance */
    int samples;   /* if above 1, a pixel averages this many samples each way, in linear light */
    bool adaptive; /* only pixels that differ from a neighbour take those samples */
};

/* Whether a pixel's orbit is also the orbit of 0, from its second point on. */
bool fractal_starts_critical(const struct fractal *fractal);

/* A reference orbit, which the caller works out in full precision. It is kept on the host, belongs
 * to no queue, and serves any view that has its centre, formula, radius and precision. */
struct deep_orbit;

enum deep_orbit_kind {
    DEEP_ORBIT_CRITICAL, /* starts at the view's c, which is where 0 goes */
    DEEP_ORBIT_START,    /* starts at the view's centre */
};

enum { DEEP_ORBIT_LENGTH_MAX = 1 << 24 };

struct deep_point {
    struct length re, im;
    struct length excess; /* |z|^2 - radius^2 */
};

struct deep_orbit *deep_orbit_create(const struct fractal *fractal, enum deep_orbit_kind kind);
void deep_orbit_destroy(struct deep_orbit *orbit);

/* Returns false if memory runs out, after which the orbit can only be destroyed. */
bool deep_orbit_append(struct deep_orbit *orbit, const struct deep_point *point);
uint32_t deep_orbit_length(const struct deep_orbit *orbit);

/* A view needs no more points once the orbit has come to its reach. If the view has a minibrot,
 * that happens after one period. */
int deep_orbit_reach(const struct deep_orbit *orbit, const struct fractal *fractal);
double deep_orbit_progress(const struct deep_orbit *orbit, int reach); /* 1 once it has come */

/* The part of the orbit so far that a view uses. */
uint32_t deep_orbit_length_for(const struct deep_orbit *orbit, const struct fractal *fractal);

/* The memory of an orbit of this length. Each computation that uses it has a copy too. */
size_t deep_orbit_bytes(enum precision precision, size_t points);

struct escape;

/* `result` has room for every pixel. `colormap` is used for ESCAPE_PIXELS only. Both of them and
 * the deep orbits must outlive the computation, and the orbits must not grow meanwhile. */
struct escape *escape_create(struct queue *queue, const struct fractal *fractal,
                             const struct colormap *colormap, void *result);
/* Likewise, for pixels that stay on a texture; they are all there after queue_wait(). */
struct escape *escape_create_on(struct queue *queue, const struct fractal *fractal,
                                const struct colormap *colormap, struct texture *texture);
void escape_destroy(struct escape *escape);
size_t escape_value_bytes(enum escape_output output);
/* The memory that a computation needs, apart from its result and a deep view's orbits. */
size_t escape_memory_bytes(const struct backend *backend, const struct fractal *fractal);

/* Does one slice and returns the fraction that is done, which is 1 only at the end. */
double escape_advance(struct escape *escape);

/* Draws the Julia set of z^2 + c in one go, quickly and in single precision. The frame's shorter
 * side is `span` long. */
void julia_draw(struct point c, double span, const struct fractal_look *look,
                const struct colormap *colormap, const struct frame *frame);

/* Lattice points in a circle */

#define LATTICE_RADIUS_MAX INT64_C(1000000000000000000)

struct lattice;

struct lattice *lattice_create(struct queue *queue, int64_t radius);
void lattice_destroy(struct lattice *lattice);
void lattice_restart(struct lattice *lattice, int64_t radius);

/* Does one slice and returns the fraction that is done, which is 1 only at the end. */
double lattice_advance(struct queue *queue, struct lattice *lattice);

/* Once the count is done, returns the number of integer points with x^2 + y^2 <= radius^2. */
uint128_t lattice_count(const struct lattice *lattice);

/* A poster of a circle on its lattice, with lines of text. Lengths are in pixels. */

enum { POSTER_LINES_MAX = 8, POSTER_SPRITES_MAX = 112 };

/* A piece of text. Its coverage is in the atlas, a byte a pixel, with the height of its line. */
struct sprite {
    int16_t left, width;
    uint32_t offset; /* into the atlas */
    uint32_t colour;
};

struct sprite_line {
    int top, height;
    int first, count; /* of the poster's sprites */
};

struct poster {
    uint32_t background, ink;
    float opacity; /* of all that is on the background, from 0 to 1 */

    float x, y, radius;
    float reach; /* how far from the middle the lattice and the halo have faded out */

    float dots;    /* from 0 to 1: how far the dots are shown in place of a filled disc */
    float spacing; /* from dot to dot */
    int lit;       /* the dots within this whole radius, in lattice steps, are lit */

    /* The disc is ruled with squares. Every tenth line is bolder. */
    float rule_spacing;
    float rule_opacities[3]; /* of every line, every tenth and every hundredth */

    int line_count;
    struct sprite_line lines[POSTER_LINES_MAX];
    struct sprite sprites[POSTER_SPRITES_MAX];
};

/* The colormap runs from the circle's middle to its rim. `atlas` may be NULL if there is no text.
 */
void poster_draw(const struct poster *poster, const struct buffer *atlas,
                 const struct colormap *colormap, const struct frame *frame);
