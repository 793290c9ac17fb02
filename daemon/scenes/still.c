/* The last picture that a job has shown, or until then a calm glow. Its step counts pictures. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/palette.h"
#include "daemon/scenes/scene.h"

struct still_settings {
    const struct palette *palette;
};

struct still_state {
    struct picture picture;
    uint64_t shown;
};

static const struct param params[] = {
    { PARAM(struct still_settings, palette, palette), "dusk", "the colours of the empty stream" },
    { 0 },
};

static void paint_glow(const struct picture *picture, const struct palette *palette)
{
    enum { SHADES = 1024 };
    uint32_t colours[SHADES];
    for (int i = 0; i < SHADES; i++)
        colours[i] = palette_colour(palette, 0.04 + 0.72 * pow(1 - (double)i / SHADES, 3));

    uint32_t *pixel = picture->pixels;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            double across = (x + 0.5) / picture->width - 0.5,
                   up = 1.1 - (double)y / picture->height;
            *pixel++ = colours[(int)(sqrt(across * across * 0.6 + up * up) / 1.2 * SHADES)];
        }
    }
}

static int still_configure(void *context, const void *values, const struct canvas *canvas,
                           struct error *err)
{
    struct still_state *state = context;
    struct picture picture = picture_allocate(canvas->size.width, canvas->size.height);
    if (!picture.pixels)
        return FAIL_MEMORY(err);

    if (state->shown)
        picture_fit(&picture, state->picture.pixels, state->picture.width, state->picture.height);
    else
        paint_glow(&picture, ((const struct still_settings *)values)->palette);
    free(state->picture.pixels);
    state->picture = picture;
    return 0;
}

static void still_finish(void *context)
{
    free(((struct still_state *)context)->picture.pixels);
}

static double still_frame(void *context, UNUSED const struct moment *moment,
                          const struct frame *frame)
{
    const struct still_state *state = context;
    memcpy(frame->picture.pixels, state->picture.pixels,
           picture_bytes(state->picture.width, state->picture.height));
    return (double)state->shown;
}

static void still_show(void *context, const struct picture *picture)
{
    struct still_state *state = context;
    picture_fit(&state->picture, picture->pixels, picture->width, picture->height);
    state->shown++;
}

const struct scene still_scene = {
    .name = "still",
    .settings_bytes = sizeof(struct still_settings),
    .state_bytes = sizeof(struct still_state),
    .params = params,
    .configure = still_configure,
    .finish = still_finish,
    .draw = still_frame,
    .show = still_show,
};
