#include "daemon/stream/undo_history.h"

#include <stdio.h>
#include <string.h>

#define HISTORY_MAX_BYTES (64 * MIB)
#define UNCHARGED_BYTES (64 * KIB)

/* A history may take no more than this fraction of the budget, so that it crowds out no job. */
enum { BUDGET_DIVISOR = 8 };

static void forget_beyond(struct undo_history *history, size_t count)
{
    while (history->count > count) {
        struct undo_step *step = &history->steps[--history->count];
        json_decref(step->keys);
        json_decref(step->entry);
    }
}

void undo_history_add(struct undo_history *history, struct undo_step step, bool merge)
{
    struct undo_step *newest = history->steps;
    if (merge && history->can_merge && history->count > 0) {
        if (!newest->entry)
            newest->entry = json_incref(step.entry);
        return;
    }
    forget_beyond(history, UNDO_STEPS_MAX - 1);
    memmove(newest + 1, newest, history->count++ * sizeof *newest);
    *newest = (struct undo_step){ json_incref(step.keys), json_incref(step.entry) };
    history->can_merge = true;
}

void undo_history_remove_newest(struct undo_history *history)
{
    struct undo_step *newest = history->steps;
    json_decref(newest->keys);
    json_decref(newest->entry);
    memmove(newest, newest + 1, --history->count * sizeof *newest);
    history->can_merge = false;
}

/* The length of the strings whose addresses are not yet keys of `seen`, to which it adds them. */
// NOLINTNEXTLINE(misc-no-recursion): nesting is limited on input
static size_t unseen_bytes(const json_t *value, json_t *seen)
{
    if (json_is_string(value)) {
        char address[24];
        snprintf(address, sizeof address, "%p", (const void *)value);
        bool is_new = !json_object_get(seen, address);
        json_object_set_new(seen, address, json_true());
        return is_new ? json_string_length(value) : 0;
    }
    size_t bytes = 0, i;
    const char *key;
    json_t *part;
    json_array_foreach(value, i, part)
        bytes += unseen_bytes(part, seen);
    json_object_foreach((json_t *)value, key, part)
        bytes += unseen_bytes(part, seen);
    return bytes;
}

static bool reserve(struct undo_history *history, size_t bytes)
{
    struct error ignored;
    struct reservation *memory = &history->memory;
    return bytes <= UNCHARGED_BYTES ||
           (bytes <= HISTORY_MAX_BYTES &&
            budget_check_limits(memory->account.budget, BUDGET_DIVISOR * bytes, "", &ignored) ==
                0 &&
            reservation_resize_exactly(memory, bytes, "", &ignored) == 0);
}

void undo_history_trim(struct undo_history *history, const json_t *running, struct account account)
{
    reservation_shrink(&history->memory, 0);
    history->memory.account = account;
    json_t *seen = json_object();
    unseen_bytes(running, seen);
    size_t bytes = 0;
    for (size_t i = 0; i < history->count; i++) {
        bytes += unseen_bytes(history->steps[i].keys, seen);
        bytes += unseen_bytes(history->steps[i].entry, seen);
        if (!reserve(history, bytes))
            forget_beyond(history, i);
    }
    json_decref(seen);
}

void undo_history_clear(struct undo_history *history)
{
    forget_beyond(history, 0);
    reservation_shrink(&history->memory, 0);
}
