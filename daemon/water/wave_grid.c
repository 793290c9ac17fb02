#include "daemon/water/wave_grid.h"

#include <stdlib.h>

enum {
    CELLS_A_HEIGHT = 360,
    CELLS_A_WAVELENGTH = 17, /* at least; over a shelf, that leaves 10 */
    BUFFERS = 5,
};

#define VISIBLE_CELLS_MAX 3e6 /* a very wide frame gets fewer rows, if the wavelength allows */
#define BORDER_WAVELENGTHS 2.5
#define BORDER_MIN 0.14
#define BORDER_ATTENUATION 4.5 /* a wave that crosses the border and back falls by e to this */

struct wave_layout wave_layout_for(struct size frame, double wavelength)
{
    double aspect = (double)frame.width / frame.height;
    int per_height = (int)ceil(MAX(CELLS_A_WAVELENGTH / wavelength,
                                   MIN(CELLS_A_HEIGHT, sqrt(VISIBLE_CELLS_MAX / aspect))));
    int border = (int)ceil(MAX(BORDER_WAVELENGTHS * wavelength, BORDER_MIN) * per_height) + 3;
    return (struct wave_layout){ aspect, per_height, border,
                                 (int)ceil(aspect * per_height - 1e-6) + 2 * border,
                                 per_height + 2 * border };
}

size_t wave_grid_memory_bytes(const struct wave_layout *layout)
{
    return (BUFFERS + 1) * wave_layout_cells(layout) * sizeof(float);
}

/* The share of a height that the border leaves in a step, at one index of an axis. The damping
 * rises as the square of the depth into the border. */
static double border_retains(const struct wave_layout *layout, bool reflects, int index, int length)
{
    double depth = (double)MAX(layout->border - MIN(index, length - 1 - index), 0) / layout->border;
    if (reflects)
        return depth == 0;
    return exp(-1.5 * BORDER_ATTENUATION * WAVE_COURANT / layout->border * depth * depth);
}

static void fill_medium(struct wave_grid *grid, struct queue *queue, const struct medium *medium,
                        float *values)
{
    const struct wave_layout *layout = &grid->layout;
    size_t cells = wave_layout_cells(layout), width = (size_t)layout->width;
    for (size_t i = 0; i < cells; i++) {
        double courant = WAVE_COURANT * (medium->speeds ? medium->speeds[i] : 1);
        values[i] = (float)(courant * courant);
    }
    buffer_write(queue, grid->courant_squared, 0, values, cells * sizeof *values);

    /* The first row holds the columns' factors until it is filled itself, last. */
    for (int x = 0; x < layout->width; x++)
        values[x] = (float)border_retains(layout, medium->reflects, x, layout->width);
    double everywhere = exp(-medium->damping / wave_layout_steps_a_second(layout));
    for (int y = layout->height - 1; y >= 0; y--) {
        double row = everywhere * border_retains(layout, medium->reflects, y, layout->height);
        for (size_t x = 0, at = (size_t)y * width; x < width; x++, at++)
            values[at] = medium->speeds && medium->speeds[at] == 0 ? 0 : (float)(row * values[x]);
    }
    buffer_write(queue, grid->retained, 0, values, cells * sizeof *values);
}

bool wave_grid_init(struct wave_grid *grid, struct queue *queue, const struct wave_layout *layout,
                    const struct medium *medium)
{
    size_t bytes = wave_layout_cells(layout) * sizeof(float);
    *grid = (struct wave_grid){
        .layout = *layout,
        .previous = buffer_create(queue, bytes),
        .present = buffer_create(queue, bytes),
        .next = buffer_create(queue, bytes),
        .courant_squared = buffer_create(queue, bytes),
        .retained = buffer_create(queue, bytes),
        .viscosity = (float)medium->viscosity,
    };
    float *values = malloc(bytes);
    bool allocated = values && grid->previous && grid->present && grid->next &&
                     grid->courant_squared && grid->retained;
    if (allocated)
        fill_medium(grid, queue, medium, values);
    free(values);
    return allocated;
}

void wave_grid_finish(struct wave_grid *grid)
{
    buffer_destroy(grid->previous);
    buffer_destroy(grid->present);
    buffer_destroy(grid->next);
    buffer_destroy(grid->courant_squared);
    buffer_destroy(grid->retained);
}

bool wave_grid_swap_waves(struct wave_grid *a, struct wave_grid *b)
{
    if (a->layout.width != b->layout.width || a->layout.height != b->layout.height ||
        a->layout.border != b->layout.border)
        return false;
    SWAP(a->previous, b->previous);
    SWAP(a->present, b->present);
    return true;
}

void wave_grid_step(struct wave_grid *grid, struct queue *queue, const struct wave_sources *sources)
{
    struct wave_step_pass pass = {
        .previous = buffer_address(grid->previous),
        .present = buffer_address(grid->present),
        .next = buffer_address(grid->next),
        .courant_squared = buffer_address(grid->courant_squared),
        .retained = buffer_address(grid->retained),
        .stride = grid->layout.width,
        .viscosity = grid->viscosity,
        .source_count = sources->count,
    };
    memcpy(pass.sources, sources->sources, (size_t)sources->count * sizeof *pass.sources);
    KERNEL_RUN(wave_step, queue, &pass, grid->layout.width - 2, grid->layout.height - 2);
    SWAP(grid->previous, grid->present);
    SWAP(grid->present, grid->next);
}

void wave_grid_dent(struct wave_grid *grid, struct queue *queue, struct place from, struct place to,
                    double radius, double depth)
{
    const struct wave_layout *layout = &grid->layout;
    double length = hypot(to.x - from.x, to.y - from.y), reach = 1.2 * radius;
    int left = MAX((int)wave_layout_cell(layout, MIN(from.x, to.x) - reach), 1);
    int top = MAX((int)wave_layout_cell(layout, MIN(from.y, to.y) - reach), 1);
    int right =
        MIN((int)wave_layout_cell(layout, MAX(from.x, to.x) + reach) + 2, layout->width - 1);
    int bottom =
        MIN((int)wave_layout_cell(layout, MAX(from.y, to.y) + reach) + 2, layout->height - 1);
    struct wave_dent_pass pass = {
        .previous = buffer_address(grid->previous),
        .present = buffer_address(grid->present),
        .retained = buffer_address(grid->retained),
        .stride = layout->width,
        .left = left,
        .top = top,
        .x = (float)wave_layout_cell(layout, from.x),
        .y = (float)wave_layout_cell(layout, from.y),
        .along_x = length > 0 ? (float)((to.x - from.x) / length) : 1,
        .along_y = length > 0 ? (float)((to.y - from.y) / length) : 0,
        .length = (float)(length * layout->per_height),
        .radius = (float)(radius * layout->per_height),
        .depth = (float)depth,
    };
    KERNEL_RUN(wave_dent, queue, &pass, right - left, bottom - top);
}
