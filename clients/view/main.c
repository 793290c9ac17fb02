/* shimmer-view: a stream in a window, or filling the screen. */
#include "clients/shared/frame_source.h"
#include "clients/shared/quit.h"
#include "clients/view/pointers.h"
#include "common/params/flags.h"

static const char help[] =
    "Usage: shimmer-view [STREAM] [OPTION]...\n"
    "Shows a stream (default: the first) on X11 or Wayland.\n"
    "Keys: Tab shows the next stream; f or F11 fills the screen; q or Escape quits.\n"
    "Fingers, the mouse and its wheel reach a stream that has touch = true.\n"
    "\n"
    "  --fullscreen       fill the screen from the start\n"
    "  --screen N         which screen, from 1\n" TRANSFORM_HELP;

/* The longest that an event waits while no frame comes, and the same while someone is playing. */
enum { EVENT_DELAY_MS = 50, TOUCH_DELAY_MS = 2 };

struct viewer {
    struct frame_source source;
    struct window window;
    struct pointers pointers;
    uint64_t ring_id; /* the ring whose stream the title names */
    bool quitting;
    bool stale; /* the window needs drawing */
    bool torn;  /* the texture holds a torn frame, which must not be shown */
};

/* Lifts any fingers from the stream that was shown before. */
static void send_touches_to_source(struct viewer *viewer)
{
    viewer->pointers.button_held = false;
    touch_sender_open(&viewer->pointers.sender, viewer->source.instance, viewer->source.stream);
}

static void handle_key(struct viewer *viewer, SDL_Keycode key)
{
    if (key == SDLK_q || key == SDLK_ESCAPE)
        viewer->quitting = true;
    else if (key == SDLK_f || key == SDLK_F11)
        window_toggle_fullscreen(&viewer->window);
    else if (key == SDLK_TAB && frame_source_switch(&viewer->source))
        send_touches_to_source(viewer);
}

static void handle_events(struct viewer *viewer)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        viewer->quitting |= event.type == SDL_QUIT;
        viewer->stale |= event.type == SDL_WINDOWEVENT;
        if (event.type == SDL_RENDER_DEVICE_RESET) {
            window_unload(&viewer->window);
            frame_source_rewind(&viewer->source);
        }
        /* Keys with Alt or Super, such as Alt-Tab, belong to the desktop. */
        if (event.type == SDL_KEYDOWN && !event.key.repeat &&
            !(event.key.keysym.mod & (KMOD_ALT | KMOD_GUI)))
            handle_key(viewer, event.key.keysym.sym);
        pointers_handle_event(&viewer->pointers, &viewer->window, &event);
    }
    pointers_update_cursor(&viewer->pointers);
}

static void retitle(struct viewer *viewer)
{
    struct shimmer_stream stream;
    if (shimmer_describe(viewer->source.reader, &stream) < 0)
        return;
    char title[64];
    snprintf(title, sizeof title, "Shimmer: %s", stream.name);
    SDL_SetWindowTitle(viewer->window.handle, title);
}

static int take_frame(struct viewer *viewer, struct error *err)
{
    struct shimmer_frame frame;
    int timeout_ms = pointers_in_use(&viewer->pointers) ? TOUCH_DELAY_MS : EVENT_DELAY_MS;
    int r = frame_source_next(&viewer->source, &frame, timeout_ms, err);
    if (r <= 0)
        return r;
    r = window_load(&viewer->window, &frame, err);
    viewer->stale = true;
    viewer->torn = !frame_source_intact(&viewer->source);
    window_keep_awake(!frame_source_is_closed(&viewer->source));
    if (frame.ring_id != viewer->ring_id)
        retitle(viewer);
    viewer->ring_id = frame.ring_id;
    return r;
}

static int show(struct viewer *viewer, const struct window_config *config, struct error *err)
{
    struct shimmer_stream stream = { .width = 1280, .height = 720 };
    shimmer_describe(viewer->source.reader, &stream);
    int r = window_init(&viewer->window, config,
                        (struct size){ (int)stream.width, (int)stream.height }, err);
    send_touches_to_source(viewer);
    while (r >= 0 && !viewer->quitting && !quit_requested()) {
        r = take_frame(viewer, err);
        handle_events(viewer); /* before presenting, which may wait for the vertical blank */
        if (viewer->stale && !viewer->torn) {
            window_present(&viewer->window);
            viewer->stale = false;
        }
    }
    touch_sender_close(&viewer->pointers.sender);
    window_finish(&viewer->window);
    return r;
}

static struct command_line read_flags(int argc, char **argv, struct window_config *config)
{
    const char *fullscreen = NULL, *screen = NULL;
    struct param_flags flags = { .list = { { "--fullscreen", &fullscreen, FLAG_SWITCH },
                                           { "--screen", &screen, FLAG_VALUE } } };
    param_flags_add(&flags, transform_params);
    struct command_line line = cli_parse(argc, argv, flags.list, help);
    *config = (struct window_config){ .fullscreen = fullscreen != NULL,
                                      .screen = (int)cli_whole("--screen", screen, 1, 64, 1) - 1 };

    struct error err;
    json_t *given = json_object();
    param_flags_collect(&flags, given);
    int r = params_read(transform_params, given, &config->transform, &err);
    json_decref(given);
    if (r < 0 || transform_check(&config->transform, &err) < 0)
        cli_refuse("--%s", err.text);
    return line;
}

int main(int argc, char **argv)
{
    struct window_config config;
    struct command_line line = read_flags(argc, argv, &config);
    struct error err;
    struct viewer viewer = { .source.in_place = true, .stale = true };
    quit_catch_signals();
    int r = frame_source_init(&viewer.source, &line, &err);
    if (r == 0)
        r = show(&viewer, &config, &err);
    frame_source_finish(&viewer.source);
    return cli_exit_status(r, &err);
}
