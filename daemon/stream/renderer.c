#include "daemon/stream/renderer.h"

#include "daemon/base/log.h"
#include "daemon/stream/stream_values.h"

size_t renderer_memory_bytes(const struct stream_config *config)
{
    struct size size = stream_config_size(config);
    return SHIMMER_RING_SLOTS * picture_bytes(size.width, size.height) +
           compositor_memory_bytes(size, scene_layers_max(config->scene)) +
           stream_config_scene_bytes(config) + signage_memory_bytes(config);
}

static int create_ring(const struct stream_env *env, struct renderer *renderer, struct error *err)
{
    struct size size = stream_config_size(renderer->config);
    struct ring_spec spec = {
        .instance = env->instance,
        .stream = renderer->config->name.text,
        .backend = backend_name(env->backend),
        .width = size.width,
        .height = size.height,
        .group = env->ring_group,
    };
    renderer->owns_ring = true;
    int r = ring_create(&spec, &renderer->ring, err);
    if (r < 0)
        return r;
    renderer->target = target_create(env->queue, renderer->ring->header, renderer->ring->bytes,
                                     picture_bytes(size.width, size.height));
    if (!renderer->target)
        return FAIL_MEMORY(err);
    if (target_is_staged(renderer->target))
        log_line(LOG_WARNING,
                 "stream %s: the GPU will not write to shared memory, so frames are copied there",
                 spec.stream);
    return 0;
}

static int build(const struct stream_env *env, struct renderer *renderer,
                 const struct renderer *running, struct renderer_options options, struct error *err)
{
    const struct stream_config *config = renderer->config;
    struct size size = stream_config_size(config);
    int r = 0;
    if (running && size_equal(stream_config_size(running->config), size) &&
        ring_is_findable(running->ring)) {
        renderer->ring = running->ring;
        renderer->target = running->target;
    } else {
        r = create_ring(env, renderer, err);
    }
    if (r == 0)
        r = compositor_init(&renderer->compositor, env->queue, size,
                            scene_layers_max(config->scene), err);
    if (r == 0)
        r = scene_instance_init(&renderer->scene, config->scene, config->settings,
                                running && !options.restart ? &running->scene : NULL,
                                (struct scene_env){ env->backend, env->queue, size,
                                                    .shown = options.shown, options.account,
                                                    config->touch,
                                                    .figures = signage_figures(config) },
                                err);
    if (r == 0)
        r = signage_init(&renderer->signage, config, running ? &running->signage : NULL,
                         (struct sign_owner){ env->queue, env->manager }, err);
    if (r == 0 && !(renderer->values = stream_config_values(config)))
        r = FAIL_MEMORY(err);
    queue_wait(env->queue);
    return r;
}

int renderer_create(const struct stream_env *env, struct stream_config *config,
                    const struct renderer *running, struct renderer_options options,
                    struct renderer **out, struct error *err)
{
    struct renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        stream_config_destroy(config);
        return FAIL_MEMORY(err);
    }
    renderer->config = config;
    int r = build(env, renderer, running, options, err);
    if (r < 0) {
        renderer_destroy(renderer);
        return r;
    }
    *out = renderer;
    return 0;
}

void renderer_destroy(struct renderer *renderer)
{
    if (!renderer)
        return;
    if (renderer->owns_ring) {
        target_destroy(renderer->target);
        ring_destroy(renderer->ring);
    }
    signage_finish(&renderer->signage);
    scene_instance_finish(&renderer->scene);
    compositor_finish(&renderer->compositor);
    json_decref(renderer->values);
    stream_config_destroy(renderer->config);
    free(renderer);
}
