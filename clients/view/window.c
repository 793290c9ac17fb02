#include "clients/view/window.h"

#include "common/names.h"
#include "common/picture.h"

#define NO_DISPLAY "; run it in an X11 or Wayland session, or use shimmer-term"

static int start_video(struct error *err)
{
    bool chosen = environment_or("SDL_VIDEODRIVER", NULL);
    if (!chosen && !environment_or("DISPLAY", NULL) && !environment_or("WAYLAND_DISPLAY", NULL))
        return FAIL(err, -ENODEV, "neither DISPLAY nor WAYLAND_DISPLAY is set" NO_DISPLAY);
    /* Left to itself, SDL would fall back to a driver that shows nothing. */
    if (!chosen)
        SDL_setenv("SDL_VIDEODRIVER", environment_or("DISPLAY", NULL) ? "x11" : "wayland", true);

    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
    if (SDL_Init(SDL_INIT_VIDEO) < 0)
        return FAIL(err, -ENODEV, "cannot reach the display: %s" NO_DISPLAY, SDL_GetError());
    return 0;
}

/* With no window manager, nothing would enlarge a full-screen window, so it starts that large. */
static struct rectangle first_size(int width, int height, bool fullscreen)
{
    SDL_Rect desktop = { .w = width, .h = height };
    SDL_GetDisplayBounds(0, &desktop);
    if (fullscreen)
        return (struct rectangle){ .width = desktop.w, .height = desktop.h };
    return rectangle_fit(width, height, MIN(width, desktop.w * 4 / 5),
                         MIN(height, desktop.h * 4 / 5));
}

int window_init(struct window *window, int width, int height, bool fullscreen, struct error *err)
{
    *window = (struct window){ 0 };
    if (start_video(err) < 0)
        return -ENODEV;
    struct rectangle size = first_size(width, height, fullscreen);
    window->handle = SDL_CreateWindow("Shimmer", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                      size.width, size.height,
                                      SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                                          (fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0));
    if (window->handle)
        window->renderer = SDL_CreateRenderer(window->handle, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!window->renderer)
        return FAIL(err, -EIO, "cannot open a window: %s", SDL_GetError());
    SDL_ShowCursor(!fullscreen);
    return 0;
}

void window_finish(struct window *window)
{
    if (window->renderer)
        SDL_DestroyRenderer(window->renderer); /* and its texture */
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

int window_load(struct window *window, const struct shimmer_frame *frame, struct error *err)
{
    int width = (int)frame->width, height = (int)frame->height;
    if (width != window->texture_width || height != window->texture_height) {
        if (window->texture)
            SDL_DestroyTexture(window->texture);
        window->texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888,
                                            SDL_TEXTUREACCESS_STREAMING, width, height);
        window->texture_width = width;
        window->texture_height = height;
    }
    if (!window->texture ||
        SDL_UpdateTexture(window->texture, NULL, frame->pixels, (int)frame->stride_bytes) < 0)
        return FAIL(err, -EIO, "cannot show %dx%d pixels: %s; make the stream smaller", width,
                    height, SDL_GetError());
    return 0;
}

void window_present(struct window *window)
{
    SDL_RenderClear(window->renderer);
    int width, height;
    if (window->texture && SDL_GetRendererOutputSize(window->renderer, &width, &height) == 0) {
        struct rectangle fit =
            rectangle_fit(window->texture_width, window->texture_height, width, height);
        SDL_RenderCopy(window->renderer, window->texture, NULL,
                       &(SDL_Rect){ fit.x, fit.y, fit.width, fit.height });
    }
    SDL_RenderPresent(window->renderer);
}

void window_toggle_fullscreen(struct window *window)
{
    bool was_full = SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(window->handle, was_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    SDL_ShowCursor(was_full);
}
