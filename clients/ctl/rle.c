#include <string.h>

#include "clients/ctl/fields.h"
#include "clients/ctl/formats.h"

enum { LINE_LENGTH = 70 };

struct writer {
    FILE *file;
    int column;
};

static void put_run(struct writer *writer, int length, char tag)
{
    char text[16];
    int size = length > 1 ? snprintf(text, sizeof text, "%d", length) : 0;
    text[size++] = tag;
    if (writer->column + size > LINE_LENGTH) {
        fputc('\n', writer->file);
        writer->column = 0;
    }
    fwrite_unlocked(text, 1, (size_t)size, writer->file);
    writer->column += size;
}

/* Where the run of cells in `state` that starts at `x` ends. */
static int run_end(const uint8_t *row, int x, int width, uint8_t state)
{
    uint8_t eight = state ? 0xff : 0;
    while (x < width && row_cell(row, x) == state)
        x += x % 8 == 0 && row[x / 8] == eight ? 8 : 1;
    return MIN(x, width);
}

/* The whole board is the pattern, and the rule names its size and edges as Golly does, so the
 * file carries on exactly where the run ended. */
bool write_rle(FILE *file, const struct grid *grid, json_t *reply)
{
    bool torus = strcmp(text_field(reply, "edges"), "torus") == 0;
    fprintf(file, "#C Generation %lld\nx = %d, y = %d, rule = %s:%c%d,%d\n",
            whole_field(reply, "generation"), grid->width, grid->height, text_field(reply, "rule"),
            torus ? 'T' : 'P', grid->width, grid->height);

    struct writer writer = { .file = file };
    for (int y = 0, written_y = 0; y < grid->height && !ferror(file); y++) {
        const uint8_t *row = grid_row(grid, y);
        for (int x = 0, start; (start = run_end(row, x, grid->width, 0)) < grid->width;) {
            if (y > written_y)
                put_run(&writer, y - written_y, '$');
            written_y = y;
            if (start > x)
                put_run(&writer, start - x, 'b');
            x = run_end(row, start, grid->width, 1);
            put_run(&writer, x - start, 'o');
        }
    }
    put_run(&writer, 1, '!');
    fputc('\n', file);
    return true;
}
