#include "daemon/water/touch_waves.h"

#define DAMPING 0.5
#define CALM_SECONDS 16 /* after which the damping has left nothing that can be seen */

size_t touch_waves_memory_bytes(struct size frame)
{
    struct wave_layout layout = wave_layout_for(frame, USUAL_WAVELENGTH);
    return wave_grid_memory_bytes(&layout) + surface_memory_bytes(&layout) +
           surface_rows_bytes(&layout, frame.width);
}

bool touch_waves_init(struct touch_waves *waves, struct queue *queue, struct size frame)
{
    struct wave_layout layout = wave_layout_for(frame, USUAL_WAVELENGTH);
    if (layout.aspect > ASPECT_MAX)
        return true;
    waves->frame = frame;
    waves->buffer = buffer_create(queue, surface_rows_bytes(&layout, frame.width));
    return waves->buffer && surface_init(&waves->surface, queue, &layout) &&
           simulation_init(&waves->simulation, queue, &layout,
                           &(struct medium){ .damping = DAMPING, .viscosity = POOL_VISCOSITY },
                           &(struct wave_makers){ .wavelength = USUAL_WAVELENGTH });
}

void touch_waves_finish(struct touch_waves *waves)
{
    simulation_finish(&waves->simulation);
    surface_finish(&waves->surface);
    buffer_destroy(waves->buffer);
}

void touch_waves_adopt(struct touch_waves *waves, struct touch_waves *previous)
{
    simulation_adopt(&waves->simulation, &previous->simulation);
}

static bool is_moving(const struct touch_waves *waves)
{
    return waves->buffer && waves->simulation.untouched < CALM_SECONDS;
}

void touch_waves_step(struct touch_waves *waves, struct queue *queue, double seconds,
                      const struct touches *touches)
{
    if (is_moving(waves))
        simulation_advance(&waves->simulation, queue, seconds);
    if (waves->buffer)
        simulation_touch(&waves->simulation, queue, touches);
}

const struct surface_rows *touch_waves_surface(struct touch_waves *waves, struct queue *queue)
{
    if (!is_moving(waves))
        return NULL;
    surface_update(&waves->surface, queue, &waves->simulation, 0, USUAL_RELIEF);
    waves->rows =
        surface_resample(&waves->surface, queue, surface_lattice_of(waves->frame), waves->buffer);
    return &waves->rows;
}
