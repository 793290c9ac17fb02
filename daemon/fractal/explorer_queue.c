#include "daemon/fractal/explorer_queue.h"

#include <sched.h>

#include "daemon/base/worker.h"

/* The place that is being drawn, the next, and earlier ones that may still be in view. */
enum { PLACES_KEPT = 8 };

struct explorer_queue {
    const struct formula *formula;
    uint64_t seed;
    struct worker worker;
    struct task search;
    atomic_bool stopping;

    pthread_mutex_t lock; /* for all that follows */
    bool is_searching;    /* the task has been posted, and will look at `wanted` again */
    uint64_t wanted;
    struct kept_place {
        uint64_t index;
        json_t *keys;
    } places[PLACES_KEPT];
};

static json_t *kept(const struct explorer_queue *queue, uint64_t index)
{
    const struct kept_place *place = &queue->places[index % PLACES_KEPT];
    return place->index == index ? place->keys : NULL;
}

static uint64_t first_missing(const struct explorer_queue *queue)
{
    return kept(queue, queue->wanted) ? queue->wanted + 1 : queue->wanted;
}

static void search(struct task *task)
{
    struct explorer_queue *queue = CONTAINER_OF(task, struct explorer_queue, search);
    pthread_setschedparam(pthread_self(), SCHED_IDLE, &(struct sched_param){ 0 });
    pthread_mutex_lock(&queue->lock);
    for (uint64_t index; !kept(queue, index = first_missing(queue));) {
        pthread_mutex_unlock(&queue->lock);
        json_t *keys = explorer_find(queue->formula, queue->seed, index, &queue->stopping);
        pthread_mutex_lock(&queue->lock);
        if (!keys)
            break;
        struct kept_place *place = &queue->places[index % PLACES_KEPT];
        json_decref(place->keys);
        *place = (struct kept_place){ index, keys };
    }
    queue->is_searching = false;
    pthread_mutex_unlock(&queue->lock);
}

json_t *explorer_queue_get(struct explorer_queue *queue, uint64_t index)
{
    pthread_mutex_lock(&queue->lock);
    json_t *keys = json_incref(kept(queue, index));
    queue->wanted = index;
    if (!queue->is_searching && !kept(queue, first_missing(queue))) {
        queue->is_searching = true;
        work_queue_post(&queue->worker.tasks, &queue->search);
    }
    pthread_mutex_unlock(&queue->lock);
    return keys;
}

struct explorer_queue *explorer_queue_create(const struct formula *formula, uint64_t seed)
{
    struct explorer_queue *queue = malloc(sizeof *queue);
    if (!queue)
        return NULL;
    *queue = (struct explorer_queue){
        .formula = formula,
        .seed = seed,
        .search.run = search,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    struct error ignored;
    if (worker_start(&queue->worker, "explorer", NULL, &ignored) == 0)
        return queue;
    free(queue);
    return NULL;
}

void explorer_queue_destroy(struct explorer_queue *queue)
{
    if (!queue)
        return;
    queue->stopping = true;
    worker_stop(&queue->worker);
    for (int i = 0; i < PLACES_KEPT; i++)
        json_decref(queue->places[i].keys);
    free(queue);
}
