/* Describes a universe for a reply, and writes its cells in some form, in slices. The universe must
 * not change meanwhile. */
#pragma once

#include "daemon/base/result_buffer.h"
#include "daemon/life/hashlife/universe.h"
#include "daemon/life/rule.h"

/* The first three are in the order of the choices of the field "format". */
enum export_format { EXPORT_GRID, EXPORT_RLE, EXPORT_MACROCELL, EXPORT_NO_CELLS };

struct exporter;

/* Returns NULL if memory runs out. */
struct exporter *exporter_create(struct universe *universe, const struct life_rule *rule,
                                 enum export_format format);
void exporter_destroy(struct exporter *exporter);

/* Returns as the functions of universe.h do. -EINVAL says that the pattern is too large for the
 * format. */
int exporter_advance(struct exporter *exporter, int64_t deadline_ns, struct error *err);

/* The memory that it holds at present. */
size_t exporter_bytes(const struct exporter *exporter);

/* The rest is for an exporter that is done. */

/* Returns a new object with the fields of a reply, or NULL if memory runs out. */
json_t *exporter_report(const struct exporter *exporter);

/* The cells, and their shape as a result that is yet to be allocated. */
const struct bytes *exporter_cells(const struct exporter *exporter);
struct result_buffer exporter_buffer(const struct exporter *exporter);

/* A new JSON integer, or a string of digits past 2^53, which many readers would round. */
json_t *json_big_integer(const mpz_t number);
