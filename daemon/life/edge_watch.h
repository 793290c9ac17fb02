/* Notices when a pattern reaches the edge of its board. Nothing travels faster than the rule's
 * reach, so the margin that is left says how long the board may run before it is looked at again.
 */
#pragma once

#include "gpu/life/life.h"

/* A pattern that comes this near counts as having reached the edge. If it were watched any further,
 * a still life there would have the board stopped every few generations. */
enum { EDGE_NEAR_CELLS = 16 };

/* Starts as zeros, but for the first three. */
struct edge_watch {
    bool across, down;     /* whether the left and right edges count, and the top and bottom ones */
    struct buffer *memory; /* of life_margin_bytes() */

    uint64_t safe_until; /* the generation */
    bool reached;
    uint64_t reached_at;
};

/* Looks at the board if that is due. Returns the generation up to which it may then run, which is
 * UINT64_MAX if there is nothing more to watch for. */
uint64_t edge_watch_check(struct queue *queue, struct edge_watch *watch, const struct life *life);
