#include "daemon/life/hashlife/saving.h"

#include <stdlib.h>

#include "daemon/life/formats/formats.h"
#include "gpu/slice.h"

struct saving {
    const struct board_config *config;
    enum export_format format;
    struct reservation *memory;
    struct error *err;
    struct exporter *exporter;
    json_t *report;
};

static int export_universe(struct universe *universe, void *argument)
{
    struct saving *saving = argument;
    saving->exporter = exporter_create(universe, &saving->config->rule.counts, saving->format);
    int r = saving->exporter ? SLICE_GOES_ON : FAIL_MEMORY(saving->err);
    while (r == SLICE_GOES_ON) {
        r = exporter_advance(saving->exporter, monotonic_ns() + (int64_t)(SLICE_SECONDS * NS_PER_S),
                             saving->err);
        /* The cells are then copied, and so count twice. */
        size_t bytes = exporter_bytes(saving->exporter) + exporter_cells(saving->exporter)->size;
        int refusal =
            r < 0 ? 0
                  : reservation_resize(saving->memory, bytes, "saving the universe", saving->err);
        r = refusal < 0 ? refusal : r;
    }
    if (r == 0 && !(saving->report = exporter_report(saving->exporter)))
        r = FAIL_MEMORY(saving->err);
    return r;
}

int runner_export(struct runner *runner, const struct board_config *config,
                  enum export_format format, bool in_line, struct outcome *outcome)
{
    struct saving saving = { config, format, &outcome->memory, .err = &outcome->err };
    int r = runner_call(runner, export_universe, &saving);
    outcome->reply = saving.report;
    struct result_buffer cells =
        r == 0 ? exporter_buffer(saving.exporter) : (struct result_buffer){ 0 };
    if (r == 0 && in_line)
        r = result_buffer_check_inline(&cells, &outcome->err);
    if (r == 0)
        r = result_buffer_allocate(&cells, &outcome->err);
    if (r == 0)
        memcpy(cells.data, exporter_cells(saving.exporter)->data, result_buffer_bytes(&cells));
    exporter_destroy(saving.exporter);
    if (r == 0)
        r = result_buffer_attach(&cells, in_line, outcome);
    result_buffer_finish(&cells);
    return r;
}

static int describe(struct universe *universe, void *parts)
{
    char *digits = mpz_get_str(NULL, 10, universe->generation);
    json_t *part = json_pack("{ss ss}", "edges", "unbounded", "generation", digits);
    free(digits);
    return json_array_append_new(parts, part) < 0 ? -ENOMEM : 0;
}

int runner_save(struct runner *runner, const struct board_config *config, json_t *parts, FILE *file)
{
    int r = runner_call(runner, describe, parts);
    if (r < 0 || !file)
        return r;
    struct reservation uncounted = { 0 };
    struct error err;
    struct saving saving = { config, EXPORT_MACROCELL, &uncounted, .err = &err };
    r = runner_call(runner, export_universe, &saving);
    if (r == 0) {
        const struct bytes *text = exporter_cells(saving.exporter);
        fwrite(text->data, 1, text->size + 1, file); /* with its NUL */
    }
    json_decref(saving.report);
    exporter_destroy(saving.exporter);
    return r < 0 ? -ENOMEM : 0;
}

static int read_tree(FILE *file, struct pattern *pattern, struct error *err)
{
    char *text = NULL;
    size_t capacity = 0;
    ssize_t size = getdelim(&text, &capacity, '\0', file);
    int r;
    if (size < 0 && !feof(file))
        r = FAIL_ERRNO(err, "cannot read it");
    else if (size <= 0 || text[size - 1] != '\0')
        r = FAIL(err, -EBADMSG, "its cells are cut short");
    else
        r = pattern_builder_read(text, read_macrocell, pattern, err);
    free(text);
    return r == -EINVAL ? -EBADMSG : r;
}

int runner_load(struct runner *runner, const struct board_config *config, json_t *parts, FILE *file,
                struct error *err)
{
    const char *edges, *digits;
    if (json_unpack(json_array_get(parts, 0), "{ss ss}", "edges", &edges, "generation", &digits) <
        0)
        return FAIL(err, -ESTALE, "it has fewer unbounded universes than the configuration");
    mpz_t generation;
    int r = 0;
    if (mpz_init_set_str(generation, digits, 10) < 0 || mpz_sgn(generation) < 0 ||
        mpz_sizeinbase(generation, 2) > TREE_LEVEL_MAX)
        r = FAIL(err, -EBADMSG, "its generation is not a number of generations");
    json_array_remove(parts, 0);

    struct board_config stored = { .pattern.loaded = true, .rule = config->rule };
    if (r == 0)
        r = read_tree(file, &stored.pattern, err);
    if (r == 0 && runner_replace(runner, &stored, generation) < 0)
        r = FAIL_MEMORY(err);
    pattern_finish(&stored.pattern);
    mpz_clear(generation);
    return r;
}
