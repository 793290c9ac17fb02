/* A scene together with a state of its own. These functions call the scene's, and supply the
 * behaviour of those that it leaves out. */
#pragma once

#include "daemon/scenes/scene.h"

/* Starts as zeros. */
struct scene_instance {
    const struct scene *scene;
    void *state;
    bool has_previous; /* it was created to carry on from another instance */
    const void *settings;
};

/* The new instance carries on from `previous` if that is not NULL and has the same scene. The
 * settings must outlive the instance, which must be finished whether or not this succeeds. */
int scene_instance_init(struct scene_instance *instance, const struct scene *scene,
                        const void *settings, const struct scene_instance *previous,
                        struct scene_env env, struct error *err);
void scene_instance_finish(struct scene_instance *instance);

/* `previous` is the instance that scene_instance_init() was given. */
void scene_instance_adopt(struct scene_instance *instance, struct scene_instance *previous);

void scene_instance_step(struct scene_instance *instance, const struct moment *moment,
                         struct queue *queue);
int scene_instance_catch_up(struct scene_instance *instance, struct queue *queue,
                            struct error *err);
int scene_instance_layers(struct scene_instance *instance, struct compositor_layer *layers);
bool scene_instance_is_at_rest(const struct scene_instance *instance);
bool scene_instance_needs_redraw(struct scene_instance *instance);
int scene_instance_outdated_pictures(const struct scene_instance *instance);

int scene_instance_save(const struct scene_instance *instance, struct queue *queue, json_t *parts,
                        FILE *file);
int scene_instance_load(struct scene_instance *instance, struct queue *queue, json_t *parts,
                        FILE *file, struct error *err);

double scene_period(const struct scene *scene, const void *settings);
size_t scene_film_bytes(const struct scene *scene, const void *settings,
                        const struct backend *backend, struct size size);

static inline int scene_layers_max(const struct scene *scene)
{
    return scene->layers ? scene->layers_max : 1;
}
