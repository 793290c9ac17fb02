/* Kernels that the driver compiles from PTX while the daemon runs. The runtime library of older
 * toolkits cannot do that, so this uses the driver's own interface. */
#pragma once

#include "gpu/cuda/cuda.h"

#ifdef __cplusplus
extern "C" {
#endif

struct jit_kernel {
    struct CUmod_st *module; /* NULL if nothing is loaded */
    struct CUfunc_st *function;
    int resident; /* the blocks that a multiprocessor can hold at once */
};

struct launch_shape {
    unsigned blocks, threads;
    bool together; /* the blocks wait for each other, and so must all run at once */
};

/* Compiles and loads a kernel for blocks of so many threads, which can take seconds. One thread at
 * a time may load and unload. Returns 0 or -ENOTSUP. */
int jit_load(struct jit_kernel *kernel, char *ptx, const char *entry, int threads,
             struct error *err);

/* The kernel must not be running. */
void jit_unload(struct jit_kernel *kernel);

void jit_launch(struct queue *queue, const struct jit_kernel *kernel, struct launch_shape shape,
                void **arguments);

#ifdef __cplusplus
}
#endif
