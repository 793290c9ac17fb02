/* What a back end provides: queues, memory, and a way to run the kernels of kernels/list.h. Each
 * run is one bounded piece of work. How a long computation is cut into such pieces is decided once
 * for all back ends, in life/, escape/ and lattice/. */
#pragma once

#include "gpu/kernel.h"

#define FETCH_BYTES_MAX (4 * MIB)

/* Each back end embeds this in a structure of its own. The numbers size the first slices of
 * jobs, and measured times size the rest. */
struct backend {
    const struct backend_ops *ops;
    fault_handler on_fault;
    char device[128];
    bool suspend_loses_memory;
    int64_t opened_suspended_ns; /* suspended_ns() when it was opened */

    size_t band_bytes;          /* the bytes that it can fill, count or copy in one slice */
    double escape_rate;         /* iterations of z^2 + c a second, roughly */
    double single_gain;         /* how many times faster those are in single precision */
    size_t escape_parallelism;  /* orbits that keep it busy: fewer take just as long */
    size_t escape_tile;         /* the most samples to iterate at once */
    size_t lattice_parallelism; /* arcs that keep it busy */
};

enum { ESCAPE_KINDS = 20 }; /* of formula and precision, which escape/slicer.c times apart */

/* Each back end embeds this too. */
struct queue {
    struct backend *backend;
    const struct backend_ops *ops;
    uint64_t wait_marks; /* atomic; odd while the queue's thread is waiting for the device */
    double escape_slice_iterations[ESCAPE_KINDS]; /* 0 until that kind has been used */
};

/* A back end calls these around each wait for the device, for queue_pending_wait() to report. */
static inline void queue_mark_wait_begin(struct queue *queue)
{
    __atomic_fetch_add(&queue->wait_marks, 1, __ATOMIC_RELAXED);
}

static inline void queue_mark_wait_end(struct queue *queue)
{
    __atomic_fetch_add(&queue->wait_marks, 1, __ATOMIC_RELAXED);
}

/* One run of a kernel. */
struct kernel_call {
    enum kernel kernel;
    struct queue *queue;
    const void *pass;
    int width, height; /* of the frame or the grid; a CUSTOM kernel finds its extent in its pass */
    uint32_t *pixels;  /* where a FRAME kernel paints */
};

/* Starts a CUSTOM kernel. */
#define KERNEL_RUN_CUSTOM(name, queue, pass) \
    (queue)->ops->run(                       \
        &(struct kernel_call){ KERNEL_CUSTOM_##name, queue, KERNEL_PASS(name, pass), 0, 0, NULL })

struct life_compiler;
struct life_grid;

/* Pointers are to the back end's own memory unless they are called `host`. */
struct backend_ops {
    const char *name;
    /* `isa` names one of the CPU's instruction sets, or is NULL for the best. */
    int (*open)(const char *isa, struct backend **out, struct error *err);
    void (*close)(struct backend *backend);

    struct queue *(*queue_create)(struct backend *backend, enum queue_kind kind);
    void (*queue_destroy)(struct queue *queue);
    void (*wait)(struct queue *queue);
    /* Waits only for the work that was started before the previous call of this function. The
     * device then still has work while the host prepares more. */
    void (*wait_previous)(struct queue *queue);

    void *(*allocate)(struct queue *queue, size_t bytes, bool zeroed); /* NULL if there is none */
    void (*release)(struct queue *queue, void *memory);                /* accepts NULL */
    /* Both copies are complete when the call returns. */
    void (*upload)(struct queue *queue, void *to, const void *host, size_t bytes);
    void (*download)(struct queue *queue, void *host, const void *from, size_t bytes);
    /* Starts to copy up to FETCH_BYTES_MAX, and returns the host address of the copy. The bytes are
     * valid from when the copy has been waited for until the queue's next copy or take_sum(). */
    const void *(*fetch)(struct queue *queue, const void *from, size_t bytes);
    /* Returns the address at which kernels can write to host memory, or NULL if they cannot. */
    void *(*map)(struct queue *queue, void *host, size_t bytes);
    void (*unmap)(struct queue *queue, void *host);

    void (*run)(const struct kernel_call *call);
    /* Each queue has a sum, to which CUSTOM kernels may add their results. This waits for the
     * queue, returns the sum and sets it back to zero. */
    uint128_t (*take_sum)(struct queue *queue);
    /* The most generations that one round of the life_step kernel can do on a board, which is also
     * the fastest number. */
    int (*life_depth)(struct queue *queue, const struct life_grid *grid);
    const struct life_compiler *life_compiler;
};

extern const struct backend_ops cpu_ops;
extern const struct backend_ops cuda_ops;

/* Lists "cpu:" and the name of each instruction set, best first, then NULL. */
const char *cpu_variant(size_t index);

struct buffer {
    struct queue *queue; /* that frees it */
    void *address;
};

/* For a buffer within another object. buffer_init() returns false if memory runs out, and
 * buffer_finish() accepts a buffer that failed so, or is all zeros. */
bool buffer_init(struct queue *queue, struct buffer *buffer, size_t bytes, bool zeroed);
void buffer_finish(struct buffer *buffer);

/* A texture's target has no `host`, so what is drawn stays in `staging`. */
struct target {
    struct queue *queue;
    char *host;
    char *mapped;          /* the same memory as kernels see it, or NULL */
    struct buffer staging; /* one frame, if the memory is not mapped */
};

/* frame_begin() returns the address at which a kernel should paint a frame. Once the kernel has
 * been started, frame_end() copies a staged frame to the host. */
uint32_t *frame_begin(const struct frame *frame);
void frame_end(const struct frame *frame);
