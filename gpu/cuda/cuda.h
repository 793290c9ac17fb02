/* What the files of the CUDA back end share. The runtime is driven from C, in cuda.c; the .cu files
 * hold only kernels and their launchers. */
#pragma once

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "gpu/ops.h"

enum {
    WARP = 32,
    BLOCK_THREADS = 256,
};

#define WHOLE_WARP 0xffffffffU

struct cuda_backend {
    struct backend base;
    int multiprocessors;
    bool has_pools;
    bool has_barrier; /* a kernel can synchronise all its blocks */
};

/* A 128-bit sum that a kernel builds up with atomic additions. */
struct device_sum {
    unsigned long long low, high;
};

struct cuda_queue {
    struct queue base;
    const struct cuda_backend *cuda;
    cudaStream_t stream;
    cudaEvent_t done, marked;
    struct device_sum *sum; /* on the device; see take_sum in gpu/ops.h */
    char *pinned;           /* page-locked; every copy goes through it */
};

static inline struct cuda_queue *cuda_queue(struct queue *queue)
{
    return CONTAINER_OF(queue, struct cuda_queue, base);
}

static inline unsigned blocks_for(size_t threads)
{
    return (unsigned)DIVIDE_UP(threads, BLOCK_THREADS);
}

/* Treats any error as a fault. `doing` completes "CUDA failed while ...". */
void cuda_check(struct queue *queue, cudaError_t status, const char *doing);

/* Whether this build holds code that the current device can run. */
cudaError_t cuda_probe_kernels(void);

/* Waits for the Life rule that is being compiled, and unloads them all. None may be in use. */
void cuda_life_compiler_stop(void);

/* These two are the back end's `run` and `life_depth`. */
void cuda_run(const struct kernel_call *call);
int cuda_life_depth(struct queue *queue, const struct life_grid *grid);

#ifdef __cplusplus
}
#endif
