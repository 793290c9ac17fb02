#include "daemon/life/hashlife/tally.h"

#include "common/clock.h"
#include "daemon/base/work_queue.h"
#include "daemon/life/hashlife/census.h"

enum { TIME_SHARE = 5 }; /* counting takes at most one part in this many of the time */

static uint128_t saturated(mpz_srcptr number)
{
    if (mpz_size(number) > 2)
        return ~(uint128_t)0;
    return (uint128_t)mpz_getlimbn(number, 1) << 64 | mpz_getlimbn(number, 0);
}

static bool count_cells(struct tally *tally, struct universe *universe)
{
    struct census census = { 0 };
    mpz_t population;
    mpz_init(population);
    bool counted = census_advance(&census, universe, population, NO_DEADLINE) == SLICE_DONE;
    if (counted)
        tally->population = saturated(population);
    mpz_clear(population);
    census_finish(&census);
    return counted;
}

void tally_update(struct tally *tally, struct universe *universe, uint64_t version, bool may_wait)
{
    int64_t start_ns = monotonic_ns();
    if (tally->version == version || (may_wait && start_ns < tally->due_ns) ||
        (tally->counts_cells && !count_cells(tally, universe)))
        return;
    tally->generation = saturated(universe->generation);
    tally->version = version;
    if (tally->counts_cells)
        tally->due_ns = start_ns + TIME_SHARE * (monotonic_ns() - start_ns);
}
