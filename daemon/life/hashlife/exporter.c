#include "daemon/life/hashlife/exporter.h"

#include <stdlib.h>

#include "common/clock.h"
#include "daemon/life/hashlife/writers.h"

#define OUTPUT_MAX_BYTES (1024 * MIB)

struct exporter {
    struct universe *universe;
    const struct writer *writer; /* or NULL */
    char rule[RULE_TEXT_SIZE];
    bool has_counted;
    struct census census;
    struct writing writing;
};

struct exporter *exporter_create(struct universe *universe, const struct life_rule *rule,
                                 enum export_format format)
{
    static const struct writer *const writers[] = { &grid_writer, &rle_writer, &macrocell_writer,
                                                    NULL };
    struct exporter *exporter = calloc(1, sizeof *exporter);
    if (!exporter)
        return NULL;
    exporter->universe = universe;
    exporter->writer = writers[format];
    rule_format(*rule, exporter->rule);
    exporter->writing.universe = universe;
    exporter->writing.rule = exporter->rule;
    big_bounds_init(&exporter->writing.bounds);
    mpz_init(exporter->writing.population);
    return exporter;
}

void exporter_destroy(struct exporter *exporter)
{
    if (!exporter)
        return;
    struct writing *writing = &exporter->writing;
    census_finish(&exporter->census);
    big_bounds_finish(&writing->bounds);
    mpz_clear(writing->population);
    strip_reader_finish(&writing->strips);
    bytes_finish(&writing->output);
    bytes_finish(&writing->tables);
    free(exporter);
}

static int count(struct exporter *exporter, int64_t deadline_ns, struct error *err)
{
    struct writing *writing = &exporter->writing;
    int r = universe_make_room(exporter->universe, 0, deadline_ns);
    if (r == SLICE_DONE)
        r = census_advance(&exporter->census, exporter->universe, writing->population, deadline_ns);
    if (r != SLICE_DONE)
        return r;
    census_finish(&exporter->census);
    exporter->has_counted = true;
    r = universe_bounds(exporter->universe, &writing->bounds);
    return r == 0 && exporter->writer ? exporter->writer->start(writing, err) : r;
}

int exporter_advance(struct exporter *exporter, int64_t deadline_ns, struct error *err)
{
    int r = exporter->has_counted ? SLICE_DONE : count(exporter, deadline_ns, err);
    if (r == SLICE_DONE && exporter->writer) {
        do
            r = exporter->writer->advance(&exporter->writing);
        while (r == SLICE_GOES_ON && monotonic_ns() < deadline_ns);
    }
    if (exporter->writing.output.size > OUTPUT_MAX_BYTES)
        return FAIL(err, -EINVAL,
                    "the file is over the limit of %zu MiB; save an earlier generation",
                    OUTPUT_MAX_BYTES / MIB);
    return r == -ENOMEM ? FAIL_MEMORY(err) : r;
}

size_t exporter_bytes(const struct exporter *exporter)
{
    const struct writing *writing = &exporter->writing;
    return sizeof *exporter + exporter->census.starts.capacity + exporter->census.limbs.capacity +
           writing->strips.nodes.capacity + writing->tables.capacity + writing->output.capacity;
}

json_t *json_big_integer(const mpz_t number)
{
    if (mpz_cmpabs_d(number, 0x1p53) <= 0)
        return json_integer(mpz_get_si(number));
    char *digits = mpz_get_str(NULL, 10, number);
    json_t *text = json_string(digits);
    free(digits);
    return text;
}

static json_t *describe_bounds(const struct big_bounds *bounds)
{
    if (mpz_sgn(bounds->width) == 0)
        return json_null();
    mpz_t top;
    mpz_init(top);
    mpz_add_ui(top, bounds->y, GOLLY_ROW_OFFSET);
    json_t *described = json_pack("{so so so so}", "x", json_big_integer(bounds->x), "y",
                                  json_big_integer(top), "width", json_big_integer(bounds->width),
                                  "height", json_big_integer(bounds->height));
    mpz_clear(top);
    return described;
}

json_t *exporter_report(const struct exporter *exporter)
{
    const struct writing *writing = &exporter->writing;
    return json_pack(
        "{so so so so so ss si ss}", "generation", json_big_integer(exporter->universe->generation),
        "population", json_big_integer(writing->population), "bounds",
        describe_bounds(&writing->bounds), "width", json_big_integer(writing->bounds.width),
        "height", json_big_integer(writing->bounds.height), "rule", exporter->rule, "states", 2,
        "edges", "unbounded");
}

const struct bytes *exporter_cells(const struct exporter *exporter)
{
    return &exporter->writing.output;
}

struct result_buffer exporter_buffer(const struct exporter *exporter)
{
    const struct writing *writing = &exporter->writing;
    if (exporter->writer == &grid_writer)
        return (struct result_buffer){ "bits", writing->size.width, writing->size.height,
                                       .stride_bytes = writing->stride_bytes };
    return (struct result_buffer){ "text", (int)writing->output.size, 1,
                                   .stride_bytes = writing->output.size };
}
