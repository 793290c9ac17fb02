#include "gpu/cuda/jit.h"

#include <cuda.h>
#include <dlfcn.h>
#include <string.h>

/* Some of these names are macros, which stand for a version of the function. */
#define DRIVER_FUNCTIONS(X)                        \
    X(cuGetErrorString)                            \
    X(cuLinkCreate)                                \
    X(cuLinkAddData)                               \
    X(cuLinkComplete)                              \
    X(cuLinkDestroy)                               \
    X(cuModuleLoadData)                            \
    X(cuModuleGetFunction)                         \
    X(cuModuleUnload)                              \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor) \
    X(cuLaunchKernel)                              \
    X(cuLaunchCooperativeKernel)

#define QUOTED(name) #name
#define DECLARE(name) __typeof__(name) *name;
#define FIND(name) found = found && (driver.name = dlsym(library, QUOTED(name)));

static struct {
    DRIVER_FUNCTIONS(DECLARE)
} driver;

/* The daemon is not linked with the driver, so that it starts on a machine that has none. */
static bool find_driver(void)
{
    static bool found;
    if (found)
        return true;
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    found = library != NULL;
    DRIVER_FUNCTIONS(FIND)
    return found;
}

/* Compiling and loading are separate steps, so that only the short one can delay other threads. */
static CUresult compile(struct jit_kernel *kernel, char *ptx, const char *entry)
{
    CUlinkState link;
    CUresult status = driver.cuLinkCreate(0, NULL, NULL, &link);
    if (status != CUDA_SUCCESS)
        return status;
    void *code = NULL;
    size_t size;
    status =
        driver.cuLinkAddData(link, CU_JIT_INPUT_PTX, ptx, strlen(ptx) + 1, entry, 0, NULL, NULL);
    if (status == CUDA_SUCCESS)
        status = driver.cuLinkComplete(link, &code, &size);
    if (status == CUDA_SUCCESS)
        status = driver.cuModuleLoadData(&kernel->module, code);
    driver.cuLinkDestroy(link);
    return status;
}

int jit_load(struct jit_kernel *kernel, char *ptx, const char *entry, int threads,
             struct error *err)
{
    /* The call to the runtime gives this thread the device's context. */
    if (cudaSetDevice(0) != cudaSuccess || !find_driver())
        return FAIL(err, -ENOTSUP, "the driver's library cannot be used");
    *kernel = (struct jit_kernel){ 0 };
    CUresult status = compile(kernel, ptx, entry);
    if (status == CUDA_SUCCESS)
        status = driver.cuModuleGetFunction(&kernel->function, kernel->module, entry);
    if (status == CUDA_SUCCESS)
        status = driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(&kernel->resident,
                                                                    kernel->function, threads, 0);
    if (status == CUDA_SUCCESS)
        return 0;
    const char *reason = NULL;
    driver.cuGetErrorString(status, &reason);
    jit_unload(kernel);
    return FAIL(err, -ENOTSUP, "%s", reason ? reason : "an unknown error");
}

void jit_unload(struct jit_kernel *kernel)
{
    if (kernel->module)
        driver.cuModuleUnload(kernel->module);
    *kernel = (struct jit_kernel){ 0 };
}

void jit_launch(struct queue *queue, const struct jit_kernel *kernel, struct launch_shape shape,
                void **arguments)
{
    CUstream stream = cuda_queue(queue)->stream;
    cuda_check(queue, cudaSetDevice(0), "starting a kernel");
    CUresult status =
        shape.together ? driver.cuLaunchCooperativeKernel(kernel->function, shape.blocks, 1, 1,
                                                          shape.threads, 1, 1, 0, stream, arguments)
                       : driver.cuLaunchKernel(kernel->function, shape.blocks, 1, 1, shape.threads,
                                               1, 1, 0, stream, arguments, NULL);
    /* The driver and the runtime number their errors alike. */
    cuda_check(queue, (cudaError_t)status, "starting a kernel");
}
