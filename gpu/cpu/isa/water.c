/* The picture of water on the CPU. A run of pixels goes through one stage at a time, so that the
 * look-ups, which are scalar, stay out of the vector loops. */
#include "gpu/kernels/water.h"
#include "gpu/cpu/isa/isa.h"

enum { RUN = 256, GRAIN_PIXELS = 32 * 1024 };

struct run {
    int left, y, length;
    float height[RUN], slope_x[RUN], slope_y[RUN], bend[RUN];
};

struct lights {
    float red[RUN], green[RUN], blue[RUN];
};

PORTABLE struct surface_point point_of(const struct run *run, int i)
{
    return (struct surface_point){ run->height[i], run->slope_x[i], run->slope_y[i], run->bend[i] };
}

PORTABLE struct light light_at(const struct lights *lights, int i)
{
    return (struct light){ lights->red[i], lights->green[i], lights->blue[i] };
}

static void sample_surface(const struct surface_rows *surface, struct run *run)
{
    float *const members[] = { run->height, run->slope_x, run->slope_y, run->bend };
    int left = run->left, y = run->y, length = run->length;
    const struct surface_rows rows = *surface;
    for (int member = 0; member < SURFACE_MEMBERS; member++) {
#pragma omp simd
        for (int i = 0; i < length; i++)
            members[member][i] = surface_member(&rows, member, left + i, y);
    }
}

/* Two texels that lie side by side are fetched as one. */
PORTABLE void sample_floor(const struct water_pass *pass, const struct floor_image *image,
                           struct light (*decode)(struct floor_texels, struct floor_taps),
                           const struct run *run, struct lights *lights)
{
    int places[RUN], length = run->length;
    float right[RUN], down[RUN];
#pragma omp simd
    for (int i = 0; i < length; i++) {
        struct floor_taps taps = water_refract(pass, image, point_of(run, i), run->left + i, run->y);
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
        lights->red[i] = light.red;
        lights->green[i] = light.green;
        lights->blue[i] = light.blue;
    }
}

/* `pixels` come with their unlit colours. */
static void light_run(const struct water_pass *shared, const struct run *restrict run,
                      uint32_t *restrict pixels)
{
    const struct water_pass pass = *shared;
    int left = run->left, y = run->y, length = run->length;
    struct lights floor, sunlight;
    sample_floor(&pass, &pass.caustics, floor_sunlight, run, &sunlight);
    if (pass.floor.texels) {
        sample_floor(&pass, &pass.floor, floor_colour, run, &floor);
        for (int i = 0; i < length; i++)
            pixels[i] = water_colour(&pass, point_of(run, i), light_of_colour(pixels[i]),
                                     light_at(&floor, i), light_at(&sunlight, i), left + i, y);
        return;
    }
    for (int i = 0; i < length; i++) {
        struct light flat = light_of_colour(pixels[i]);
        pixels[i] =
            water_colour(&pass, point_of(run, i), flat, flat, light_at(&sunlight, i), left + i, y);
    }
}

static void draw_run(const struct water_pass *pass, struct run *run, uint32_t *restrict pixels)
{
    int length = run->length;
    const uint32_t *colormap = pass->colormap;
    sample_surface(&pass->surface, run);
#pragma omp simd
    for (int i = 0; i < length; i++)
        pixels[i] = height_colour(colormap, run->height[i]);
    if (pass->lighting.strength > 0)
        light_run(pass, run, pixels);
    if (!pass->walls)
        return;
    const uint32_t *walls = &pass->walls[run->y * pass->width + run->left];
#pragma omp simd
    for (int i = 0; i < length; i++)
        pixels[i] = water_under_wall(pixels[i], walls[i]);
}

static void paint_rows(const struct kernel_call *call, int top, int rows)
{
    struct run run;
    for (run.y = top; run.y < top + rows; run.y++) {
        for (run.left = 0; run.left < call->width; run.left += RUN) {
            run.length = MIN(RUN, call->width - run.left);
            draw_run(call->pass, &run, frame_row(call, run.y) + run.left);
        }
    }
}

void TUNED_KERNEL(water)(const struct kernel_call *call)
{
    parallel_for(call, call->height, GRAIN_PIXELS / call->width, paint_rows);
}
