#include "daemon/life/hashlife/runner.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "daemon/base/log.h"
#include "daemon/base/worker.h"
#include "daemon/life/hashlife/census.h"
#include "daemon/life/hashlife/loader.h"
#include "daemon/life/hashlife/stroke.h"
#include "daemon/life/hashlife/window.h"
#include "gpu/slice.h"

#define USUAL_STORE_BYTES (32 * MIB) /* it grows past this only if collections come often */
#define STORE_BYTES_MAX (256 * MIB)  /* and more for a large pattern */
#define FREQUENT_NS (5 * NS_PER_S)

/* Longer steps are more efficient, and shorter ones give more pictures. The steps are doubled while
 * they are quick, halved if they are slow, and given up if the picture would stand still. */
#define QUICK_STEP_NS (30 * NS_PER_MS)
#define SLOW_STEP_NS (200 * NS_PER_MS)
#define HOPELESS_STEP_NS NS_PER_S

#define FAR_CELLS                                                                   \
    0x1p28 /* a pattern that starts further off is moved, to be in a camera's reach \
            */

enum { NICENESS = 10, FIRST_EXPONENT_MAX = 4 };

struct runner {
    int users;
    struct worker worker;
    struct extent first_extent;

    /* The rest belongs to the thread, if there is one. */
    struct store_allowance allowance;
    size_t store_bytes_max;
    int64_t refused_ns; /* when the store was last told to collect rather than grow */
    uint64_t collections_then;

    struct universe *universe;
    struct life_rule rule;
    uint64_t version; /* counts the changes to the cells, from 1 */
    struct extent extent;
    uint64_t measured_version;

    double owed_generations;
    int exponent_max;
    int64_t step_ns; /* of processor time, spent on the unfinished step */
};

static size_t store_bytes_for(const struct board_config *config)
{
    enum { ROOM_FACTOR = 8 };
    size_t runs, nodes;
    pattern_runs(&config->pattern, &runs);
    pattern_tree(&config->pattern, &nodes);
    struct size size = config->pattern.loaded ? config->pattern.size : config->board;
    size_t leaves = (size_t)size.width * (size_t)size.height / ((size_t)LEAF_SIDE * LEAF_SIDE);
    size_t first_nodes = config->pattern.loaded ? nodes + MIN(runs, leaves) : leaves;
    return STORE_BYTES_MAX + store_bytes(ROOM_FACTOR * first_nodes);
}

size_t runner_memory_bytes(const struct board_config *config)
{
    return store_bytes_for(config) + loader_bytes(config);
}

static bool allow_store(struct store_allowance *allowance, size_t bytes, bool is_essential)
{
    struct runner *runner = CONTAINER_OF(allowance, struct runner, allowance);
    uint64_t collections = runner->universe->collector.collections;
    bool is_frequent = collections != runner->collections_then &&
                       monotonic_ns() - runner->refused_ns < FREQUENT_NS;
    if (is_essential || is_frequent || bytes <= USUAL_STORE_BYTES)
        return bytes <= runner->store_bytes_max;
    runner->refused_ns = monotonic_ns();
    runner->collections_then = collections;
    return false;
}

/* If memory runs out, the extent stays as it was. */
static void measure(struct runner *runner)
{
    struct big_bounds bounds;
    big_bounds_init(&bounds);
    if (runner->measured_version != runner->version &&
        universe_bounds(runner->universe, &bounds) == 0) {
        double x = mpz_get_d(bounds.x), y = mpz_get_d(bounds.y);
        runner->extent = (struct extent){ x, y, x + mpz_get_d(bounds.width),
                                          y + mpz_get_d(bounds.height), mpz_sgn(bounds.width) > 0 };
        runner->measured_version = runner->version;
    }
    big_bounds_finish(&bounds);
}

static int load(struct runner *runner, const struct board_config *config)
{
    struct loader loader = { .config = config };
    universe_clear(runner->universe);
    int r = loader_advance(&loader, runner->universe, NO_DEADLINE);
    loader_finish(&loader);
    runner->version++;
    runner->exponent_max = FIRST_EXPONENT_MAX;
    runner->step_ns = 0;
    return r;
}

static int load_start(struct runner *runner, const struct board_config *config)
{
    if (load(runner, config) < 0 ||
        universe_make_room(runner->universe, UNIVERSE_EDIT_NODES, NO_DEADLINE) < 0)
        return -ENOMEM;
    measure(runner);
    if (MAX(fabs(runner->extent.left), fabs(runner->extent.top)) > FAR_CELLS) {
        universe_recentre(runner->universe);
        runner->version++;
        measure(runner);
    }
    return 0;
}

/* Orders */

static void start_again(struct runner *runner, const struct board_config *config)
{
    log_line(LOG_NOTICE,
             "an unbounded universe has outgrown its limits at generation %.10g, and starts again",
             mpz_get_d(runner->universe->generation));
    load_start(runner, config);
    runner->owed_generations = 0;
}

static void draw_strokes(struct runner *runner, struct order *order)
{
    for (; order->stroke_count > 0; order->stroke_count--) {
        if (universe_draw_stroke(runner->universe, &order->strokes[order->stroke_count - 1]) < 0)
            start_again(runner, order->config);
        runner->version++;
    }
}

static void adjust_steps(struct runner *runner, int exponent, bool is_finished)
{
    if (!is_finished && runner->step_ns < HOPELESS_STEP_NS)
        return;
    if (runner->step_ns > SLOW_STEP_NS)
        runner->exponent_max = MAX(exponent - 1, 0);
    else if (runner->step_ns < QUICK_STEP_NS && exponent == runner->exponent_max)
        runner->exponent_max++;
    runner->step_ns = 0;
}

/* Takes the steps that are due. Returns whether it has had time for them all. */
static bool take_steps(struct runner *runner, struct order *order, int64_t deadline_ns)
{
    runner->owed_generations += order->generations;
    order->generations = 0;
    if (!life_rule_equal(&runner->rule, &order->config->rule.counts)) {
        runner->rule = order->config->rule.counts;
        universe_set_rule(runner->universe, &runner->rule);
    }
    do {
        int exponent =
            runner->worker.started ? MIN(order->exponent, runner->exponent_max) : order->exponent;
        if (runner->owed_generations < ldexp(1, exponent))
            return true;
        int64_t start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
        int r = universe_step(runner->universe, exponent, deadline_ns);
        if (!universe_is_busy(runner->universe))
            runner->step_ns += clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;
        adjust_steps(runner, exponent, r == SLICE_DONE);
        if (r < 0)
            start_again(runner, order->config);
        if (r == SLICE_DONE) {
            runner->owed_generations -= ldexp(1, exponent);
            runner->version++;
        }
    } while (monotonic_ns() < deadline_ns);
    return false;
}

static bool same_window(const struct life_window *a, const struct life_window *b)
{
    return a->level == b->level && a->left == b->left && a->top == b->top && a->width == b->width &&
           a->height == b->height;
}

static void report(struct runner *runner, struct order *order)
{
    if (universe_make_room(runner->universe, 0, NO_DEADLINE) < 0)
        start_again(runner, order->config);
    measure(runner);
    order->generation = mpz_get_d(runner->universe->generation);
    order->extent = runner->extent;
    tally_update(&order->tally, runner->universe, runner->version,
                 runner->worker.started && order->advances);
    if (order->window.width == 0 || (order->painted_version == runner->version &&
                                     same_window(&order->painted_window, &order->window)))
        return;
    universe_paint(runner->universe, &order->window, order->brightness);
    order->painted_window = order->window;
    order->painted_version = runner->version;
    order->is_painted = true;
}

/* Strokes come after the generations, so that a frame shows them as they were drawn. */
static void serve(struct task *task)
{
    struct order *order = CONTAINER_OF(task, struct order, task);
    struct runner *runner = order->runner;
    if (order->advances) {
        take_steps(runner, order, monotonic_ns() + (int64_t)(order->seconds * NS_PER_S));
        runner->owed_generations = MIN(runner->owed_generations, ldexp(2, order->exponent));
        draw_strokes(runner, order);
    }
    report(runner, order);
    /* Release: whoever acquires this also sees the results. */
    __atomic_store_n(&order->is_done, true, __ATOMIC_RELEASE);
}

void order_post(struct order *order)
{
    order->task.run = serve;
    __atomic_store_n(&order->is_done, false, __ATOMIC_RELAXED);
    work_queue_post(&order->runner->worker.tasks, &order->task);
}

bool order_is_done(const struct order *order)
{
    return __atomic_load_n(&order->is_done, __ATOMIC_ACQUIRE);
}

bool order_advance(struct order *order)
{
    if (!take_steps(order->runner, order, monotonic_ns() + (int64_t)(SLICE_SECONDS * NS_PER_S)))
        return false;
    report(order->runner, order);
    return true;
}

/* Calls */

struct call {
    struct runner *runner;
    universe_function *function;
    void *argument;
    int result;
};

static void make_call(void *argument)
{
    struct call *call = argument;
    call->result = call->function(call->runner->universe, call->argument);
}

int runner_call(struct runner *runner, universe_function *function, void *argument)
{
    struct call call = { runner, function, argument, 0 };
    if (runner->worker.started)
        work_queue_call(&runner->worker.tasks, make_call, &call);
    else
        make_call(&call);
    return call.result;
}

static int look(UNUSED struct universe *universe, void *argument)
{
    struct order *order = argument;
    report(order->runner, order);
    return 0;
}

void order_look(struct order *order)
{
    runner_call(order->runner, look, order);
}

struct replacement {
    struct runner *runner;
    const struct board_config *config;
    mpz_srcptr generation;
};

static int replace(struct universe *universe, void *argument)
{
    const struct replacement *replacement = argument;
    struct runner *runner = replacement->runner;
    int r = load(runner, replacement->config);
    mpz_set(universe->generation, replacement->generation);
    return r;
}

int runner_replace(struct runner *runner, const struct board_config *config, mpz_srcptr generation)
{
    return runner_call(runner, replace, &(struct replacement){ runner, config, generation });
}

/* The runner's life */

/* Frames come first. Idle priority would go too far, since commands wait for this thread. */
static int lower_priority(UNUSED struct universe *universe, UNUSED void *argument)
{
    return setpriority(PRIO_PROCESS, (id_t)syscall(SYS_gettid), NICENESS);
}

int runner_create(const struct board_config *config, bool has_thread, struct runner **out,
                  struct error *err)
{
    struct runner *runner = *out = malloc(sizeof *runner);
    if (!runner)
        return FAIL_MEMORY(err);
    *runner = (struct runner){
        .users = 1,
        .allowance = { allow_store },
        .store_bytes_max = store_bytes_for(config),
        .rule = config->rule.counts,
        /* Starting half-way keeps rounding from shifting a generation by a frame. */
        .owed_generations = 0.5,
    };
    runner->universe = universe_create(&runner->rule, &runner->allowance);
    if (!runner->universe || load_start(runner, config) < 0)
        return FAIL(err, -ENOMEM, "the pattern does not fit in %zu MiB; choose a smaller one",
                    runner->store_bytes_max / MIB);
    runner->first_extent = runner->extent;
    int r = has_thread ? worker_start(&runner->worker, "universe", NULL, err) : 0;
    if (has_thread && r == 0)
        runner_call(runner, lower_priority, NULL);
    return r;
}

struct runner *runner_share(struct runner *runner)
{
    runner->users++;
    return runner;
}

static int do_nothing(UNUSED struct universe *universe, UNUSED void *argument)
{
    return 0;
}

void runner_release(struct runner *runner)
{
    if (!runner)
        return;
    runner_call(runner, do_nothing, NULL);
    if (--runner->users > 0)
        return;
    worker_stop(&runner->worker);
    universe_destroy(runner->universe);
    free(runner);
}

struct extent runner_first_extent(const struct runner *runner)
{
    return runner->first_extent;
}
