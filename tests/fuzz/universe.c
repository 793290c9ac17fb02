/* Any pattern that opens can be loaded into an unbounded universe, stepped, painted and saved, and
 * what is saved opens with the same cells. Any text is a number of generations, or is refused. */
#include "daemon/life/generations.h"
#include "daemon/life/hashlife/exporter.h"
#include "daemon/life/hashlife/loader.h"
#include "daemon/life/hashlife/window.h"
#include "daemon/life/pattern_file.h"
#include "tests/fuzz/fuzz.h"

enum { SLICES_MAX = 300, WINDOW_SIDE = 32 };

static bool allow_little(UNUSED struct store_allowance *allowance, size_t bytes,
                         UNUSED bool is_essential)
{
    return bytes < 3 * MIB;
}

static struct store_allowance allowance = { allow_little };

/* Returns NULL if the text is no pattern, or too much work. */
static struct universe *load(const struct bytes *text)
{
    struct board_config config = { .rule.counts = LIFE_CONWAY };
    struct universe *universe = NULL;
    struct error err;
    if (pattern_parse(text->data, text->size, &config.pattern, &err) == 0) {
        config.pattern.place_x %= INT64_C(1) << 60;
        config.pattern.place_y %= INT64_C(1) << 60;
        struct loader loader = { .config = &config };
        universe = universe_create(&LIFE_CONWAY, &allowance);
        int r = SLICE_GOES_ON;
        for (int i = 0; r == SLICE_GOES_ON && i < SLICES_MAX; i++)
            r = loader_advance(&loader, universe, 0);
        loader_finish(&loader);
        if (r != SLICE_DONE) {
            universe_destroy(universe);
            universe = NULL;
        }
    }
    pattern_finish(&config.pattern);
    return universe;
}

/* Likewise, if it is past the format's limit. */
static struct exporter *save(struct universe *universe, enum export_format format)
{
    struct error err;
    struct exporter *exporter = exporter_create(universe, &LIFE_CONWAY, format);
    int r = SLICE_GOES_ON;
    for (int i = 0; r == SLICE_GOES_ON && i < SLICES_MAX; i++)
        r = exporter_advance(exporter, 0, &err);
    if (r == SLICE_DONE)
        return exporter;
    exporter_destroy(exporter);
    return NULL;
}

static void check_saving(struct universe *universe, enum export_format format)
{
    struct exporter *first = save(universe, format);
    struct universe *again = first && format != EXPORT_GRID ? load(exporter_cells(first)) : NULL;
    struct exporter *second = again ? save(again, EXPORT_NO_CELLS) : NULL;
    if (second) {
        json_t *wanted = exporter_report(first), *got = exporter_report(second);
        static const char *const keys[] = { "population", "width", "height" };
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            REQUIRE(json_equal(json_object_get(wanted, keys[i]), json_object_get(got, keys[i])));
        json_decref(wanted);
        json_decref(got);
    }
    exporter_destroy(first);
    exporter_destroy(second);
    universe_destroy(again);
}

static void check_generations(const char *text)
{
    const struct param param = { "generations", &generations_type, .help = "", .high = 0x1p1000 };
    mpz_t generations;
    struct error err;
    if (generations_type.parse(&param, text, generations, &err) == 0)
        REQUIRE(mpz_sgn(generations) >= 0 && mpz_sizeinbase(generations, 2) <= 1001);
    generations_type.finish(generations);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes content = content_of(data, size);
    check_generations(content.data);
    struct universe *universe = load(&content);
    if (universe) {
        universe_step(universe, (int)(size % 70), 0);
        check_saving(universe, (enum export_format)(size % 3));
    }
    if (universe && !universe_is_busy(universe)) {
        uint8_t brightness[WINDOW_SIDE * WINDOW_SIDE];
        struct life_window window = { (int)(size % 11), -16, -16, WINDOW_SIDE, WINDOW_SIDE };
        universe_paint(universe, &window, brightness);
    }
    universe_destroy(universe);
    bytes_finish(&content);
    return 0;
}
