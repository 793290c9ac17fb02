/* The job that fills a Life board, runs it for some generations, and counts and returns its cells.
 */
#include "common/schema/life.h"
#include "daemon/jobs/job.h"
#include "daemon/life/board.h"

enum {
    USUAL_SIDE = 1024,
    USUAL_MARGIN = 256, /* the least room that a default board leaves around a pattern */
};

enum output { OUTPUT_NONE, OUTPUT_CELLS };

struct life_work {
    struct board_config config;
    int64_t generations;
    int output; /* enum output */

    struct queue *queue;
    struct life *life;
    struct life_program *program;
    const struct result_buffer *cells; /* or NULL */
    int filled_rows, counted_rows;
    uint64_t population;
};

static const struct param params[] = { LIFE_RUN_FIELDS(struct life_work), { 0 } };

static int usual_side(const struct board_config *config, int pattern_side)
{
    int margin = MAX(USUAL_MARGIN, 2 * config->rule.counts.larger.range);
    return CLAMP(pattern_side + 2 * margin, USUAL_SIDE, BOARD_SIDE_MAX);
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
    if (!config->board.width)
        config->board.width = usual_side(config, config->pattern.size.width);
    if (!config->board.height)
        config->board.height = usual_side(config, config->pattern.size.height);

    if (work->output == OUTPUT_CELLS)
        *env->result = board_buffer(config);
    *memory_bytes =
        life_memory_bytes(config->board.width, config->board.height, config->rule.counts);
    return board_validate_cells(config, env->given, err);
}

static size_t life_parsed_bytes(const void *context)
{
    return board_parsed_bytes(&((const struct life_work *)context)->config);
}

static bool life_start(void *context, const struct job_env *env)
{
    struct life_work *work = context;
    work->queue = env->queue;
    work->cells = work->output == OUTPUT_CELLS ? env->result : NULL;
    work->life = life_create(env->queue, work->config.board.width, work->config.board.height);
    if (!work->life || !board_apply_rule(&work->config, work->life))
        return false;
    work->program = board_program(env->queue, &work->config, (double)work->generations);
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
    int height = work->config.board.height;
    if (work->filled_rows < height) {
        int top = work->filled_rows, rows = next_band(work, &work->filled_rows);
        if (board_fill(work->queue, &work->config, work->life, top, rows) < 0)
            return -1;
    } else if (life_generation(work->life) < (uint64_t)work->generations) {
        life_advance(work->queue, work->life, (uint64_t)work->generations);
    } else if (collect_band(work) < 0) {
        return -1;
    }

    if (work->counted_rows == height)
        return 1;
    double passes = (double)(work->filled_rows + work->counted_rows) / height;
    return ((double)life_generation(work->life) + passes) / ((double)work->generations + 3);
}

static json_t *life_report(const void *context)
{
    const struct life_work *work = context;
    return board_report(&work->config, work->life, work->population);
}

static void life_finish(void *context)
{
    struct life_work *work = context;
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
    .report = life_report,
    .finish = life_finish,
};
