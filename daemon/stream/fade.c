#include "daemon/stream/fade.h"

#include <strings.h>

#include "common/clock.h"

#define SECONDS 1.0
#define FPS_MIN 10

/* Compares the keys of two streams, or of two items of a playlist. */
static bool own_colours_differ(const json_t *old, const json_t *next)
{
    static const char *const keys[] = { "palette", "background", "interior",
                                        "offset",  "cycle",      "picture" };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const json_t *before = json_object_get(old, keys[i]), *now = json_object_get(next, keys[i]);
        if (before != now && !json_equal(before, now))
            return true;
    }
    return false;
}

static bool colours_differ(const json_t *old, const json_t *next)
{
    const json_t *old_items = json_object_get(old, "items"), *item;
    bool differ = own_colours_differ(old, next);
    size_t i;
    json_array_foreach(json_object_get(next, "items"), i, item)
        differ |= i < json_array_size(old_items) &&
                  own_colours_differ(json_array_get(old_items, i), item);
    return differ;
}

bool fade_suits_rate(const struct stream_config *config)
{
    return config->fps >= FPS_MIN;
}

bool fade_survives(const struct renderer *old, const struct renderer *next)
{
    const char *palette = json_string_value(json_object_get(next->values, "palette"));
    return old->ring == next->ring && old->config->scene == next->config->scene &&
           fade_suits_rate(next->config) && !(palette && strcasecmp(palette, "gray") == 0);
}

static void destroy(struct task *task)
{
    struct fade *fade = CONTAINER_OF(task, struct fade, destroy);
    texture_destroy(fade->from);
    texture_destroy(fade->to);
    reservation_shrink(&fade->memory, 0);
    free(fade);
}

struct fade *fade_create(struct queue *queue, const struct renderer *old,
                         const struct renderer *next, struct account account)
{
    bool is_wanted = fade_survives(old, next) && colours_differ(old->values, next->values) &&
                     ring_state(old->ring) == SHIMMER_RUNNING;
    struct fade *fade = is_wanted ? malloc(sizeof *fade) : NULL;
    if (!fade)
        return NULL;
    *fade = (struct fade){ .memory.account = account, .destroy.run = destroy };
    struct size size = stream_config_size(next->config);
    struct error ignored;
    if (reservation_resize(&fade->memory, 2 * picture_bytes(size.width, size.height), "the fade",
                           &ignored) < 0 ||
        !(fade->from = texture_create(queue, size.width, size.height)) ||
        !(fade->to = texture_create(queue, size.width, size.height))) {
        queue_wait(queue);
        destroy(&fade->destroy);
        return NULL;
    }
    /* Writing to the textures here keeps their page faults off the frame thread. */
    struct frame from = texture_frame(queue, fade->from, size.width, size.height);
    struct frame to = texture_frame(queue, fade->to, size.width, size.height);
    layers_draw(&(struct layer){ fade->to, 1, 1 }, 1, &from);
    layers_draw(&(struct layer){ fade->from, 1, 1 }, 1, &to);
    queue_wait(queue);
    return fade;
}

void fade_start(struct fade *fade, struct queue *queue, const struct renderer *renderer)
{
    struct picture last_frame = ring_newest_picture(renderer->ring);
    texture_write(queue, fade->from, &last_frame);
    fade->start_ns = monotonic_ns();
}

bool fade_is_over(const struct fade *fade)
{
    return fade->outdated_pictures == 0 && seconds_since(fade->start_ns) >= SECONDS;
}

void fade_draw(struct fade *fade, const struct renderer *renderer, const struct texture *drawn,
               const struct frame *frame)
{
    int outdated_pictures = scene_instance_outdated_pictures(&renderer->scene);
    if (outdated_pictures < fade->outdated_pictures)
        fade_start(fade, frame->queue, renderer);
    fade->outdated_pictures = outdated_pictures;

    struct layer layers[] = { { fade->from, 1, 1 },
                              { drawn, 1, eased(seconds_since(fade->start_ns) / SECONDS) } };
    layers_draw(layers, COUNT_OF(layers), frame);
}
