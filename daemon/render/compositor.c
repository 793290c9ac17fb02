#include "daemon/render/compositor.h"

static int texture_count(int layers_max)
{
    return layers_max > 1 ? layers_max : 0;
}

size_t compositor_memory_bytes(struct size size, int layers_max)
{
    return (size_t)texture_count(layers_max) * picture_bytes(size.width, size.height);
}

int compositor_init(struct compositor *compositor, struct queue *queue, struct size size,
                    int layers_max, struct error *err)
{
    for (int i = 0; i < texture_count(layers_max); i++) {
        compositor->textures[i] = texture_create(queue, size.width, size.height);
        if (!compositor->textures[i])
            return FAIL_MEMORY(err);
    }
    return 0;
}

void compositor_finish(struct compositor *compositor)
{
    for (size_t i = 0; i < COUNT_OF(compositor->textures); i++)
        texture_destroy(compositor->textures[i]);
    *compositor = (struct compositor){ 0 };
}

static struct frame_label draw_layer(const struct compositor_layer *layer,
                                     const struct frame *frame)
{
    double step = layer->draw(layer->state, frame);
    return (struct frame_label){ layer->scene, step,
                                 layer->describe_frame ? layer->describe_frame(layer->state)
                                                       : NULL };
}

static int find_visible(const struct compositor_layer *layers, int count,
                        const struct compositor_layer *visible[LAYERS_MAX])
{
    visible[0] = layers;
    int visible_count = 1;
    for (int i = 1; i < count; i++) {
        if (layers[i].opacity >= 1)
            visible_count = 0;
        if (layers[i].opacity > 0)
            visible[visible_count++] = &layers[i];
    }
    return visible_count;
}

void compositor_skip(const struct compositor_layer *layers, int count, struct queue *queue)
{
    const struct compositor_layer *visible[LAYERS_MAX];
    int visible_count = find_visible(layers, count, visible);
    for (int i = 0; i < visible_count; i++)
        if (visible[i]->skip)
            visible[i]->skip(visible[i]->state, queue);
}

struct frame_label compositor_draw(const struct compositor *compositor,
                                   const struct compositor_layer *layers, int count,
                                   const struct frame *frame)
{
    const struct compositor_layer *visible[LAYERS_MAX];
    int visible_count = find_visible(layers, count, visible);
    if (visible_count == 1)
        return draw_layer(visible[0], frame);

    struct frame_label label = { 0 };
    struct layer drawn[LAYERS_MAX];
    for (int i = 0; i < visible_count; i++) {
        struct frame own = texture_frame(frame->queue, compositor->textures[i],
                                         frame->picture.width, frame->picture.height);
        struct frame_label own_label = draw_layer(visible[i], &own);
        if (i == 0 || visible[i]->opacity >= 0.5)
            label = own_label;
        drawn[i] = (struct layer){ compositor->textures[i], 1, visible[i]->opacity };
    }
    layers_draw(drawn, visible_count, frame);
    return label;
}
