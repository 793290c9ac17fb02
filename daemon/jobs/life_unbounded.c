#include "daemon/jobs/life_unbounded.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/life/hashlife/loader.h"
#include "gpu/slice.h"

#define COPY_BYTES (2 * MIB) /* of the result, in a slice */
#define STEPPING_SHARE 0.98  /* of the progress */

enum stage { LOADING, STEPPING, EXPORTING, COPYING, ENDED };

struct unbounded_run {
    struct job_env env;
    const struct board_config *config;
    mpz_srcptr goal;
    enum export_format format;

    struct store_allowance allowance;
    size_t store_bytes, exporter_bytes; /* that have been reserved */
    struct universe *universe;
    struct loader loader;
    struct exporter *exporter;
    size_t copied_bytes;

    enum stage stage;
    double progress;
    int outcome;
    struct error err;
};

/* Remembered results only save time, so they get at most half of what this job could have. */
static bool allow_store(struct store_allowance *allowance, size_t bytes, bool is_essential)
{
    struct unbounded_run *run = CONTAINER_OF(allowance, struct unbounded_run, allowance);
    if (bytes <= run->store_bytes)
        return true;
    struct room room = budget_room(run->env.job->outcome.memory.account);
    double most = (double)run->store_bytes + (double)MIN(room.all_bytes, room.user_bytes);
    if ((double)bytes > (is_essential ? most : most / 2) ||
        job_reserve(&run->env, bytes - run->store_bytes) < 0)
        return false;
    run->store_bytes = bytes;
    return true;
}

size_t unbounded_run_first_bytes(const struct board_config *config)
{
    return universe_first_bytes() + loader_bytes(config);
}

struct unbounded_run *unbounded_run_create(const struct job_env *env,
                                           const struct board_config *config, mpz_srcptr goal,
                                           enum export_format format)
{
    struct unbounded_run *run = malloc(sizeof *run);
    if (!run)
        return NULL;
    *run = (struct unbounded_run){
        .env = *env,
        .config = config,
        .goal = goal,
        .format = format,
        .allowance = { allow_store },
        .store_bytes = universe_first_bytes(),
        .loader = { config },
    };
    run->universe = universe_create(&config->rule.counts, &run->allowance);
    if (!run->universe) {
        free(run);
        return NULL;
    }
    return run;
}

void unbounded_run_destroy(struct unbounded_run *run)
{
    if (!run)
        return;
    exporter_destroy(run->exporter);
    loader_finish(&run->loader);
    universe_destroy(run->universe);
    free(run);
}

/* The largest steps come first, so that each starts at a multiple of its own length. */
static int next_exponent(const struct unbounded_run *run)
{
    mpz_t left;
    mpz_init(left);
    mpz_sub(left, run->goal, run->universe->generation);
    int exponent = (int)mpz_sizeinbase(left, 2) - 1;
    mpz_clear(left);
    return exponent;
}

static int step(struct unbounded_run *run, int64_t deadline_ns)
{
    struct universe *universe = run->universe;
    if (mpz_cmp(universe->generation, run->goal) == 0)
        return SLICE_DONE;
    int exponent = next_exponent(run), r = universe_step(universe, exponent, deadline_ns);
    double generations = mpz_get_d(universe->generation) +
                         (r == SLICE_GOES_ON ? ldexp(universe->step_progress, exponent) : 0);
    run->progress = MAX(run->progress, STEPPING_SHARE * generations / mpz_get_d(run->goal));
    if (r == -ERANGE)
        return FAIL(&run->err, r, "the pattern has outgrown 2^%d cells a side; run it less far",
                    LEVEL_MAX - 2);
    return r < 0 ? r : SLICE_GOES_ON;
}

static int export_cells(struct unbounded_run *run, int64_t deadline_ns)
{
    if (!run->exporter)
        run->exporter = exporter_create(run->universe, &run->config->rule.counts, run->format);
    int r = run->exporter ? exporter_advance(run->exporter, deadline_ns, &run->err) : -ENOMEM;
    if (r < 0 || exporter_bytes(run->exporter) <= run->exporter_bytes)
        return r;
    size_t more_bytes = exporter_bytes(run->exporter) - run->exporter_bytes;
    run->exporter_bytes += more_bytes;
    return job_reserve(&run->env, more_bytes) < 0 ? -ENOMEM : r;
}

static int copy_cells(struct unbounded_run *run)
{
    struct result_buffer *result = run->env.result;
    if (run->format == EXPORT_NO_CELLS)
        return SLICE_DONE;
    if (!result->data) {
        *result = exporter_buffer(run->exporter);
        if (run->env.job->in_line && result_buffer_check_inline(result, &run->err) < 0)
            return -EINVAL;
        if (job_reserve(&run->env, result_buffer_bytes(result)) < 0)
            return -ENOMEM;
        int r = result_buffer_allocate(result, &run->err);
        if (r < 0)
            return r;
    }
    const struct bytes *cells = exporter_cells(run->exporter);
    size_t bytes = MIN(cells->size - run->copied_bytes, COPY_BYTES);
    memcpy((char *)result->data + run->copied_bytes, cells->data + run->copied_bytes, bytes);
    run->copied_bytes += bytes;
    return run->copied_bytes == cells->size ? SLICE_DONE : SLICE_GOES_ON;
}

double unbounded_run_advance(struct unbounded_run *run)
{
    int64_t deadline_ns = monotonic_ns() + (int64_t)(SLICE_SECONDS * NS_PER_S);
    int r = run->stage == LOADING     ? loader_advance(&run->loader, run->universe, deadline_ns)
            : run->stage == STEPPING  ? step(run, deadline_ns)
            : run->stage == EXPORTING ? export_cells(run, deadline_ns)
                                      : copy_cells(run);
    if (r == -ENOMEM && run->stage > STEPPING)
        return -1;
    if (r == -ENOMEM)
        r = FAIL(&run->err, -E2BIG,
                 "the pattern has outgrown the memory that is left for it, after generation %.10g; "
                 "run it less far, or raise job_memory_mib and user_memory_mib",
                 mpz_get_d(run->universe->generation));
    run->outcome = MIN(r, 0);
    run->stage = r < 0 ? ENDED : r == SLICE_DONE ? run->stage + 1 : run->stage;
    return run->stage == ENDED ? 1 : run->progress;
}

struct job_status unbounded_run_status(const struct unbounded_run *run)
{
    return (struct job_status){ .stage = run->stage == LOADING    ? "loading"
                                         : run->stage == STEPPING ? NULL
                                                                  : "collecting the cells" };
}

int unbounded_run_check(const struct unbounded_run *run, struct error *err)
{
    if (run->outcome < 0)
        *err = run->err;
    return run->outcome;
}

json_t *unbounded_run_report(const struct unbounded_run *run)
{
    return exporter_report(run->exporter);
}
