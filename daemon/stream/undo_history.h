/* What a stream's keys were before each of its latest changes. A step shares its files with the
 * others and with the running stream, so only files that have been replaced take memory. */
#pragma once

#include <jansson.h>

#include "daemon/base/budget.h"

enum { UNDO_STEPS_MAX = 20 };

struct undo_step {
    json_t *keys;  /* with which the stream was running */
    json_t *entry; /* its kept entry, or a JSON null for none; NULL if the change kept nothing */
};

/* Starts as zeros. */
struct undo_history {
    struct undo_step steps[UNDO_STEPS_MAX]; /* the newest first */
    size_t count;
    bool can_merge; /* the newest step was made by the latest command */
    struct reservation memory;
};

/* Adds a step, and takes references to its parts. If `merge`, it extends the newest instead. */
void undo_history_add(struct undo_history *history, struct undo_step step, bool merge);

/* Forgets the newest step, of which there must be one. */
void undo_history_remove_newest(struct undo_history *history);

/* Charges the account for what the steps hold beyond the `running` keys, and forgets the oldest if
 * they hold too much. */
void undo_history_trim(struct undo_history *history, const json_t *running, struct account account);

void undo_history_clear(struct undo_history *history);
