/* Usage: kernels [VARIANT], from the top of the source tree. Reports in TAP.
 * A back end that this machine lacks is skipped, unless VARIANT or $SHIMMER_TEST_BACKEND names it.
 * $SHIMMER_TEST_SEED changes the random cases. */
#include <stdarg.h>

#include "common/names.h"
#include "tests/kernels/harness.h"

enum { MESSAGES_MAX = 5 };

static const struct check *const suites[] = {
    ripple_checks,    life_checks,    trail_checks,       escape_checks,     lattice_checks,
    picture_checks,   generic_checks, water_checks,       film_checks,       stamp_checks,
    life_edge_checks, hexagon_checks, life_window_checks, life_table_checks, life_program_checks
};

static uint64_t seed, random_state;
static int failures; /* of the running check */

struct totals {
    int run, failed;
};

void record_failure(const char *format, ...)
{
    if (failures++ >= MESSAGES_MAX)
        return;
    va_list arguments;
    va_start(arguments, format);
    fputs("# ", stdout);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

_Noreturn static void bail_out(const char *reason)
{
    printf("Bail out! %s\n", reason);
    exit(EXIT_FAILURE);
}

void *must(void *pointer)
{
    if (!pointer)
        bail_out("out of memory");
    return pointer;
}

uint32_t random_below(uint32_t limit)
{
    random_state = random_state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((random_state >> 32) * limit >> 32);
}

FILE *open_known(const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "tests/data/%s", name);
    FILE *file = fopen(path, "re");
    if (!file || fscanf(file, "%*[^\n]\n") == EOF)
        bail_out("tests/data is not here; run this from the top of the source tree");
    return file;
}

static void run_check(const struct check *check, struct queue *queue, const char *variant,
                      struct totals *totals)
{
    failures = 0;
    random_state = seed;
    check->run(queue);
    totals->failed += failures > 0;
    printf("%s %d - %s: %s\n", failures ? "not ok" : "ok", ++totals->run, variant, check->name);
}

static void run_variant(const char *variant, bool required, struct totals *totals)
{
    struct error err;
    struct backend *backend = NULL;
    if (backend_open(variant, bail_out, &backend, &err) < 0 && required)
        bail_out(err.text);
    struct queue *queue = backend ? must(queue_create(backend, QUEUE_FRAMES)) : NULL;
    printf("# %s: %s\n", variant, backend ? backend_device(backend) : "absent");

    for (size_t i = 0; i < COUNT_OF(suites); i++) {
        for (const struct check *check = suites[i]; check->name; check++) {
            if (queue)
                run_check(check, queue, variant, totals);
            else
                printf("ok %d - %s: %s # SKIP %s\n", ++totals->run, variant, check->name, err.text);
        }
    }
    queue_destroy(queue);
    backend_close(backend);
}

int main(int argc, char **argv)
{
    setlinebuf(stdout);
    seed = strtoull(environment_or("SHIMMER_TEST_SEED", "1"), NULL, 10);
    printf("# seed %llu\n", (unsigned long long)seed);

    const char *required = environment_or("SHIMMER_TEST_BACKEND", "");
    struct totals totals = { 0 };
    if (argc > 1)
        run_variant(argv[1], true, &totals);
    for (size_t i = 0; argc == 1 && backend_variant(i); i++)
        run_variant(backend_variant(i), strcmp(backend_variant(i), required) == 0, &totals);
    printf("1..%d\n", totals.run);
    return totals.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
