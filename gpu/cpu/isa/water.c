/* The picture of water on the CPU. A run of pixels goes through one stage at a time, so that the
 * look-ups, which are scalar, stay out of the vector loops. */
#include "gpu/kernels/water.h"
#include "gpu/cpu/isa/lit_run.h"

enum { GRAIN_PIXELS = 32 * 1024 };

/* Two texels that lie side by side are fetched as one. */
PORTABLE void sample_floor(const struct water_pass *pass, const struct floor_image *image,
                           struct light (*decode)(struct floor_texels, struct floor_taps),
                           const struct lit_run *run, struct lights *lights)
{
    int places[RUN], length = run->length;
    float right[RUN], down[RUN];
#pragma omp simd
    for (int i = 0; i < length; i++) {
        struct floor_taps taps =
            water_refract(pass, image, lit_run_point(run, i), run->left + i, run->y);
        places[i] = taps.at;
        right[i] = taps.right;
        down[i] = taps.down;
    }
    uint32_t top[RUN][2], bottom[RUN][2];
    for (int i = 0; i < length; i++) {
        memcpy(top[i], &image->texels[places[i]], sizeof top[i]);
        memcpy(bottom[i], &image->texels[places[i] + image->width], sizeof bottom[i]);
    }
    for (int i = 0; i < length; i++) {
        struct light light =
            decode((struct floor_texels){ top[i][0], top[i][1], bottom[i][0], bottom[i][1] },
                   (struct floor_taps){ 0, right[i], down[i] });
        lights_store(lights, i, light);
    }
}

static void find_light_below(const struct water_pass *pass, struct lit_run *restrict run)
{
    struct lights floor;
    sample_floor(pass, &pass->caustics, floor_sunlight, run, &run->below);
    if (pass->floor.texels)
        sample_floor(pass, &pass->floor, floor_colour, run, &floor);
    const struct lights *colours = pass->floor.texels ? &floor : &run->flat;
    for (int i = 0; i < run->length; i++)
        lights_store(&run->below, i,
                     water_below(pass, lights_at(colours, i), lights_at(&run->below, i)));
}

static void draw_run(const struct water_pass *restrict pass, struct lit_run *restrict run,
                     uint32_t *restrict pixels)
{
    int length = run->length;
    ISA_NAME(lit_run_sample)(run, &pass->surface);
    if (pass->lighting.strength < 1 || !pass->floor.texels) {
#pragma omp simd
        for (int i = 0; i < length; i++)
            pixels[i] = height_colour(pass->colormap, run->height[i]);
        ISA_NAME(lit_run_set_flat)(run, pixels);
    }
    if (pass->lighting.strength > 0) {
        find_light_below(pass, run);
        ISA_NAME(lit_run_paint)(run, &pass->lighting, pixels);
    }
    if (!pass->walls)
        return;
    const uint32_t *walls = &pass->walls[run->y * pass->width + run->left];
#pragma omp simd
    for (int i = 0; i < length; i++)
        pixels[i] = water_under_wall(pixels[i], walls[i]);
}

static void paint_rows(const struct kernel_call *call, int top, int rows)
{
    const struct water_pass pass = *(const struct water_pass *)call->pass;
    struct lit_run run;
    for (run.y = top; run.y < top + rows; run.y++) {
        for (run.left = 0; run.left < call->width; run.left += RUN) {
            run.length = MIN(RUN, call->width - run.left);
            draw_run(&pass, &run, frame_row(call, run.y) + run.left);
        }
    }
}

void TUNED_KERNEL(water)(const struct kernel_call *call)
{
    parallel_for(call, call->height, GRAIN_PIXELS / call->width, paint_rows);
}
