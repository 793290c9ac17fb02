/* The order in which a playlist's items take their turns. */
#pragma once

#include "daemon/scenes/playlist_items.h"

struct playlist_order {
    bool shuffle;
    item_set due;           /* never empty */
    item_set shown;         /* in this round of a shuffle */
    unsigned short seed[3]; /* for nrand48() */
};

size_t playlist_order_first(struct playlist_order *order);

/* A shuffle shows each item that is due once in a round, and none twice running. This returns
 * `current` only if no other item is due. */
size_t playlist_order_next(struct playlist_order *order, size_t current);
