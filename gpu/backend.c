/* Opening a back end by name, and the queues that belong to it. */
#include <string.h>

#include "common/clock.h"
#include "gpu/ops.h"

int backend_open(const char *variant, fault_handler on_fault, struct backend **out,
                 struct error *err)
{
    const struct backend_ops *ops = &cpu_ops;
    if (strcmp(variant, "cuda") == 0) {
#ifdef HAVE_CUDA
        ops = &cuda_ops;
#else
        return FAIL(err, -ENOTSUP, "this build has no CUDA code (install nvcc and build again)");
#endif
    }
    const char *colon = strchr(variant, ':');
    int r = ops->open(colon ? colon + 1 : NULL, out, err);
    if (r < 0)
        return r;
    (*out)->ops = ops;
    (*out)->on_fault = on_fault;
    (*out)->opened_suspended_ns = suspended_ns();
    return 0;
}

void backend_close(struct backend *backend)
{
    if (backend)
        backend->ops->close(backend);
}

const char *backend_variant(size_t index)
{
    return index == 0 ? "cuda" : cpu_variant(index - 1);
}

const char *backend_name(const struct backend *backend)
{
    return backend->ops->name;
}

const char *backend_device(const struct backend *backend)
{
    return backend->device;
}

int backend_check_memory(const struct backend *backend, struct error *err)
{
    if (backend->suspend_loses_memory && suspended_since(backend->opened_suspended_ns))
        return FAIL(err, -EIO,
                    "the GPU's memory was not preserved while the machine was suspended");
    return 0;
}

bool backend_prefers_single(const struct backend *backend)
{
    return backend->ops != &cpu_ops;
}

struct queue *queue_create(struct backend *backend, enum queue_kind kind)
{
    return backend->ops->queue_create(backend, kind);
}

void queue_destroy(struct queue *queue)
{
    if (queue)
        queue->ops->queue_destroy(queue);
}

void queue_wait(struct queue *queue)
{
    queue->ops->wait(queue);
}

uint64_t queue_pending_wait(const struct queue *queue)
{
    uint64_t marks = __atomic_load_n(&queue->wait_marks, __ATOMIC_RELAXED);
    return marks % 2 ? marks : 0;
}
