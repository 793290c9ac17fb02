/* The job that fills a Life board, runs it for some generations, and counts and returns its cells.
 * It passes an unbounded universe on to life_unbounded.c. */
#include "common/schema/life.h"
#include "daemon/jobs/life_unbounded.h"
#include "daemon/life/edge_watch.h"
#include "daemon/life/generations.h"

#define BOARD_GENERATIONS_MAX 1e15
#define USUAL_CELLS_MAX 0x1p34 /* a pattern that needs a larger board is better off with none */

enum {
    USUAL_SIDE = 1024,
    USUAL_MARGIN = 256, /* the least room that a default board leaves around a pattern */
};

enum output { OUTPUT_NONE, OUTPUT_CELLS };

struct life_work {
    struct board_config config;
    mpz_t generations;
    int output; /* enum output */
    int format; /* enum export_format */

    struct unbounded_run *unbounded; /* in place of all that follows */

    struct queue *queue;
    struct life *life;
    struct life_program *program;
    const struct result_buffer *cells; /* or NULL */
    int filled_rows, counted_rows;
    uint64_t population;
    struct edge_watch watch;
};

static const struct param params[] = { LIFE_RUN_FIELDS(struct life_work), { 0 } };

static int usual_side(const struct board_config *config, int pattern_side)
{
    int margin = MAX(USUAL_MARGIN, 2 * config->rule.counts.larger.range);
    return CLAMP(pattern_side + 2 * margin, USUAL_SIDE, BOARD_SIDE_MAX);
}

/* Whether the usual board for a pattern is past a limit. */
static bool is_too_large(const struct board_config *config, struct budget *budget)
{
    const struct pattern *pattern = &config->pattern;
    struct size board = config->board;
    struct error ignored;
    return MAX(pattern->size.width, pattern->size.height) > BOARD_SIDE_MAX ||
           pattern->flattened_runs > PATTERN_RUNS_MAX ||
           (double)board.width * board.height > USUAL_CELLS_MAX ||
           budget_check_limits(budget,
                               life_memory_bytes(board.width, board.height, config->rule.counts),
                               "the board", &ignored) < 0;
}

static int validate_unbounded(struct life_work *work, const struct job_env *env,
                              size_t *memory_bytes, struct error *err)
{
    if (work->config.pattern.loaded && params_has(env->given, "board"))
        return REFUSE(err, "board", "an unbounded universe has none; leave out either it or edges");
    int r = unbounded_validate(&work->config, env->given, err);
    *memory_bytes = unbounded_run_first_bytes(&work->config);
    return r;
}

static int validate_board(struct life_work *work, const struct job_env *env, size_t *memory_bytes,
                          struct error *err)
{
    struct board_config *config = &work->config;
    if (mpz_cmp_d(work->generations, BOARD_GENERATIONS_MAX) > 0)
        return REFUSE(err, "generations",
                      "a board runs at most %g; for more, choose unbounded edges",
                      BOARD_GENERATIONS_MAX);
    if (work->format == EXPORT_MACROCELL)
        return FAIL(err, -EINVAL, "%s", MACROCELL_NEEDS_UNBOUNDED);
    int r = board_validate_cells(config, env->given, err);
    if (work->output == OUTPUT_CELLS)
        *env->result = board_buffer(config);
    *memory_bytes =
        life_memory_bytes(config->board.width, config->board.height, config->rule.counts) +
        (work->watch.across || work->watch.down ? life_margin_bytes(config->board) : 0);
    return r;
}

static int life_validate(void *context, const struct job_env *env, size_t *memory_bytes,
                         struct error *err)
{
    static const char *const soup_keys[] = { "density", "seed", "region" };
    struct life_work *work = context;
    struct board_config *config = &work->config;
    for (size_t i = 0; i < COUNT_OF(soup_keys); i++)
        if (config->pattern.loaded && params_has(env->given, soup_keys[i]))
            return REFUSE(err, soup_keys[i],
                          "it is for a soup; leave out either it or the pattern");

    int r = board_validate_rule(config, env->given, err);
    if (r < 0)
        return r;
    bool can_spread = config->pattern.loaded && !life_rule_has_b0(&config->rule.counts);
    work->watch.across = can_spread && !config->board.width;
    work->watch.down = can_spread && !config->board.height;
    if (!config->board.width)
        config->board.width = usual_side(config, config->pattern.size.width);
    if (!config->board.height)
        config->board.height = usual_side(config, config->pattern.size.height);

    if (config->pattern.loaded && unbounded_is_allowed(config, env->given) &&
        is_too_large(config, env->job->outcome.memory.account.budget))
        config->edges = EDGES_UNBOUNDED;
    return is_unbounded(config) ? validate_unbounded(work, env, memory_bytes, err)
                                : validate_board(work, env, memory_bytes, err);
}

static size_t life_parsed_bytes(const void *context)
{
    return board_parsed_bytes(&((const struct life_work *)context)->config);
}

static bool life_start(void *context, const struct job_env *env)
{
    struct life_work *work = context;
    if (is_unbounded(&work->config)) {
        work->unbounded = unbounded_run_create(
            env, &work->config, work->generations,
            work->output == OUTPUT_CELLS ? (enum export_format)work->format : EXPORT_NO_CELLS);
        return work->unbounded;
    }
    if (work->watch.across || work->watch.down) {
        work->watch.memory = buffer_create(env->queue, life_margin_bytes(work->config.board));
        if (!work->watch.memory)
            return false;
    }
    work->queue = env->queue;
    work->cells = work->output == OUTPUT_CELLS ? env->result : NULL;
    work->life = life_create(env->queue, work->config.board.width, work->config.board.height);
    if (!work->life || !board_apply_rule(&work->config, work->life))
        return false;
    work->program = board_program(env->queue, &work->config, mpz_get_d(work->generations));
    life_set_program(work->life, work->program);
    return true;
}

/* Moves `*top` down by a slice's worth of rows, and returns how many that is. */
static int next_band(const struct life_work *work, int *top)
{
    /* Unpacking bit planes into a byte for each cell takes this many times as long as a copy. */
    enum { BYTE_SLOWNESS = 16 };
    bool bytes = work->cells && work->config.rule.counts.dying_states;
    int rows = DIVIDE_UP(life_band_rows(work->life), bytes ? BYTE_SLOWNESS : 1);
    rows = MIN(rows, work->config.board.height - *top);
    *top += rows;
    return rows;
}

static int collect_band(struct life_work *work)
{
    int top = work->counted_rows, rows = next_band(work, &work->counted_rows);
    work->population += life_population(work->queue, work->life, top, rows);
    return work->cells ? board_read(work->queue, &work->config, work->life, top, rows, work->cells)
                       : 0;
}

static double life_slice(void *context)
{
    struct life_work *work = context;
    if (work->unbounded)
        return unbounded_run_advance(work->unbounded);
    int height = work->config.board.height;
    uint64_t goal = mpz_get_ui(work->generations);
    if (work->filled_rows < height) {
        int top = work->filled_rows, rows = next_band(work, &work->filled_rows);
        if (board_fill(work->queue, &work->config, work->life, top, rows) < 0)
            return -1;
    } else if (life_generation(work->life) < goal) {
        uint64_t safe_until = edge_watch_check(work->queue, &work->watch, work->life);
        life_advance(work->queue, work->life, MIN(goal, safe_until));
    } else if (collect_band(work) < 0) {
        return -1;
    }

    if (work->counted_rows == height)
        return 1;
    double passes = (double)(work->filled_rows + work->counted_rows) / height;
    return ((double)life_generation(work->life) + passes) / ((double)goal + 3);
}

static struct job_status life_status(const void *context)
{
    const struct life_work *work = context;
    return work->unbounded ? unbounded_run_status(work->unbounded) : (struct job_status){ 0 };
}

static int life_check(const void *context, struct error *err)
{
    const struct life_work *work = context;
    return work->unbounded ? unbounded_run_check(work->unbounded, err) : 0;
}

static json_t *life_report(const void *context)
{
    const struct life_work *work = context;
    if (work->unbounded)
        return unbounded_run_report(work->unbounded);
    json_t *reply = board_report(&work->config, work->life, work->population);
    if (work->watch.reached)
        json_object_set_new(reply, "reached_edge",
                            json_integer((json_int_t)work->watch.reached_at));
    return reply;
}

static void life_finish(void *context)
{
    struct life_work *work = context;
    unbounded_run_destroy(work->unbounded);
    buffer_destroy(work->watch.memory);
    life_destroy(work->life);
    life_program_destroy(work->program);
}

const struct job_kind life_job = {
    .name = "life",
    .work_bytes = sizeof(struct life_work),
    .params = params,
    .shared_params = board_params,
    .has_data = true,
    .validate = life_validate,
    .parsed_bytes = life_parsed_bytes,
    .start = life_start,
    .advance = life_slice,
    .status = life_status,
    .check = life_check,
    .report = life_report,
    .finish = life_finish,
};
