#include "daemon/stream/overlay.h"

#include "common/clock.h"
#include "daemon/stream/fade.h"

#define FADE_SECONDS 0.5

static void run_destroy(struct task *task)
{
    overlay_destroy(CONTAINER_OF(task, struct overlay, destroy));
}

static int build(const struct stream_env *env, struct overlay *overlay,
                 const struct stream_config *under, const struct shown_result *shown,
                 struct error *err)
{
    json_t *keys = json_pack("{ss}", "scene", shown->scene->name);
    int r = keys ? stream_config_create_within(under->given, keys, &overlay->config, err)
                 : FAIL_MEMORY(err);
    json_decref(keys);
    if (r != 0)
        return r;

    struct size size = stream_config_size(under);
    int layers_max = scene_layers_max(under->scene) + 1;
    r = reservation_resize(&overlay->memory,
                           compositor_memory_bytes(size, layers_max) +
                               stream_config_scene_bytes(overlay->config),
                           "showing it", err);
    if (r == 0)
        r = compositor_init(&overlay->compositor, env->queue, size, layers_max, err);
    if (r == 0)
        r = scene_instance_init(&overlay->scene, shown->scene, overlay->config->settings, NULL,
                                (struct scene_env){ env->backend, env->queue, size, .shown = shown,
                                                    overlay->memory.account },
                                err);
    queue_wait(env->queue);
    return r;
}

int overlay_create(const struct stream_env *env, const struct stream_config *under,
                   const struct shown_result *shown, struct account account, struct overlay **out,
                   struct error *err)
{
    struct overlay *overlay = malloc(sizeof *overlay);
    if (!overlay)
        return FAIL_MEMORY(err);
    *overlay = (struct overlay){
        .memory.account = account,
        .destroy.run = run_destroy,
        .seconds = shown->seconds > 0 ? shown->seconds : INFINITY,
        .fade_seconds = fade_suits_rate(under) ? FADE_SECONDS : 0,
    };
    int r = build(env, overlay, under, shown, err);
    if (r < 0) {
        overlay_destroy(overlay);
        return r;
    }
    *out = overlay;
    return 0;
}

void overlay_destroy(struct overlay *overlay)
{
    scene_instance_finish(&overlay->scene);
    compositor_finish(&overlay->compositor);
    stream_config_destroy(overlay->config);
    reservation_shrink(&overlay->memory, 0);
    free(overlay);
}

static double total_seconds(const struct overlay *overlay)
{
    return overlay->seconds + 2 * overlay->fade_seconds;
}

/* Before easing. */
static double linear_opacity(const struct overlay *overlay)
{
    double from_nearer_end = MIN(overlay->age, total_seconds(overlay) - overlay->age);
    return from_nearer_end < overlay->fade_seconds ? from_nearer_end / overlay->fade_seconds : 1;
}

void overlay_start(struct overlay *overlay, const struct overlay *replaced)
{
    overlay->age = replaced ? linear_opacity(replaced) * overlay->fade_seconds : 0;
    overlay->start_ns = monotonic_ns() - (int64_t)(overlay->age * NS_PER_S);
}

bool overlay_step(struct overlay *overlay, const struct moment *moment, struct queue *queue)
{
    double age = seconds_since(overlay->start_ns);
    if (age >= total_seconds(overlay))
        return false;
    struct moment own = { moment->tick, moment->fps, .elapsed = MAX(age - overlay->age, 0) };
    overlay->age = age;
    scene_instance_step(&overlay->scene, &own, queue);
    return true;
}

struct compositor_layer overlay_layer(struct overlay *overlay)
{
    struct compositor_layer layer;
    scene_instance_layers(&overlay->scene, &layer);
    layer.opacity = eased(linear_opacity(overlay));
    return layer;
}

bool overlay_is_fading_in(const struct overlay *overlay)
{
    return overlay->age < overlay->fade_seconds;
}

bool overlay_is_moving(const struct overlay *overlay)
{
    return isfinite(overlay->seconds) || overlay_is_fading_in(overlay) ||
           !scene_instance_is_at_rest(&overlay->scene);
}

int64_t overlay_end_ns(const struct overlay *overlay)
{
    if (isinf(overlay->seconds))
        return NO_DEADLINE;
    return overlay->start_ns + (int64_t)ceil(total_seconds(overlay) * NS_PER_S);
}
