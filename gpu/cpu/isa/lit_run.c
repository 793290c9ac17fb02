#include "gpu/cpu/isa/lit_run.h"

void ISA_NAME(lit_run_sample)(struct lit_run *restrict run, const struct surface_rows *surface)
{
    const struct surface_rows rows = *surface;
    int left = run->left, y = run->y, length = run->length;
    for (int i = 0; i < length; i++)
        lit_run_store(run, i, surface_at(&rows, left + i, y));
}

void ISA_NAME(lit_run_set_flat)(struct lit_run *restrict run, const uint32_t *restrict colours)
{
    for (int i = 0; i < run->length; i++)
        lights_store(&run->flat, i, light_of_colour(colours[i]));
}

void ISA_NAME(lit_run_paint)(const struct lit_run *restrict run,
                             const struct lighting *restrict lighting, uint32_t *restrict pixels)
{
    int left = run->left, y = run->y, length = run->length;
    float reflectance[RUN], sky[RUN], sun[RUN];
    for (int i = 0; i < length; i++)
        reflectance[i] = reflectance_at(lighting, lit_run_point(run, i), left + i, y);
    for (int i = 0; i < length; i++) {
        struct mirrored mirrored = mirrored_at(lighting, lit_run_point(run, i), left + i, y);
        sky[i] = mirrored.sky;
        sun[i] = mirrored.sun;
    }

    struct lights lit;
    for (int i = 0; i < length; i++)
        lights_store(&lit, i,
                     surface_light(lighting, lit_run_point(run, i), reflectance[i],
                                   (struct mirrored){ sky[i], sun[i] }, lights_at(&run->below, i)));
    for (int i = 0; lighting->strength < 1 && i < length; i++)
        lights_store(&lit, i,
                     light_lerp(lights_at(&run->flat, i), lights_at(&lit, i), lighting->strength));
    for (int i = 0; i < length; i++)
        pixels[i] = colour_of_light(lights_at(&lit, i), left + i, y);
}
