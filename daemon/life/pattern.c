#include "daemon/life/pattern.h"

#include <string.h>

void pattern_finish(struct pattern *pattern)
{
    bytes_finish(&pattern->runs);
    bytes_finish(&pattern->tree);
}

static bool same_bytes(const struct bytes *a, const struct bytes *b)
{
    return a->size == b->size &&
           (a->size == 0 || a->data == b->data || memcmp(a->data, b->data, a->size) == 0);
}

bool pattern_equal(const struct pattern *a, const struct pattern *b)
{
    return a->loaded == b->loaded && same_bytes(&a->runs, &b->runs) &&
           (a->runs.size > 0 || same_bytes(&a->tree, &b->tree));
}
