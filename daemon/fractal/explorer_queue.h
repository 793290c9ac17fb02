/* The places of one journey, which a thread of the lowest priority finds ahead of need. The manager
 * creates and destroys a queue. The other functions are for any thread but a frame thread. */
#pragma once

#include "daemon/fractal/explorer.h"

struct explorer_queue;

/* Returns NULL if memory runs out. Nothing is searched for until a place is asked for. */
struct explorer_queue *explorer_queue_create(const struct formula *formula, uint64_t seed);

/* Cancels any search, and joins the thread. Accepts NULL. */
void explorer_queue_destroy(struct explorer_queue *queue);

/* Returns a new reference to what explorer_find() gives for place number `index`, or NULL if that
 * is not known yet. It never waits. It has that place searched for, and then the one after it. */
json_t *explorer_queue_get(struct explorer_queue *queue, uint64_t index);
