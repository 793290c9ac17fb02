/* Divides a pass of a fractal, and the averaging of its samples, among the CPU's threads. */
#include "gpu/cpu/isa/escape.h"

enum { GRAIN_SAMPLES = 4096 };

static void iterate_batch(const struct kernel_call *call, int first, int count)
{
    static escape_batch *const by_precision[] = {
        [PRECISION_DOUBLE] = ISA_NAME(escape_double),
        [PRECISION_SINGLE] = ISA_NAME(escape_single),
        [PRECISION_DEEP] = ISA_NAME(deep_double),
        [PRECISION_DEEP_SINGLE] = ISA_NAME(deep_single),
    };
    const struct escape_pass *pass = call->pass;
    struct orbit survivors[ESCAPE_BATCH];
    uint32_t survived =
        by_precision[pass->fractal.precision](pass, (uint32_t)first, (uint32_t)count, survivors);
    size_t place = (size_t)cpu_add_to_sum(call->queue, survived);
    for (uint32_t i = 0; i < survived; i++)
        orbit_store(pass->map, pass->survivors, place + i, &survivors[i]);
}

void TUNED_KERNEL(escape)(const struct kernel_call *call)
{
    const struct escape_pass *pass = call->pass;
    parallel_for(call, (int)pass->count, ESCAPE_BATCH, iterate_batch);
}

static void resolve_pixels(const struct kernel_call *call, int first, int count)
{
    for (int pixel = first; pixel < first + count; pixel++)
        resolve_cell(call->pass, pixel, 0);
}

/* A tile may have few pixels of many samples each, so tasks are sized by samples. */
void TUNED_KERNEL(resolve)(const struct kernel_call *call)
{
    const struct resolve_pass *pass = call->pass;
    parallel_for(call, call->width, GRAIN_SAMPLES / (int)pass->each, resolve_pixels);
}
