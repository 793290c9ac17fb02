/* The CPU back end: the choice of an instruction set, and its queues and memory. */
#include "gpu/cpu/cpu.h"
#include "gpu/life/program.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_THREADS_MAX = 8 }; /* more would only wait for memory */

struct cpu_backend {
    struct backend base;
    const struct cpu_kernel *kernels;
    int threads;
};

struct isa {
    const char *variant;
    const struct cpu_kernel *kernels;
    bool (*runs_here)(void);
    double escape_rate; /* of one thread, roughly */
};

static bool always(void)
{
    return true;
}

#ifdef __x86_64__
static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void)
{
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
}

static const struct isa isas[] = {
    { "cpu:avx512", kernels_avx512, has_avx512, 4e9 },
    { "cpu:avx2", kernels_avx2, has_avx2, 2e9 },
    { "cpu:sse2", kernels_baseline, always, 5e7 }, /* each fma() is a library call */
};
#else
static const struct isa isas[] = { { "cpu:baseline", kernels_baseline, always, 5e8 } };
#endif

const char *cpu_variant(size_t index)
{
    return index < COUNT_OF(isas) ? isas[index].variant : NULL;
}

static const char *isa_name(const struct isa *isa)
{
    return isa->variant + strlen("cpu:");
}

static const struct isa *find_isa(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(isas); i++)
        if (isas[i].runs_here() && (!name || strcmp(name, isa_name(&isas[i])) == 0))
            return &isas[i];
    return NULL;
}

static int cpu_open(const char *name, struct backend **out, struct error *err)
{
    const struct isa *isa = find_isa(name);
    if (!isa)
        return FAIL(err, -ENOTSUP, "this processor has no %s", name);
    struct cpu_backend *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return FAIL_MEMORY(err);

    cpu->kernels = isa->kernels;
    cpu->threads = usable_cores();
    size_t threads = (size_t)cpu->threads;
    cpu->base = (struct backend){
        .band_bytes = MIB,
        .escape_rate = isa->escape_rate * cpu->threads,
        .single_gain = 1,
        .escape_parallelism = threads * ESCAPE_BATCH,
        .escape_tile = threads * 16 * KIB,
        .lattice_parallelism = threads * 8,
    };
    snprintf(cpu->base.device, sizeof cpu->base.device, "%s, %d thread%s", isa_name(isa),
             cpu->threads, cpu->threads == 1 ? "" : "s");
    *out = &cpu->base;
    return 0;
}

static void cpu_close(struct backend *backend)
{
    free(CONTAINER_OF(backend, struct cpu_backend, base));
}

static struct queue *cpu_queue_create(struct backend *backend, enum queue_kind kind)
{
    const struct cpu_backend *cpu = CONTAINER_OF(backend, struct cpu_backend, base);
    struct cpu_queue *queue = malloc(sizeof *queue);
    if (!queue)
        return NULL;

    /* If a sandbox forbids this, jobs merely compete with frames on equal terms. */
    if (kind == QUEUE_JOBS)
        pthread_setschedparam(pthread_self(), SCHED_IDLE, &(struct sched_param){ 0 });
    int threads = kind == QUEUE_JOBS ? cpu->threads : MIN(cpu->threads, FRAME_THREADS_MAX);
    *queue = (struct cpu_queue){
        .base = { .backend = backend, .ops = &cpu_ops },
        .kernels = cpu->kernels,
        .pool = thread_pool_create(kind == QUEUE_SETUP ? 0 : threads - 1),
        .sum_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    if (!queue->pool) {
        free(queue);
        return NULL;
    }
    return &queue->base;
}

static void cpu_queue_destroy(struct queue *queue)
{
    thread_pool_destroy(cpu_queue(queue)->pool);
    free(cpu_queue(queue));
}

static void cpu_wait(UNUSED struct queue *queue)
{
}

static void *cpu_allocate(UNUSED struct queue *queue, size_t bytes, bool zeroed)
{
    return zeroed ? calloc(1, bytes) : malloc(bytes);
}

static void cpu_release(UNUSED struct queue *queue, void *memory)
{
    free(memory);
}

static void cpu_copy(UNUSED struct queue *queue, void *to, const void *from, size_t bytes)
{
    memcpy(to, from, bytes);
}

static const void *cpu_fetch(UNUSED struct queue *queue, const void *from, UNUSED size_t bytes)
{
    return from;
}

static void *cpu_map(UNUSED struct queue *queue, void *host, UNUSED size_t bytes)
{
    return host;
}

static void cpu_unmap(UNUSED struct queue *queue, UNUSED void *host)
{
}

static int cpu_life_depth(UNUSED struct queue *queue, UNUSED const struct life_grid *grid)
{
    return 1;
}

const struct backend_ops cpu_ops = {
    .name = "cpu",
    .open = cpu_open,
    .close = cpu_close,
    .queue_create = cpu_queue_create,
    .queue_destroy = cpu_queue_destroy,
    .wait = cpu_wait,
    .wait_previous = cpu_wait,
    .allocate = cpu_allocate,
    .release = cpu_release,
    .upload = cpu_copy,
    .download = cpu_copy,
    .fetch = cpu_fetch,
    .map = cpu_map,
    .unmap = cpu_unmap,
    .run = cpu_run,
    .take_sum = cpu_take_sum,
    .life_depth = cpu_life_depth,
    .life_compiler = &cpu_life_compiler,
};
