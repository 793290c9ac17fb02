#include <stdlib.h>

#include "clients/ctl/formats.h"

enum { PREAMBLE_BYTES = 10, HEADER_BYTES = 128 }; /* the data starts at a multiple of 64 */

static void write_header(FILE *file, const struct grid *grid, bool is_list)
{
    enum { TEXT_BYTES = HEADER_BYTES - PREAMBLE_BYTES };
    static const uint8_t preamble[PREAMBLE_BYTES] = { 0x93, 'N', 'U', 'M',       'P',
                                                      'Y',  1,   0,   TEXT_BYTES };
    char text[TEXT_BYTES], shape[32];
    if (is_list)
        snprintf(shape, sizeof shape, "%d,", grid->width);
    else
        snprintf(shape, sizeof shape, "%d, %d%s", grid->height, grid->width,
                 grid->type == pixel_grid ? ", 4" : "");
    snprintf(text, sizeof text, "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }",
             grid->type->numpy, shape);
    fwrite(preamble, 1, sizeof preamble, file);
    fprintf(file, "%-*s\n", TEXT_BYTES - 1, text);
}

static bool write_cells(FILE *file, const struct grid *grid)
{
    uint8_t *cells = malloc((size_t)grid->width);
    if (!cells)
        return false;
    for (int y = 0; y < grid->height && !ferror(file); y++) {
        const uint8_t *row = grid_row(grid, y);
        for (int x = 0; x < grid->width; x++)
            cells[x] = row_cell(row, x);
        fwrite(cells, 1, (size_t)grid->width, file);
    }
    free(cells);
    return true;
}

bool write_npy(FILE *file, const struct grid *grid, json_t *reply)
{
    write_header(file, grid, json_object_get(reply, "points") != NULL);
    if (grid->type == cell_grid)
        return write_cells(file, grid);
    for (int y = 0; y < grid->height && !ferror(file); y++)
        fwrite(grid_row(grid, y), grid->type->bits / 8, (size_t)grid->width, file);
    return true;
}
