/* Opening a back end by name, and the lanes and ramps that belong to it. */
#include <stdlib.h>
#include <string.h>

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

bool backend_prefers_single(const struct backend *backend)
{
    return backend->single_gain >= 8;
}

struct lane *lane_create(struct backend *backend, enum lane_kind kind)
{
    return backend->ops->lane_create(backend, kind);
}

void lane_destroy(struct lane *lane)
{
    if (lane)
        lane->ops->lane_destroy(lane);
}

void lane_wait(struct lane *lane)
{
    lane->ops->wait(lane);
}

struct ramp *ramp_create(struct lane *lane)
{
    struct ramp *ramp = malloc(sizeof *ramp);
    if (!ramp)
        return NULL;
    *ramp = (struct ramp){ lane, lane->ops->allocate(lane, RAMP_SIZE * sizeof(uint32_t), true) };
    if (!ramp->colours) {
        free(ramp);
        return NULL;
    }
    return ramp;
}

void ramp_destroy(struct ramp *ramp)
{
    if (!ramp)
        return;
    ramp->lane->ops->release(ramp->lane, ramp->colours);
    free(ramp);
}

void ramp_fill(struct ramp *ramp, const uint32_t colours[RAMP_SIZE])
{
    ramp->lane->ops->upload(ramp->lane, ramp->colours, colours, RAMP_SIZE * sizeof *colours);
}
