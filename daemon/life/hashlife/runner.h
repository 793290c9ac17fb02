/* The universe of a stream or a film, and the work that each frame asks of it. A stream's runner
 * has a thread, so that no frame waits for a step, a collection or a walk of the tree.
 *
 * The states of a scene share one runner across a change of keys. Each has an order of its own,
 * which goes back and forth: its owner fills it in and posts it, and leaves it alone until it is
 * done. */
#pragma once

#include "daemon/base/work_queue.h"
#include "daemon/life/board.h"
#include "daemon/life/brush.h"
#include "daemon/life/follow_camera.h"
#include "daemon/life/hashlife/tally.h"
#include "daemon/life/hashlife/universe.h"
#include "gpu/life/window_view.h"

struct runner;

struct order {
    struct tally tally; /* the owner sets `counts_cells` once, and the runner keeps the rest */
    struct runner *runner;
    const struct board_config *config;
    uint8_t *brightness; /* has room for any window that is asked for */

    /* What is asked for. */
    double generations; /* that have become due */
    bool advances;      /* if not, the cells stay as they are */
    int exponent;       /* of the steps that would keep up with them, one for each frame */
    double seconds;     /* to spend on steps; what there is no time for is dropped */
    struct life_stroke strokes[BRUSH_STROKES_MAX];
    int stroke_count;
    struct life_window window; /* of no width if none is wanted */

    /* What has come of it. */
    double generation;
    struct extent extent;
    bool is_painted; /* `brightness` has changed; the owner clears this */

    /* For the runner. */
    struct task task;
    bool is_done; /* atomic */
    struct life_window painted_window;
    uint64_t painted_version;
};

/* The most memory that a runner takes. */
size_t runner_memory_bytes(const struct board_config *config);

/* Loads the config's cells. The runner has one user, who releases it whether or not this succeeds.
 */
int runner_create(const struct board_config *config, bool has_thread, struct runner **out,
                  struct error *err);

/* One thread does all the creating, sharing and releasing. runner_release() accepts NULL, and
 * waits for the orders that have been posted. */
struct runner *runner_share(struct runner *runner);
void runner_release(struct runner *runner);

/* Where the cells were at first. This never changes. */
struct extent runner_first_extent(const struct runner *runner);

/* For a runner with a thread. Neither blocks nor allocates. */
void order_post(struct order *order);
bool order_is_done(const struct order *order);

/* For a runner with none: does a slice of an order, and drops nothing. Returns whether it is done.
 */
bool order_advance(struct order *order);

/* Does an order that does not advance, and blocks until that is done. */
void order_look(struct order *order);

/* Calls a function between two orders, and blocks until it has returned. */
typedef int universe_function(struct universe *universe, void *argument);
int runner_call(struct runner *runner, universe_function *function, void *argument);

/* Replaces the cells by those of a config, at some generation. Returns 0 or -ENOMEM. */
int runner_replace(struct runner *runner, const struct board_config *config, mpz_srcptr generation);
