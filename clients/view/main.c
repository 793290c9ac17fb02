/* shimmer-view: a stream in a window, or filling the screen. */
#include "clients/shared/feed.h"
#include "clients/view/window.h"
#include "common/params/flags.h"

static const char help[] =
    "Usage: shimmer-view [STREAM] [OPTION]...\n"
    "Shows a stream (default: the first) on X11 or Wayland.\n"
    "Keys: Tab shows the next stream; f or F11 fills the screen; q or Escape quits.\n"
    "\n"
    "  --fullscreen       fill the screen from the start\n"
    "  --screen N         which screen, from 1\n" LOOK_HELP;

enum { EVENT_DELAY_MS = 50 };

struct viewer {
    struct feed feed;
    struct window window;
    uint64_t ring_id; /* that the title names */
    bool quitting;
    bool stale; /* the window needs drawing */
    bool torn;  /* and must not be drawn until the next frame */
};

static void obey_key(struct viewer *viewer, SDL_Keycode key)
{
    if (key == SDLK_q || key == SDLK_ESCAPE)
        viewer->quitting = true;
    else if (key == SDLK_f || key == SDLK_F11)
        window_toggle_fullscreen(&viewer->window);
    else if (key == SDLK_TAB)
        feed_switch(&viewer->feed);
}

static void obey_events(struct viewer *viewer)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        viewer->quitting |= event.type == SDL_QUIT;
        viewer->stale |= event.type == SDL_WINDOWEVENT;
        if (event.type == SDL_RENDER_DEVICE_RESET) {
            window_unload(&viewer->window);
            feed_rewind(&viewer->feed);
        }
        /* Alt-Tab is the desktop's. */
        if (event.type == SDL_KEYDOWN && !event.key.repeat &&
            !(event.key.keysym.mod & (KMOD_ALT | KMOD_GUI)))
            obey_key(viewer, event.key.keysym.sym);
    }
}

static void retitle(struct viewer *viewer)
{
    struct shimmer_stream stream;
    if (shimmer_describe(viewer->feed.reader, &stream) < 0)
        return;
    char title[64];
    snprintf(title, sizeof title, "Shimmer: %s", stream.name);
    SDL_SetWindowTitle(viewer->window.handle, title);
}

static int take_frame(struct viewer *viewer, struct error *err)
{
    struct shimmer_frame frame;
    int r = feed_next(&viewer->feed, &frame, EVENT_DELAY_MS, err);
    if (r <= 0)
        return r;
    r = window_load(&viewer->window, &frame, err);
    viewer->stale = true;
    viewer->torn = !feed_intact(&viewer->feed);
    window_keep_awake(!feed_is_closed(&viewer->feed));
    if (frame.ring_id != viewer->ring_id)
        retitle(viewer);
    viewer->ring_id = frame.ring_id;
    return r;
}

static int show(struct viewer *viewer, const struct window_plan *plan, struct error *err)
{
    struct shimmer_stream stream = { .width = 1280, .height = 720 };
    shimmer_describe(viewer->feed.reader, &stream);
    int r = window_init(&viewer->window, plan,
                        (struct size){ (int)stream.width, (int)stream.height }, err);
    while (r >= 0 && !viewer->quitting && !feed_interrupted()) {
        r = take_frame(viewer, err);
        if (viewer->stale && !viewer->torn) {
            window_present(&viewer->window);
            viewer->stale = false;
        }
        obey_events(viewer);
    }
    window_finish(&viewer->window);
    return r;
}

static struct command_line read_flags(int argc, char **argv, struct window_plan *plan)
{
    const char *fullscreen = NULL, *screen = NULL;
    struct param_flags flags = { .list = { { "--fullscreen", &fullscreen, FLAG_SWITCH },
                                           { "--screen", &screen, FLAG_VALUE } } };
    param_flags_add(&flags, look_params);
    struct command_line line = cli_parse(argc, argv, flags.list, help);
    *plan = (struct window_plan){ .fullscreen = fullscreen != NULL,
                                  .screen = (int)cli_whole("--screen", screen, 1, 64, 1) - 1 };

    struct error err;
    json_t *given = json_object();
    param_flags_collect(&flags, given);
    int r = params_read(look_params, given, &plan->look, &err);
    json_decref(given);
    if (r < 0 || look_check(&plan->look, &err) < 0)
        cli_refuse("--%s", err.text);
    return line;
}

int main(int argc, char **argv)
{
    struct window_plan plan;
    struct command_line line = read_flags(argc, argv, &plan);
    struct error err;
    struct viewer viewer = { .feed.in_place = true, .stale = true };
    int r = feed_init(&viewer.feed, &line, &err);
    if (r == 0)
        r = show(&viewer, &plan, &err);
    feed_finish(&viewer.feed);
    return cli_exit_status(r, &err);
}
