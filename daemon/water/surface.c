#include "daemon/water/surface.h"

#include "daemon/water/random.h"

/* The swell: long, low waves from all directions, such as a breeze leaves on a pool. */
#define SWELL_SHORTEST 0.06
#define SWELL_LONGEST 0.36
#define SWELL_CURVATURE 3.9 /* of one wave in a breeze of 1 */
#define SWELL_HERTZ 0.7     /* at the shortest wavelength */
#define GOLDEN_ANGLE 2.399963229728653

static struct wave_layout layout_within(const struct wave_layout *grid)
{
    struct wave_layout layout = *grid;
    /* The slopes and the splines need three more cells. */
    layout.border = (int)ceil(WAVE_MARGIN * grid->per_height) + 3;
    layout.width -= 2 * (grid->border - layout.border);
    layout.height -= 2 * (grid->border - layout.border);
    return layout;
}

size_t surface_memory_bytes(const struct wave_layout *grid)
{
    struct wave_layout layout = layout_within(grid);
    return wave_layout_cells(&layout) * (sizeof(float) + sizeof(struct surface_point));
}

bool surface_init(struct surface *surface, struct queue *queue, const struct wave_layout *grid)
{
    surface->layout = layout_within(grid);
    size_t cells = wave_layout_cells(&surface->layout);
    surface->heights = buffer_create(queue, cells * sizeof(float));
    surface->points = buffer_create(queue, cells * sizeof(struct surface_point));
    return surface->heights && surface->points;
}

void surface_finish(struct surface *surface)
{
    buffer_destroy(surface->heights);
    buffer_destroy(surface->points);
}

/* The frequencies follow the dispersion of deep water, so the pattern never repeats. */
static struct swell_wave swell_wave_at(const struct wave_layout *layout, int index, double seconds,
                                       double gain)
{
    uint64_t random = random_start(0, (uint64_t)index);
    double wavelength = SWELL_SHORTEST * pow(SWELL_LONGEST / SWELL_SHORTEST,
                                             (index + random_share(&random)) / SWELL_WAVES);
    double angle = GOLDEN_ANGLE * index + 0.5 * random_share(&random);
    double turns_x = cos(angle) / wavelength, turns_y = sin(angle) / wavelength;
    double phase = random_share(&random) + wave_layout_place(layout, 0) * (turns_x + turns_y) -
                   seconds * SWELL_HERTZ * sqrt(SWELL_SHORTEST / wavelength);
    double wave_number = 2 * M_PI / wavelength;
    return (struct swell_wave){
        .turns_x = (float)(turns_x / layout->per_height),
        .turns_y = (float)(turns_y / layout->per_height),
        .phase = (float)fmod(phase, 1),
        .amplitude = (float)(gain * SWELL_CURVATURE / (wave_number * wave_number) *
                             MIN(1, 0.2 / wavelength)),
    };
}

void surface_update(struct surface *surface, struct queue *queue,
                    const struct simulation *simulation, double breeze, double relief)
{
    const struct wave_layout *layout = &surface->layout;
    const struct wave_grid *grid = &simulation->grid;
    int corner = (grid->layout.border - layout->border) * (grid->layout.width + 1);
    struct surface_heights_pass heights = {
        .previous = (const float *)buffer_address(grid->previous) + corner,
        .present = (const float *)buffer_address(grid->present) + corner,
        .heights = buffer_address(surface->heights),
        .grid_stride = grid->layout.width,
        .stride = layout->width,
        .progress = (float)(1 - simulation->ahead),
        .has_swell = breeze > 0,
    };
    for (int i = 0; heights.has_swell && i < SWELL_WAVES; i++)
        heights.swell[i] =
            swell_wave_at(layout, i, simulation_seconds(simulation), breeze / relief);
    KERNEL_RUN(surface_heights, queue, &heights, layout->width, layout->height);

    struct surface_slopes_pass slopes = {
        .heights = heights.heights,
        .points = buffer_address(surface->points),
        .stride = layout->width,
        .slope_scale = (float)(relief * layout->per_height),
        .bend_scale = (float)(relief * layout->per_height * layout->per_height),
    };
    KERNEL_RUN(surface_slopes, queue, &slopes, layout->width - 2, layout->height - 2);
}

struct surface_lattice surface_lattice_of(struct size frame)
{
    double pixel = 1.0 / frame.height;
    return (struct surface_lattice){ { pixel / 2, pixel / 2 }, pixel, frame.width };
}

size_t surface_rows_bytes(const struct wave_layout *grid, int width)
{
    return (size_t)layout_within(grid).height * (size_t)width * sizeof(struct surface_point);
}

struct surface_rows surface_resample(const struct surface *surface, struct queue *queue,
                                     struct surface_lattice lattice, struct buffer *rows)
{
    const struct wave_layout *layout = &surface->layout;
    float step = (float)(lattice.spacing * layout->per_height);
    struct surface_stretch_pass pass = {
        .points = buffer_address(surface->points),
        .stride = layout->width,
        .rows = { buffer_address(rows),
                  lattice.width,
                  { (float)wave_layout_cell(layout, lattice.first.x), step },
                  { (float)wave_layout_cell(layout, lattice.first.y), step } },
    };
    KERNEL_RUN(surface_stretch, queue, &pass, lattice.width, layout->height);
    return pass.rows;
}
