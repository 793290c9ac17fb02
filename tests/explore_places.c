/* Prints the first place of the journeys from a range of seeds, as a line of JSON each, with the
 * processor time that finding it took. Usage: explore-places KIND FIRST_SEED LAST_SEED */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "common/schema/formulas.h"
#include "daemon/fractal/explorer.h"
#include "daemon/fractal/magnitude.h"

int main(int argc, char **argv)
{
    static const char *const kinds[] = { FRACTAL_KINDS };
    const struct formula *formula = NULL;
    for (size_t i = 0; argc == 4 && i < COUNT_OF(kinds); i++)
        formula = strcmp(argv[1], kinds[i]) == 0 ? formula_at((int)i) : formula;
    if (!formula || formula->julia) {
        fputs("usage: explore-places KIND FIRST_SEED LAST_SEED\n", stderr);
        return 2;
    }
    atomic_bool cancelled = false;
    for (uint64_t seed = strtoull(argv[2], NULL, 10); seed <= strtoull(argv[3], NULL, 10); seed++) {
        clock_t start = clock();
        json_t *place = explorer_find(formula, seed, 0, &cancelled);
        json_t *line = json_pack("{so sf}", "request", place, "seconds",
                                 (double)(clock() - start) / CLOCKS_PER_SEC);
        if (!line)
            return 1;
        json_dumpf(line, stdout, 0);
        putchar('\n');
        fflush(stdout);
        json_decref(line);
    }
    mpfr_free_cache();
    return 0;
}
