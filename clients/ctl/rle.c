#include <string.h>

#include "clients/ctl/formats.h"
#include "clients/shared/fields.h"
#include "common/text.h"

enum { LINE_LENGTH = 70 };

struct writer {
    FILE *file;
    bool bits; /* a cell is a bit, not a byte */
    int column;
};

static void put_run(struct writer *writer, int length, const char *tag)
{
    char text[16];
    int size = length > 1 ? snprintf(text, sizeof text, "%d", length) : 0;
    size = (int)(stpcpy(text + size, tag) - text);
    if (writer->column + size > LINE_LENGTH) {
        fputc('\n', writer->file);
        writer->column = 0;
    }
    fwrite_unlocked(text, 1, (size_t)size, writer->file);
    writer->column += size;
}

/* With more than two states, those from 1 are A to X, then pA to pX, and so on. */
static void put_cells(struct writer *writer, int length, int state)
{
    enum { LETTERS = 'X' - 'A' + 1 };
    const char tag[] = { (char)('o' + (state - 1) / LETTERS), (char)('A' + (state - 1) % LETTERS),
                         '\0' };
    if (writer->bits)
        put_run(writer, length, state ? "o" : "b");
    else
        put_run(writer, length, state ? tag + (state <= LETTERS) : ".");
}

static uint8_t state_at(const struct writer *writer, const uint8_t *row, int x)
{
    return writer->bits ? row_cell(row, x) : row[x];
}

/* Returns the column just past the run of equal cells that starts at `x`. */
static int run_end(const struct writer *writer, const uint8_t *row, int x, int width)
{
    uint8_t state = state_at(writer, row, x), eight = state ? 0xff : 0;
    while (x < width && state_at(writer, row, x) == state)
        x += writer->bits && x % 8 == 0 && row[x / 8] == eight ? 8 : 1;
    return MIN(x, width);
}

/* The first bit of a MAP string is set if its first digit is in the upper half of base64. */
static bool has_b0(const char *rule)
{
    if (text_starts_with(rule, "MAP"))
        return strchr("ghijklmnopqrstuvwxyz0123456789+/", rule[strlen("MAP")]);
    return text_starts_with(rule, "B0");
}

/* The whole board is the pattern, and the rule names its size and edges as Golly does, so the
 * file carries on exactly where the board was. */
static void put_header(FILE *file, const struct grid *grid, const json_t *reply)
{
    const char *rule = text_field(reply, "rule");
    long long generation = whole_field(reply, "generation");
    fprintf(file, "#CXRLE Pos=%d,%d", -(grid->width / 2), -(grid->height / 2));
    /* Under a B0 rule, Golly takes the cells of an odd generation to be inverted. */
    if (!has_b0(rule))
        fprintf(file, " Gen=%lld", generation);
    fprintf(file, "\n#C Generation %lld\nx = %d, y = %d, rule = %s:%s\n", generation, grid->width,
            grid->height, rule, text_field(reply, "topology"));
}

bool write_rle(FILE *file, const struct grid *grid, json_t *reply)
{
    put_header(file, grid, reply);
    struct writer writer = { .file = file, .bits = grid->type == cell_grid };
    for (int y = 0, written_y = 0; y < grid->height && !ferror(file); y++) {
        const uint8_t *row = grid_row(grid, y);
        for (int x = 0, end; x < grid->width; x = end) {
            int state = state_at(&writer, row, x);
            end = run_end(&writer, row, x, grid->width);
            if (state == 0 && end == grid->width)
                break;
            if (y > written_y)
                put_run(&writer, y - written_y, "$");
            written_y = y;
            put_cells(&writer, end - x, state);
        }
    }
    put_run(&writer, 1, "!");
    fputc('\n', file);
    return true;
}
