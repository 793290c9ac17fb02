#include "daemon/fractal/zoom/keyframe_queue.h"

#include <stdatomic.h>

#include "daemon/base/worker.h"

enum {
    KEYS_IN_VIEW = 2,
    KEYS = KEYS_IN_VIEW + 3,
    INTERLUDE_KEYS = 14 * KEYS_PER_DOUBLING,
};

struct tour_position {
    size_t place;
    bool interlude; /* the one that follows the place */
    int key;        /* from 0, in the zoom or the interlude */
};

/* A key frame goes round between the two threads as a task, and only the thread that has it touches
 * it. The frame thread sends it as a request, and the rendering thread sends it back. */
struct keyframe {
    struct task task;
    struct keyframe_queue *owner;
    struct render_texture target;

    uint64_t number;
    unsigned style_number;
    struct fractal_style style;
    double speed;
    bool is_repeat; /* it is rendered again, so the request gives its position */

    struct tour_position position;
    bool is_julia;
    struct viewpoint viewpoint; /* unless it is the Julia set */
};

struct keyframe_queue {
    int mode;
    struct keyframe keys[KEYS];
    struct worker worker;
    struct work_queue finished; /* served by the frame thread */

    atomic_uint style_number; /* a request with an earlier one is cancelled */
    atomic_bool stopping, skipping;

    /* Used by the frame thread. Both arrays are indexed by a key frame's number % KEYS. */
    struct fractal_style style;
    double speed;
    struct keyframe *ready[KEYS];
    struct tour_position positions[KEYS];
    uint64_t oldest, ready_end, requested_end, positions_end;
    bool replaced;

    /* Used by the rendering thread. */
    struct keyframe_renderer renderer;
    const struct keyframe *rendering;
    struct tour_position next;
};

/* On the rendering thread */

static bool is_outdated(const struct keyframe *key)
{
    return key->owner->stopping || key->style_number != key->owner->style_number;
}

static bool is_cancelled(const struct keyframe_renderer *renderer)
{
    const struct keyframe *key =
        CONTAINER_OF(renderer, const struct keyframe_queue, renderer)->rendering;
    return is_outdated(key) || (!key->is_repeat && key->owner->skipping);
}

/* If a place gives no key frame at all, as when memory runs out, an interlude stands in for it. */
static struct tour_position next_part(struct tour_position position, int mode, bool failed)
{
    if (!position.interlude && (failed || mode != TOUR_MODE_ZOOM))
        return (struct tour_position){ position.place, true, 0 };
    return (struct tour_position){ position.place + 1, mode == TOUR_MODE_JULIA, 0 };
}

static bool render_zoom(struct keyframe *key, struct tour_position position)
{
    struct keyframe_queue *keyframes = key->owner;
    struct keyframe_renderer *renderer = &keyframes->renderer;
    keyframes->rendering = key;
    return keyframe_renderer_prepare(renderer, &key->style) &&
           keyframe_render(renderer, position.place, position.key, key->speed, &key->target,
                           &key->viewpoint);
}

static void receive(struct task *task);

static void render(struct task *task)
{
    struct keyframe *key = CONTAINER_OF(task, struct keyframe, task);
    struct keyframe_queue *keyframes = key->owner;
    struct tour_position position = key->is_repeat ? key->position : keyframes->next;
    while (!is_outdated(key)) {
        if (!key->is_repeat && atomic_exchange(&keyframes->skipping, false))
            position = next_part(position, keyframes->mode, false);
        /* The interlude goes on until the explorer has found the next place. */
        if (!position.interlude && position.key == 0 &&
            !tour_is_ready(&keyframes->renderer.tour, position.place))
            position = (struct tour_position){ position.place - 1, true, INTERLUDE_KEYS - 1 };
        if (position.interlude ? position.key < INTERLUDE_KEYS : render_zoom(key, position))
            break;
        if (key->is_repeat || !keyframes->skipping)
            position = next_part(position, keyframes->mode, position.key == 0);
    }
    key->position = keyframes->next = position;
    key->is_julia = position.interlude;
    keyframes->next.key++;
    key->task.run = receive;
    work_queue_post(&keyframes->finished, &key->task);
}

/* The worker calls this between key frames, and for as long as none is wanted. */
static int64_t work_ahead(struct worker *worker)
{
    struct keyframe_queue *keyframes = CONTAINER_OF(worker, struct keyframe_queue, worker);
    return keyframe_work_ahead(&keyframes->renderer) ? 0 : NO_DEADLINE;
}

/* On the frame thread */

/* Sends a key frame that is not in use to be rendered as the next one that is needed. */
static void request(struct keyframe *key)
{
    struct keyframe_queue *keyframes = key->owner;
    key->number = MAX(keyframes->requested_end, keyframes->oldest);
    keyframes->requested_end = key->number + 1;
    key->style_number = keyframes->style_number;
    key->style = keyframes->style;
    key->speed = keyframes->speed;
    key->is_repeat = key->number < keyframes->positions_end;
    key->position = keyframes->positions[key->number % KEYS];
    key->task.run = render;
    work_queue_post(&keyframes->worker.tasks, &key->task);
}

static void receive(struct task *task)
{
    struct keyframe *key = CONTAINER_OF(task, struct keyframe, task);
    struct keyframe_queue *keyframes = key->owner;
    if (is_outdated(key) || key->number < keyframes->oldest) {
        request(key);
        return;
    }
    uint64_t number = key->number;
    keyframes->positions[number % KEYS] = key->position;
    keyframes->positions_end = MAX(keyframes->positions_end, number + 1);
    SWAP(keyframes->ready[number % KEYS], key);
    if (number == keyframes->ready_end) {
        keyframes->ready_end++;
    } else {
        keyframes->replaced = true;
        request(key);
    }
}

bool keyframe_queue_collect(struct keyframe_queue *keyframes)
{
    keyframes->replaced = false;
    work_queue_run_all(&keyframes->finished);
    return keyframes->replaced;
}

void keyframe_queue_continue(struct keyframe_queue *keyframes, const struct keyframe_queue *from)
{
    keyframes->positions[0] = from->positions[from->oldest % KEYS];
}

void keyframe_queue_configure(struct keyframe_queue *keyframes, const struct fractal_style *style,
                              double speed)
{
    keyframes->speed = speed;
    if (fractal_style_equal(style, &keyframes->style))
        return;
    keyframes->style = *style;
    keyframes->requested_end = keyframes->oldest;
    if (keyframes->style_number++ == 0) {
        for (int i = 1; i < KEYS; i++)
            request(&keyframes->keys[i]);
        return;
    }
    uint64_t end = keyframes->ready_end;
    keyframes->ready_end = MIN(end, keyframes->oldest + KEYS_IN_VIEW);
    for (uint64_t number = keyframes->ready_end; number < end; number++)
        request(keyframes->ready[number % KEYS]);
}

int keyframe_queue_ready(const struct keyframe_queue *keyframes)
{
    return (int)(keyframes->ready_end - keyframes->oldest);
}

static const struct keyframe *ready_key(const struct keyframe_queue *keyframes, int index)
{
    return keyframes->ready[(keyframes->oldest + (uint64_t)index) % KEYS];
}

int keyframe_queue_outdated(const struct keyframe_queue *keyframes)
{
    int count = 0;
    for (int i = 0; i < MIN(keyframe_queue_ready(keyframes), KEYS_IN_VIEW); i++)
        count += !ready_key(keyframes, i)->is_julia && is_outdated(ready_key(keyframes, i));
    return count;
}

const struct texture *keyframe_queue_key(const struct keyframe_queue *keyframes, int index)
{
    const struct keyframe *key = ready_key(keyframes, index);
    return key->is_julia ? NULL : key->target.texture;
}

const struct viewpoint *keyframe_queue_viewpoint(const struct keyframe_queue *keyframes, int index)
{
    const struct keyframe *key = ready_key(keyframes, index);
    return key->is_julia ? NULL : &key->viewpoint;
}

void keyframe_queue_drop(struct keyframe_queue *keyframes)
{
    request(keyframes->ready[keyframes->oldest++ % KEYS]);
}

void keyframe_queue_skip(struct keyframe_queue *keyframes)
{
    keyframes->skipping = true;
}

/* On the manager's thread */

size_t keyframe_queue_memory_bytes(const struct tour_config *config)
{
    struct size largest = keyframe_size(config->size, keyframe_scale_max(config->size));
    if (config->mode == TOUR_MODE_JULIA)
        return 0;
    return KEYS * picture_bytes(largest.width, largest.height) + zoom_orbit_bytes(config);
}

struct keyframe_queue *keyframe_queue_create(struct backend *backend, struct queue *queue,
                                             const struct tour_config *config, double start_log2)
{
    struct keyframe_queue *keyframes = calloc(1, sizeof *keyframes);
    if (!keyframes)
        return NULL;
    keyframes->mode = config->mode;

    struct error ignored;
    bool complete =
        work_queue_init(&keyframes->finished, &ignored) == 0 &&
        keyframe_renderer_init(&keyframes->renderer, backend, queue, config, is_cancelled);
    keyframes->renderer.start_log2 = start_log2;
    for (int i = 0; i < KEYS; i++)
        keyframes->keys[i] = (struct keyframe){ .owner = keyframes, .is_julia = true };
    /* The tour opens on the last key frame of an interlude before place 0. */
    keyframes->ready[0] = &keyframes->keys[0];
    keyframes->positions[0] = (struct tour_position){ SIZE_MAX, true, INTERLUDE_KEYS - 1 };
    keyframes->ready_end = keyframes->positions_end = 1;

    queue_wait(queue);
    if (complete && worker_start(&keyframes->worker, "key frames", work_ahead, &ignored) == 0)
        return keyframes;
    keyframe_queue_destroy(keyframes);
    return NULL;
}

void keyframe_queue_destroy(struct keyframe_queue *keyframes)
{
    if (!keyframes)
        return;
    keyframes->stopping = true;
    worker_stop(&keyframes->worker);
    work_queue_finish(&keyframes->finished);
    for (int i = 0; i < KEYS; i++)
        render_texture_finish(&keyframes->keys[i].target);
    keyframe_renderer_finish(&keyframes->renderer);
    free(keyframes);
}
