/* A playlist's items: their keys, and which of them are due at a given time. */
#pragma once

#include "daemon/stream/stream_config.h"

enum { ITEMS_MAX = 32 };

#define ITEM_SECONDS_MAX 604800

/* A set of items, with a bit for each index. */
typedef uint32_t item_set;

struct item {
    struct stream_config *config; /* its `hours` are the item's, and not the stream's */
    double duration;
    bool exclusive;
};

struct items {
    json_t *given; /* an array of objects */
    size_t count;
    struct item at[ITEMS_MAX];
};

/* struct items, which only items_read() fills in. The list is not turned into text and parsed, as
 * other values are, because it may hold hundreds of megabytes of pictures. */
extern const struct param_type items_type;

/* Reads the key of `stream` that `param` describes. `duration` is for items that give none. */
int items_read(struct items *items, const struct param *param, const json_t *stream,
               double duration, struct error *err);

/* Gives a new list in which the item at `index` has the changes, which are as for
 * stream_config_amend(). An index of `count` appends an item. An error names the item's key. */
int items_amend(const struct items *items, const json_t *stream, size_t index, json_t *changes,
                json_t **out, struct error *err);

item_set items_all(const struct items *items);

/* The items that take turns at a time. The set is never empty: if no item is within its hours, it
 * has the first. */
item_set items_due(const struct items *items, time_t time);

static inline item_set item_bit(size_t index)
{
    return (item_set)((uint64_t)1 << index);
}
