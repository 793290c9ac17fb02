#include "daemon/fractal/orbit_cache.h"

/* As reference_orbit_bytes() counts. A kept orbit has no copy, so it takes about half of this. */
#define KEPT_BYTES_MAX (32 * MIB)

static struct reference_orbit *kept;

struct reference_orbit *orbit_cache_exchange(struct reference_orbit *fresh)
{
    if (!fresh || !kept || !reference_orbit_equal(fresh, kept))
        return fresh;
    struct reference_orbit *found = kept;
    kept = NULL;
    reference_orbit_destroy(fresh);
    return found;
}

void orbit_cache_keep(struct reference_orbit *used)
{
    if (used && reference_orbit_bytes(used) <= KEPT_BYTES_MAX)
        SWAP(kept, used);
    reference_orbit_destroy(used);
}
