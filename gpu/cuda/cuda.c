/* The CUDA back end: the device, its streams and its memory. */
#include "gpu/cuda/cuda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/life/program.h"

#define PINNED_BYTES FETCH_BYTES_MAX
#define POOL_KEEP_BYTES (512 * MIB) /* freed memory kept for the next job, at most */

void cuda_check(struct queue *queue, cudaError_t status, const char *doing)
{
    if (status == cudaSuccess)
        return;
    struct error err;
    error_set(&err, "CUDA failed while %s: %s", doing, cudaGetErrorString(status));
    queue->backend->on_fault(err.text);
    abort();
}

/* As cuda_check(), except that running out of memory merely returns false. */
static bool granted(struct queue *queue, cudaError_t status)
{
    if (status == cudaErrorMemoryAllocation)
        cudaGetLastError();
    else
        cuda_check(queue, status, "allocating");
    return status == cudaSuccess;
}

static int attribute(enum cudaDeviceAttr which)
{
    int value = 0;
    if (cudaDeviceGetAttribute(&value, which, 0) != cudaSuccess)
        cudaGetLastError();
    return value;
}

static int start_device(struct cudaDeviceProp *properties, struct error *err)
{
    /* Loading a kernel at its first launch would stall every other stream. */
    setenv("CUDA_MODULE_LOADING", "EAGER", 0);

    int devices = 0;
    cudaError_t status = cudaGetDeviceCount(&devices);
    if (status == cudaErrorInsufficientDriver)
        return FAIL(err, -ENODEV, "there is no NVIDIA driver for CUDA %d.%d or later",
                    CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    if (status == cudaErrorUnknown)
        return FAIL(err, -ENODEV,
                    "CUDA gave error 999, as it can after a suspend; stop every program that uses "
                    "CUDA, then run 'rmmod nvidia_uvm && modprobe nvidia_uvm' as root");
    if (status == cudaSuccess)
        status = cudaGetDeviceProperties(properties, 0);
    if (status == cudaSuccess)
        status = cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost);
    if (status == cudaSuccess)
        status = cuda_probe_kernels();
    return status == cudaSuccess ? 0 : FAIL(err, -ENODEV, "%s", cudaGetErrorString(status));
}

/* cudaFree() waits for the whole device, whereas a pool frees in stream order and so does not delay
 * frames. Returns whether the device has a pool. */
static bool set_up_pool(size_t device_bytes)
{
    cudaMemPool_t pool;
    uint64_t keep = MIN(POOL_KEEP_BYTES, device_bytes / 16);
    int never = 0; /* a frame's queue must not wait for memory that a job is freeing */
    return attribute(cudaDevAttrMemoryPoolsSupported) &&
           cudaDeviceGetDefaultMemPool(&pool, 0) == cudaSuccess &&
           cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep) == cudaSuccess &&
           cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &never) ==
               cudaSuccess;
}

/* By default, NVIDIA's driver saves only its own essential allocations over a suspend. */
static bool driver_preserves_memory(void)
{
    FILE *parameters = fopen("/proc/driver/nvidia/params", "re");
    if (!parameters)
        return false;
    bool preserves = false;
    for (char line[128]; !preserves && fgets(line, sizeof line, parameters);)
        preserves = strcmp(line, "PreserveVideoMemoryAllocations: 1\n") == 0;
    fclose(parameters);
    return preserves;
}

static int cuda_open(UNUSED const char *isa, struct backend **out, struct error *err)
{
    struct cudaDeviceProp properties;
    int r = start_device(&properties, err);
    if (r < 0)
        return r;
    struct cuda_backend *cuda = calloc(1, sizeof *cuda);
    if (!cuda)
        return FAIL_MEMORY(err);

    cuda->multiprocessors = properties.multiProcessorCount;
    cuda->has_pools = set_up_pool(properties.totalGlobalMem);
    cuda->has_barrier = attribute(cudaDevAttrCooperativeLaunch);
    size_t units = (size_t)cuda->multiprocessors;
    /* The rate is only a first guess: that a multiprocessor does 128 single-precision operations a
     * cycle at 1.5 GHz. An iteration takes four in double precision. */
    int slowdown = MAX(attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio), 1);
    cuda->base = (struct backend){
        /* A Jetson's memory is the machine's own. */
        .suspend_loses_memory = !properties.integrated && !driver_preserves_memory(),
        .band_bytes = CLAMP(units * MIB / 16, MIB, 8 * MIB),
        .escape_rate = (double)units * 128 / slowdown * 1.5e9 / 4,
        .single_gain = slowdown,
        .escape_parallelism = units * 4096,
        .escape_tile = MIN(units * 32 * KIB, 2 * MIB),
        .lattice_parallelism = units * BLOCK_THREADS,
    };
    snprintf(cuda->base.device, sizeof cuda->base.device, "%.127s", properties.name);
    *out = &cuda->base;
    return 0;
}

static void cuda_close(struct backend *backend)
{
    cuda_life_compiler_stop();
    free(CONTAINER_OF(backend, struct cuda_backend, base));
}

/* Sleeps, where CUDA's default wait would spin a core. */
static void wait_for_event(struct queue *queue, cudaEvent_t event)
{
    queue_mark_wait_begin(queue);
    cudaError_t status = cudaEventSynchronize(event);
    queue_mark_wait_end(queue);
    cuda_check(queue, status, "computing");
}

static void cuda_wait(struct queue *base)
{
    struct cuda_queue *queue = cuda_queue(base);
    cuda_check(base, cudaEventRecord(queue->done, queue->stream), "computing");
    wait_for_event(base, queue->done);
}

static void cuda_wait_previous(struct queue *base)
{
    struct cuda_queue *queue = cuda_queue(base);
    cudaEvent_t earlier = queue->marked;
    queue->marked = queue->done;
    queue->done = earlier;
    cuda_check(base, cudaEventRecord(queue->marked, queue->stream), "computing");
    wait_for_event(base, earlier);
}

static void *cuda_allocate(struct queue *base, size_t bytes, bool zeroed)
{
    struct cuda_queue *queue = cuda_queue(base);
    void *memory = NULL;
    if (!granted(base, queue->cuda->has_pools ? cudaMallocAsync(&memory, bytes, queue->stream)
                                              : cudaMalloc(&memory, bytes)))
        return NULL;
    if (zeroed)
        cuda_check(base, cudaMemsetAsync(memory, 0, bytes, queue->stream), "clearing memory");
    return memory;
}

static void cuda_release(struct queue *base, void *memory)
{
    struct cuda_queue *queue = cuda_queue(base);
    if (memory)
        cuda_check(base,
                   queue->cuda->has_pools ? cudaFreeAsync(memory, queue->stream) : cudaFree(memory),
                   "freeing memory");
}

static void cuda_queue_destroy(struct queue *base)
{
    struct cuda_queue *queue = cuda_queue(base);
    cuda_release(base, queue->sum);
    if (queue->stream) {
        cuda_check(base, cudaStreamSynchronize(queue->stream), "computing");
        cuda_check(base, cudaStreamDestroy(queue->stream), "closing a stream");
    }
    if (queue->done)
        cuda_check(base, cudaEventDestroy(queue->done), "closing a stream");
    if (queue->marked)
        cuda_check(base, cudaEventDestroy(queue->marked), "closing a stream");
    cuda_check(base, cudaFreeHost(queue->pinned), "freeing memory");
    free(queue);
}

static struct queue *cuda_queue_create(struct backend *backend, enum queue_kind kind)
{
    struct cuda_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return NULL;
    struct queue *base = &queue->base;
    *base = (struct queue){ .backend = backend, .ops = &cuda_ops };
    queue->cuda = CONTAINER_OF(backend, struct cuda_backend, base);

    int lowest = 0, highest = 0;
    cuda_check(base, cudaDeviceGetStreamPriorityRange(&lowest, &highest), "opening a stream");
    int priority = kind == QUEUE_FRAMES ? highest : lowest;
    unsigned event_flags = cudaEventBlockingSync | cudaEventDisableTiming;
    if (granted(base,
                cudaStreamCreateWithPriority(&queue->stream, cudaStreamNonBlocking, priority)) &&
        granted(base, cudaEventCreateWithFlags(&queue->done, event_flags)) &&
        granted(base, cudaEventCreateWithFlags(&queue->marked, event_flags)) &&
        granted(base, cudaMallocHost((void **)&queue->pinned, PINNED_BYTES)))
        queue->sum = cuda_allocate(base, sizeof *queue->sum, true);
    if (!queue->sum) {
        cuda_queue_destroy(base);
        return NULL;
    }
    return base;
}

static void start_copy(struct queue *base, void *to, const void *from, size_t bytes)
{
    cuda_check(base, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cuda_queue(base)->stream),
               "copying");
}

static void cuda_upload(struct queue *base, void *to, const void *host, size_t bytes)
{
    char *pinned = cuda_queue(base)->pinned;
    for (size_t done = 0; done < bytes; done += PINNED_BYTES) {
        size_t piece = MIN(bytes - done, PINNED_BYTES);
        memcpy(pinned, (const char *)host + done, piece);
        start_copy(base, (char *)to + done, pinned, piece);
        cuda_wait(base);
    }
}

static const void *cuda_fetch(struct queue *base, const void *from, size_t bytes)
{
    start_copy(base, cuda_queue(base)->pinned, from, bytes);
    return cuda_queue(base)->pinned;
}

static void cuda_download(struct queue *base, void *host, const void *from, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += PINNED_BYTES) {
        size_t piece = MIN(bytes - done, PINNED_BYTES);
        const void *fetched = cuda_fetch(base, (const char *)from + done, piece);
        cuda_wait(base);
        memcpy((char *)host + done, fetched, piece);
    }
}

static uint128_t cuda_take_sum(struct queue *base)
{
    struct cuda_queue *queue = cuda_queue(base);
    struct device_sum sum;
    cuda_download(base, &sum, queue->sum, sizeof sum);
    cuda_check(base, cudaMemsetAsync(queue->sum, 0, sizeof sum, queue->stream), "clearing a sum");
    return (uint128_t)sum.high << 64 | sum.low;
}

static void cuda_unmap(struct queue *queue, void *host)
{
    cuda_check(queue, cudaHostUnregister(host), "releasing frame memory");
}

/* Older Jetsons refuse to register memory, so an error here is not taken as a fault. A real fault
 * would surface again at the next call. */
static void *cuda_map(struct queue *queue, void *host, size_t bytes)
{
    void *mapped = NULL;
    if (cudaHostRegister(host, bytes, cudaHostRegisterMapped) == cudaSuccess)
        cuda_check(queue, cudaHostGetDevicePointer(&mapped, host, 0), "mapping frame memory");
    else
        cudaGetLastError();
    return mapped;
}

const struct backend_ops cuda_ops = {
    .name = "cuda",
    .open = cuda_open,
    .close = cuda_close,
    .queue_create = cuda_queue_create,
    .queue_destroy = cuda_queue_destroy,
    .wait = cuda_wait,
    .wait_previous = cuda_wait_previous,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .upload = cuda_upload,
    .download = cuda_download,
    .fetch = cuda_fetch,
    .map = cuda_map,
    .unmap = cuda_unmap,
    .run = cuda_run,
    .take_sum = cuda_take_sum,
    .life_depth = cuda_life_depth,
    .life_compiler = &cuda_life_compiler,
};
