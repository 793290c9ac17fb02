#include "daemon/scenes/playlist_order.h"

#include <stdlib.h>

static size_t lowest(item_set set)
{
    return (size_t)__builtin_ctz(set);
}

static size_t pick_at_random(struct playlist_order *order, item_set set)
{
    for (long passed = nrand48(order->seed) % __builtin_popcount(set); passed > 0; passed--)
        set &= set - 1;
    order->shown |= item_bit(lowest(set));
    return lowest(set);
}

size_t playlist_order_first(struct playlist_order *order)
{
    return order->shuffle ? pick_at_random(order, order->due) : lowest(order->due);
}

size_t playlist_order_next(struct playlist_order *order, size_t current)
{
    item_set others = order->due & ~item_bit(current);
    if (!others)
        return current;
    if (!order->shuffle) {
        item_set later = others & ~(item_bit(current) - 1);
        return lowest(later ? later : others);
    }
    if (!(others & ~order->shown))
        order->shown = 0;
    return pick_at_random(order, others & ~order->shown);
}
