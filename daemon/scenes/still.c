/* The last picture that a job has shown, or until then a backdrop. Its step counts the pictures. */
#include <math.h>
#include <stdlib.h>

#include "daemon/render/palette.h"
#include "daemon/scenes/scene.h"
#include "gpu/kernels/fine_colour.h"

struct still_settings {
    struct palette palette;
    uint32_t background;
};

/* A job's picture is kept, so that it can be fitted afresh to each new frame size. It is first
 * scaled down if it has more pixels than both this and the frame. */
#define KEPT_PIXELS_MAX (3840.0 * 2160.0)

struct still_state {
    struct picture kept; /* has no pixels until a result is shown, or adopt() brings them */
    struct reservation kept_memory; /* for the part of `kept` beyond the size of a frame */
    struct texture *texture;
    uint64_t pictures_shown;
};

static const struct param params[] = {
    { PARAM(struct still_settings, palette, palette), "dusk",
      "the colours of the backdrop, until a picture is shown" },
    { PARAM(struct still_settings, background, colour), NULL,
      "the colour of the backdrop away from its glow", .default_help = "the palette's first" },
    PALETTE_PLACEMENT_PARAMS(struct still_settings),
    { 0 },
};

/* `distance` is from the middle of the glow, and up to 1. A built-in palette glows softly, short of
 * its white end. One of the owner's is shown whole. */
static struct levels backdrop_at(const struct still_settings *settings, double distance)
{
    const struct palette *palette = &settings->palette;
    double reach = 1 - distance / 0.72;
    struct levels glow =
        palette_levels(palette, palette_is_built_in(palette) ? 0.04 + 0.72 * pow(1 - distance, 3)
                                                             : 1.4 * reach * eased(2 * reach));
    if (!settings->background)
        return glow;
    return blend_oklab(levels_of_pixel(settings->background), glow, eased(2.5 * reach));
}

static void paint_backdrop(const struct picture *picture, const struct still_settings *settings)
{
    enum { SHADES = 4096 };
    uint32_t colours[SHADES];
    for (int i = 0; i < SHADES; i++)
        colours[i] = levels_fine_colour(backdrop_at(settings, (double)i / SHADES));

    uint32_t *pixel = picture->pixels;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            double across = (x + 0.5) / picture->width - 0.5,
                   up = 1.1 - (double)y / picture->height;
            int shade = (int)(sqrt(across * across * 0.6 + up * up) / 1.2 * SHADES);
            *pixel++ = fine_colour_pixel(colours[shade], x, y);
        }
    }
}

static size_t still_memory_bytes(UNUSED const void *settings, struct size size)
{
    return 2 * picture_bytes(size.width, size.height);
}

static int charge_for_picture(struct still_state *state, size_t bytes, const struct scene_env *env,
                              struct error *err)
{
    size_t counted_bytes = MIN(bytes, picture_bytes(env->size.width, env->size.height));
    state->kept_memory.account = env->account;
    return reservation_resize(&state->kept_memory, bytes - counted_bytes, "keeping its picture",
                              err);
}

static int keep_picture(struct still_state *state, const struct picture *picture,
                        const struct scene_env *env, struct error *err)
{
    double room = MAX((double)env->size.width * env->size.height, KEPT_PIXELS_MAX);
    double scale = MIN(sqrt(room / picture->width / picture->height), 1);
    int width = (int)ceil(picture->width * scale), height = (int)ceil(picture->height * scale);
    int r = charge_for_picture(state, picture_bytes(width, height), env, err);
    if (r < 0)
        return r;
    state->kept = picture_allocate(width, height);
    if (!state->kept.pixels)
        return FAIL_MEMORY(err);
    picture_fit(&state->kept, picture->pixels, picture->width, picture->height);
    state->pictures_shown++;
    return 0;
}

static int still_create(void *context, const void *values, const struct scene_env *env,
                        struct error *err)
{
    struct still_state *state = context;
    const struct still_state *previous = env->previous;
    struct picture source = env->shown ? env->shown->picture
                            : previous ? previous->kept
                                       : (struct picture){ 0 };
    state->pictures_shown = previous ? previous->pictures_shown : 0;
    int r = env->shown
                ? keep_picture(state, &source, env, err)
                : charge_for_picture(state, picture_bytes(source.width, source.height), env, err);
    if (r < 0)
        return r;

    state->texture = texture_create(env->queue, env->size.width, env->size.height);
    struct picture fitted = picture_allocate(env->size.width, env->size.height);
    r = state->texture && fitted.pixels ? 0 : FAIL_MEMORY(err);
    if (r == 0) {
        if (source.pixels)
            picture_fit(&fitted, source.pixels, source.width, source.height);
        else
            paint_backdrop(&fitted, values);
        texture_write(env->queue, state->texture, &fitted);
    }
    free(fitted.pixels);
    return r;
}

static void still_destroy(void *context)
{
    struct still_state *state = context;
    free(state->kept.pixels);
    reservation_shrink(&state->kept_memory, 0);
    texture_destroy(state->texture);
}

static void still_adopt(void *context, void *previous_context)
{
    struct still_state *state = context, *previous = previous_context;
    if (!state->kept.pixels)
        SWAP(state->kept, previous->kept);
}

static double still_frame(void *context, const struct frame *frame)
{
    const struct still_state *state = context;
    layers_draw(&(struct layer){ state->texture, 1, 1 }, 1, frame);
    return (double)state->pictures_shown;
}

static bool still_is_at_rest(UNUSED const void *context)
{
    return true;
}

const struct scene still_scene = {
    .name = "still",
    .settings_bytes = sizeof(struct still_settings),
    .state_bytes = sizeof(struct still_state),
    .params = params,
    .memory_bytes = still_memory_bytes,
    .create = still_create,
    .destroy = still_destroy,
    .adopt = still_adopt,
    .draw = still_frame,
    .is_at_rest = still_is_at_rest,
};
