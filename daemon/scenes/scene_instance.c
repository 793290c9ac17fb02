#include "daemon/scenes/scene_instance.h"

#include <math.h>
#include <stdlib.h>

int scene_instance_init(struct scene_instance *instance, const struct scene *scene,
                        const void *settings, const struct scene_instance *previous,
                        struct scene_env env, struct error *err)
{
    if (scene->variant)
        scene = scene->variant(settings);
    if (env.is_film && scene->in_films)
        scene = scene->in_films;
    env.previous = previous && previous->scene == scene ? previous->state : NULL;
    *instance =
        (struct scene_instance){ scene, calloc(1, scene->state_bytes), env.previous, settings };
    return instance->state ? scene->create(instance->state, settings, &env, err) : FAIL_MEMORY(err);
}

void scene_instance_finish(struct scene_instance *instance)
{
    if (instance->state)
        instance->scene->destroy(instance->state);
    free(instance->state);
    *instance = (struct scene_instance){ 0 };
}

void scene_instance_adopt(struct scene_instance *instance, struct scene_instance *previous)
{
    if (instance->has_previous && instance->scene->adopt)
        instance->scene->adopt(instance->state, previous->state);
}

void scene_instance_step(struct scene_instance *instance, const struct moment *moment,
                         struct queue *queue)
{
    if (instance->scene->step)
        instance->scene->step(instance->state, moment, queue);
}

int scene_instance_catch_up(struct scene_instance *instance, struct queue *queue, struct error *err)
{
    const struct scene *scene = instance->scene;
    return scene->catch_up ? scene->catch_up(instance->state, queue, err) : WORK_DONE;
}

int scene_instance_layers(struct scene_instance *instance, struct compositor_layer *layers)
{
    const struct scene *scene = instance->scene;
    if (scene->layers)
        return scene->layers(instance->state, layers);
    layers[0] = (struct compositor_layer){ scene->draw,           instance->state, scene->name, 1,
                                           scene->describe_frame, scene->skip,     instance };
    return 1;
}

bool scene_instance_is_at_rest(const struct scene_instance *instance)
{
    return instance->scene->is_at_rest && instance->scene->is_at_rest(instance->state);
}

bool scene_instance_needs_redraw(struct scene_instance *instance)
{
    return instance->scene->needs_redraw && instance->scene->needs_redraw(instance->state);
}

int scene_instance_outdated_pictures(const struct scene_instance *instance)
{
    const struct scene *scene = instance->scene;
    return scene->outdated_pictures ? scene->outdated_pictures(instance->state) : 0;
}

int scene_instance_save(const struct scene_instance *instance, struct queue *queue, json_t *parts,
                        FILE *file)
{
    const struct scene *scene = instance->scene;
    return scene->save_state ? scene->save_state(instance->state, queue, parts, file) : 0;
}

int scene_instance_load(struct scene_instance *instance, struct queue *queue, json_t *parts,
                        FILE *file, struct error *err)
{
    const struct scene *scene = instance->scene;
    return scene->load_state ? scene->load_state(instance->state, queue, parts, file, err) : 0;
}

double scene_period(const struct scene *scene, const void *settings)
{
    return scene->period ? scene->period(settings) : INFINITY;
}

size_t scene_film_bytes(const struct scene *scene, const void *settings,
                        const struct backend *backend, struct size size)
{
    if (scene->film_memory_bytes)
        return scene->film_memory_bytes(settings, backend, size);
    return scene->memory_bytes ? scene->memory_bytes(settings, size) : 0;
}
