/* Writes a universe as RLE, with its place and its generation as Golly gives them. */
#include "daemon/life/hashlife/writers.h"
#include "daemon/life/pattern.h"

enum { POPULATION_MAX = 1 << 26, LINE_LENGTH = 70 };

static int start(struct writing *writing, struct error *err)
{
    const struct big_bounds *bounds = &writing->bounds;
    if (writing_check_sides(writing, PATTERN_SIDE_MAX, "RLE", err) < 0)
        return -EINVAL;
    if (mpz_cmp_ui(writing->population, POPULATION_MAX) > 0)
        return FAIL(err, -EINVAL,
                    "the pattern has %.10g live cells, and the limit for RLE is %d; save it as a "
                    "macrocell file (.mc)",
                    mpz_get_d(writing->population), POPULATION_MAX);
    mpz_t top;
    mpz_init(top);
    mpz_add_ui(top, bounds->y, GOLLY_ROW_OFFSET);
    int r = writing_printf(writing, "#CXRLE Pos=%Zd,%Zd Gen=%Zd\nx = %Zd, y = %Zd, rule = %s\n",
                           bounds->x, top, writing->universe->generation, bounds->width,
                           bounds->height, writing->rule);
    mpz_clear(top);
    writing->line_start = writing->output.size;
    return r < 0 ? r : strip_reader_init(&writing->strips, writing->universe, bounds);
}

static int put_run(struct writing *writing, int64_t length, char tag)
{
    char text[24], *end = text + sizeof text, *first = end;
    if (length == 0)
        return 0;
    *--first = tag;
    for (int64_t rest = length > 1 ? length : 0; rest > 0; rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (writing->output.size - writing->line_start + (size_t)(end - first) > LINE_LENGTH) {
        *--first = '\n';
        writing->line_start = writing->output.size + 1;
    }
    return bytes_append(&writing->output, first, (size_t)(end - first));
}

/* The last live cells wait, in case the next leaf goes on with them. They end at `writing->x`. */
static int put_cells(struct writing *writing, int64_t x, int64_t y, int length)
{
    if (y != writing->y || x != writing->x) {
        if (put_run(writing, writing->run_length, 'o') < 0 ||
            put_run(writing, y - writing->y, '$') < 0 ||
            put_run(writing, y == writing->y ? x - writing->x : x, 'b') < 0)
            return -ENOMEM;
        writing->run_length = 0;
    }
    writing->run_length += length;
    writing->x = x + length;
    writing->y = y;
    return 0;
}

static int put_row(struct writing *writing, const struct strip *strip, int row)
{
    for (size_t i = 0; i < strip->count; i++) {
        unsigned cells = store_leaf(&writing->universe->store, strip->leaves[i].id)->rows[row];
        while (cells) {
            int first = __builtin_ctz(cells), length = __builtin_ctz(~(cells >> first));
            if (put_cells(writing, (int64_t)strip->leaves[i].x + first, strip->y + row, length) < 0)
                return -ENOMEM;
            cells &= ~0U << (first + length);
        }
    }
    return 0;
}

static int advance(struct writing *writing)
{
    struct strip strip;
    int r = strip_reader_next(&writing->strips, &strip);
    for (int row = 0; r > 0 && row < LEAF_SIDE; row++)
        if (put_row(writing, &strip, row) < 0)
            return -ENOMEM;
    if (r != 0)
        return r < 0 ? r : SLICE_GOES_ON;
    if (put_run(writing, writing->run_length, 'o') < 0 || put_run(writing, 1, '!') < 0)
        return -ENOMEM;
    return writing_printf(writing, "\n");
}

const struct writer rle_writer = { start, advance };
