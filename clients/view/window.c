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
    /* SDL would report each finger as the mouse too, and drop the click that gives the focus. */
    SDL_SetHint(SDL_HINT_TOUCH_MOUSE_EVENTS, "0");
    SDL_SetHint(SDL_HINT_MOUSE_TOUCH_EVENTS, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) < 0)
        return FAIL(err, -ENODEV, "cannot reach the display: %s" NO_DISPLAY, SDL_GetError());
    return 0;
}

/* With no window manager, nothing would enlarge a full-screen window, so it starts that large. */
static struct rectangle first_size(const struct window_config *config, struct size frame)
{
    struct rectangle source = transform_place(&config->transform, frame, frame).source;
    int across = MAX(source.width / config->transform.wall.columns, 1),
        down = MAX(source.height / config->transform.wall.rows, 1);
    int width = config->transform.rotate % 2 ? down : across,
        height = config->transform.rotate % 2 ? across : down;
    SDL_Rect desktop = { .w = width, .h = height };
    SDL_GetDisplayBounds(config->screen, &desktop);
    if (config->fullscreen)
        return (struct rectangle){ .width = desktop.w, .height = desktop.h };
    return rectangle_fit(width, height, MIN(width, desktop.w * 4 / 5),
                         MIN(height, desktop.h * 4 / 5));
}

int window_init(struct window *window, const struct window_config *config, struct size frame,
                struct error *err)
{
    *window = (struct window){ .transform = config->transform };
    if (start_video(err) < 0)
        return -ENODEV;
    if (config->screen >= SDL_GetNumVideoDisplays())
        return FAIL(err, -ENODEV, "there is no screen %d; this display has %d", config->screen + 1,
                    SDL_GetNumVideoDisplays());
    struct rectangle size = first_size(config, frame);
    int middle = (int)SDL_WINDOWPOS_CENTERED_DISPLAY((unsigned)config->screen);
    window->handle = SDL_CreateWindow("Shimmer", middle, middle, size.width, size.height,
                                      SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                                          (config->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0));
    if (window->handle)
        window->renderer = SDL_CreateRenderer(window->handle, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!window->renderer)
        return FAIL(err, -EIO, "cannot open a window: %s", SDL_GetError());
    SDL_ShowCursor(SDL_DISABLE);
    return 0;
}

void window_finish(struct window *window)
{
    if (window->renderer)
        SDL_DestroyRenderer(window->renderer); /* this also destroys the texture */
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
}

void window_unload(struct window *window)
{
    if (window->texture)
        SDL_DestroyTexture(window->texture);
    window->texture = NULL;
    window->texture_width = 0;
}

int window_load(struct window *window, const struct shimmer_frame *frame, struct error *err)
{
    int width = (int)frame->width, height = (int)frame->height;
    if (width != window->texture_width || height != window->texture_height) {
        window_unload(window);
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

/* SDL takes the destination as it is before rotation, and rotates it about its top-left corner. */
static void draw(const struct window *window, struct placement placement)
{
    struct rectangle source = placement.source, area = placement.area;
    int turn = window->transform.rotate;
    SDL_Rect from = { source.x, source.y, source.width, source.height };
    SDL_Rect to = { area.x + (turn == 1 || turn == 2 ? area.width : 0),
                    area.y + (turn >= 2 ? area.height : 0), turn % 2 ? area.height : area.width,
                    turn % 2 ? area.width : area.height };
    SDL_RenderCopyEx(window->renderer, window->texture, &from, &to, 90 * turn, &(SDL_Point){ 0, 0 },
                     SDL_FLIP_NONE);
}

/* Gets the sizes of the frame and the window, in pixels. Returns false if there is no picture. */
static bool get_sizes(const struct window *window, struct size *frame, struct size *screen)
{
    *frame = (struct size){ window->texture_width, window->texture_height };
    return window->texture &&
           SDL_GetRendererOutputSize(window->renderer, &screen->width, &screen->height) == 0;
}

void window_present(struct window *window)
{
    SDL_RenderClear(window->renderer);
    struct size frame, screen;
    if (get_sizes(window, &frame, &screen))
        draw(window, transform_place(&window->transform, frame, screen));
    SDL_RenderPresent(window->renderer);
}

struct frame_place window_locate(const struct window *window, struct fraction point)
{
    struct size frame, screen;
    if (!get_sizes(window, &frame, &screen))
        return (struct frame_place){ point.x, point.y, .on_picture = false };
    return transform_locate(&window->transform, frame, screen, point);
}

void window_toggle_fullscreen(struct window *window)
{
    bool was_full = SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(window->handle, was_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void window_keep_awake(bool awake)
{
    (awake ? SDL_DisableScreenSaver : SDL_EnableScreenSaver)();
}
