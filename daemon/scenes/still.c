/* The owner's picture or the last that a job has shown, whichever came later, or else a backdrop.
 * Its step counts the jobs' pictures. */
#include <math.h>
#include <stdlib.h>

#include "daemon/render/palette.h"
#include "daemon/render/photo.h"
#include "daemon/scenes/scene.h"
#include "gpu/kernels/fine_colour.h"

struct still_settings {
    struct palette palette;
    uint32_t background;
    struct photo picture;
    int fit; /* enum photo_fit */
};

/* A job's picture is kept, so that it can be fitted afresh to each new frame size. It is first
 * scaled down if it has more pixels than both this and the frame. */
#define KEPT_PIXELS_MAX (3840.0 * 2160.0)

struct still_state {
    const struct still_settings *settings;
    bool inherits_kept, inherits_texture; /* from the previous state, in adopt() */
    struct size size;
    struct picture kept; /* has no pixels until a result is shown, or adopt() brings them */
    struct reservation kept_memory; /* for the part of `kept` beyond the size of a frame */
    struct texture *texture;
    uint64_t pictures_shown;
};

static const struct param params[] = {
    { PARAM(struct still_settings, picture, photo), .help = "a PNG or JPEG file to show" },
    { PARAM(struct still_settings, fit, choice), "contain",
      "whether all of the picture shows, or it is cropped to fill the frame",
      CHOICES("contain", "cover") },
    { PARAM(struct still_settings, palette, palette), "dusk",
      "the colours of the backdrop, until a picture is shown" },
    { PARAM(struct still_settings, background, colour), NULL,
      "the colour around the picture, or of the backdrop away from its glow",
      .default_help = "the palette's first" },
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

static int still_validate(void *values, const json_t *given, UNUSED struct size size,
                          struct error *err)
{
    struct still_settings *settings = values;
    json_t *file = json_object_get(given, "picture");
    bool is_empty = json_is_string(file) && json_string_length(file) == 0;
    int r =
        params_has(given, "picture") && !is_empty ? photo_init(&settings->picture, file, err) : 0;
    if (r < 0)
        error_blame(err, "picture");
    return r;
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

static int paint_photo(const struct picture *picture, const struct still_settings *settings,
                       struct account account, struct error *err)
{
    struct meter meter;
    meter_start(&meter, account);
    int r = photo_draw(&settings->picture, (enum photo_fit)settings->fit, settings->background,
                       picture, err);
    r = meter_stop(&meter, r, err);
    reservation_shrink(&meter.memory, 0);
    return r;
}

/* `result` has no pixels unless a job's picture is to be shown. */
static int create_texture(struct still_state *state, struct picture result,
                          const struct scene_env *env, struct error *err)
{
    state->texture = texture_create(env->queue, env->size.width, env->size.height);
    struct picture fitted = picture_allocate(env->size.width, env->size.height);
    int r = 0;
    if (!state->texture || !fitted.pixels)
        r = FAIL_MEMORY(err);
    else if (result.pixels)
        picture_fit(&fitted, result.pixels, result.width, result.height);
    else if (state->settings->picture.file)
        r = paint_photo(&fitted, state->settings, env->account, err);
    else
        paint_backdrop(&fitted, state->settings);
    if (r == 0)
        texture_write(env->queue, state->texture, &fitted);
    free(fitted.pixels);
    return r;
}

static bool shows_photo_alike(const struct still_state *state, const struct still_state *previous)
{
    const struct still_settings *now = state->settings, *then = previous->settings;
    return now->picture.file && now->fit == then->fit && now->background == then->background &&
           size_equal(state->size, previous->size);
}

static int still_create(void *context, const void *values, const struct scene_env *env,
                        struct error *err)
{
    struct still_state *state = context;
    const struct still_state *previous = env->previous;
    state->settings = values;
    state->size = env->size;
    state->pictures_shown = previous ? previous->pictures_shown : 0;
    if (env->shown) {
        int r = keep_picture(state, &env->shown->picture, env, err);
        return r < 0 ? r : create_texture(state, env->shown->picture, env, err);
    }

    struct picture result = { 0 };
    if (previous && photo_equal(&state->settings->picture, &previous->settings->picture)) {
        result = previous->kept;
        state->inherits_kept = true;
        state->inherits_texture = !result.pixels && shows_photo_alike(state, previous);
    }
    int r = charge_for_picture(state, picture_bytes(result.width, result.height), env, err);
    return r < 0 || state->inherits_texture ? r : create_texture(state, result, env, err);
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
    if (state->inherits_kept)
        SWAP(state->kept, previous->kept);
    if (state->inherits_texture)
        SWAP(state->texture, previous->texture);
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
    .validate = still_validate,
    .memory_bytes = still_memory_bytes,
    .create = still_create,
    .destroy = still_destroy,
    .adopt = still_adopt,
    .draw = still_frame,
    .is_at_rest = still_is_at_rest,
};
