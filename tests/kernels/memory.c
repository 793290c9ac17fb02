/* Memory that shows a kernel's stray and missing writes. */
#include "gpu/ops.h"
#include "tests/kernels/harness.h"

#define GUARD_BYTES (64 * KIB) /* a whole page on any machine */

enum { POISON = 0xa5 };

static size_t whole_bytes(size_t bytes)
{
    return ROUND_UP(bytes, GUARD_BYTES) + 2 * GUARD_BYTES;
}

void *guarded_create(size_t bytes)
{
    char *whole = must(aligned_alloc(GUARD_BYTES, whole_bytes(bytes)));
    memset(whole, POISON, whole_bytes(bytes));
    return whole + GUARD_BYTES;
}

void guarded_destroy(void *memory, size_t bytes)
{
    uint8_t *whole = (uint8_t *)memory - GUARD_BYTES;
    size_t touched = 0;
    for (size_t i = 0; i < GUARD_BYTES; i++)
        touched += whole[i] != POISON;
    for (size_t i = GUARD_BYTES + bytes; i < whole_bytes(bytes); i++)
        touched += whole[i] != POISON;
    EXPECT(touched == 0, "%zu bytes outside a result of %zu were written", touched, bytes);
    free(whole);
}

struct fixture fixture_create(struct queue *queue, int width, int height)
{
    size_t bytes = picture_bytes(width, height);
    uint32_t *pixels = guarded_create(bytes);
    struct target *target =
        must(target_create(queue, (char *)pixels - GUARD_BYTES, whole_bytes(bytes), bytes));
    struct fixture fixture = { { queue, target, { pixels, width, height } },
                               must(colormap_create(queue)) };

    uint32_t indices[COLORMAP_SIZE];
    for (uint32_t i = 0; i < COLORMAP_SIZE; i++)
        indices[i] = i;
    colormap_fill(queue, fixture.colormap, indices);
    return fixture;
}

void fixture_destroy(struct fixture *fixture)
{
    const struct picture *picture = &fixture->frame.picture;
    colormap_destroy(fixture->colormap);
    target_destroy(fixture->frame.target);
    guarded_destroy(picture->pixels, picture_bytes(picture->width, picture->height));
}

static void *refuse_to_map(UNUSED struct queue *queue, UNUSED void *host, UNUSED size_t bytes)
{
    return NULL;
}

struct target *unmapped_target(struct queue *queue, const struct picture *picture)
{
    const struct backend_ops *own = queue->ops;
    struct backend_ops refusing = *own;
    if (own == &cpu_ops)
        refusing.map = refuse_to_map;
    queue->ops = &refusing;
    size_t bytes = picture_bytes(picture->width, picture->height);
    struct target *target = must(target_create(queue, picture->pixels, bytes, bytes));
    queue->ops = own;
    return target;
}
