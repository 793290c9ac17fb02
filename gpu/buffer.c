/* Blocks of the back end's memory, and the colormap, which is one such block. */
#include <stdlib.h>

#include "gpu/ops.h"

struct colormap {
    struct buffer colours;
};

bool buffer_init(struct queue *queue, struct buffer *buffer, size_t bytes, bool zeroed)
{
    *buffer = (struct buffer){ queue, queue->ops->allocate(queue, bytes, zeroed) };
    return buffer->address != NULL;
}

void buffer_finish(struct buffer *buffer)
{
    if (buffer->address)
        buffer->queue->ops->release(buffer->queue, buffer->address);
}

struct buffer *buffer_create(struct queue *queue, size_t bytes)
{
    struct buffer *buffer = malloc(sizeof *buffer);
    if (buffer && buffer_init(queue, buffer, bytes, true))
        return buffer;
    free(buffer);
    return NULL;
}

void buffer_destroy(struct buffer *buffer)
{
    if (buffer)
        buffer_finish(buffer);
    free(buffer);
}

void *buffer_address(const struct buffer *buffer)
{
    return buffer->address;
}

void buffer_write(struct queue *queue, struct buffer *buffer, size_t offset, const void *host,
                  size_t bytes)
{
    queue->ops->upload(queue, (char *)buffer->address + offset, host, bytes);
}

void buffer_read(struct queue *queue, const struct buffer *buffer, size_t offset, void *host,
                 size_t bytes)
{
    queue->ops->download(queue, host, (const char *)buffer->address + offset, bytes);
}

struct colormap *colormap_create(struct queue *queue)
{
    struct colormap *colormap = malloc(sizeof *colormap);
    if (colormap &&
        buffer_init(queue, &colormap->colours, 2 * COLORMAP_SIZE * sizeof(uint32_t), true))
        return colormap;
    free(colormap);
    return NULL;
}

void colormap_destroy(struct colormap *colormap)
{
    if (colormap)
        buffer_finish(&colormap->colours);
    free(colormap);
}

void colormap_fill(struct queue *queue, struct colormap *colormap,
                   const uint32_t colours[COLORMAP_SIZE])
{
    buffer_write(queue, &colormap->colours, 0, colours, COLORMAP_SIZE * sizeof *colours);
    colormap_fill_fine(queue, colormap, colours);
}

void colormap_fill_fine(struct queue *queue, struct colormap *colormap,
                        const uint32_t colours[COLORMAP_SIZE])
{
    size_t bytes = COLORMAP_SIZE * sizeof *colours;
    buffer_write(queue, &colormap->colours, bytes, colours, bytes);
}

const uint32_t *colormap_address(const struct colormap *colormap)
{
    return colormap->colours.address;
}
