/* shimmer-term: a stream in the terminal. */
#include <signal.h>
#include <sys/ttydefaults.h>
#include <unistd.h>

#include "clients/shared/feed.h"
#include "clients/shared/terminal.h"
#include "clients/term/screen.h"
#include "common/clock.h"

static const char help[] = "Usage: shimmer-term [STREAM] [OPTION]...\n"
                           "Shows a stream (default: the first) in the terminal.\n"
                           "Keys: Tab shows the next stream; q, Escape or Ctrl-C quits.\n"
                           "\n";

#define CURSOR_HOME "\033[H"

enum { FPS_MAX = 30, KEY_DELAY_MS = 50 };

struct viewer {
    struct feed feed;
    struct screen screen;
    struct terminal terminal;
    struct shimmer_frame frame;
    struct cells drawn; /* 0 x 0 if the screen lacks the frame */
};

/* Returns false to quit. */
static bool obey_key(struct viewer *viewer)
{
    switch (screen_key(&viewer->screen)) {
    case 'q':
    case 'Q':
    case '\033':
    case CTRL('c'):
        return false;
    case CTRL('z'):
        screen_return(&viewer->screen);
        kill(0, SIGTSTP);
        viewer->drawn.rows = 0;
        return true;
    case '\t':
        if (feed_switch(&viewer->feed))
            viewer->frame.pixels = NULL;
        return true;
    default:
        return true;
    }
}

static int draw(struct viewer *viewer, struct cells cells, struct error *err)
{
    const struct shimmer_frame *frame = &viewer->frame;
    int64_t next_ns = monotonic_ns() + NS_PER_S / FPS_MAX;
    screen_borrow(&viewer->screen);
    fputs(CURSOR_HOME, stdout);
    int r = terminal_draw(&viewer->terminal, (const void *)frame->pixels, (int)frame->width,
                          (int)frame->height, cells, err);
    if (fflush(stdout) != 0 && !feed_interrupted())
        return FAIL_ERRNO(err, "cannot write to the terminal");
    viewer->drawn = cells;
    sleep_until(next_ns);
    return r;
}

static int show(struct viewer *viewer, struct error *err)
{
    int r = 0;
    while (r >= 0 && !feed_interrupted() && obey_key(viewer)) {
        r = feed_next(&viewer->feed, &viewer->frame, KEY_DELAY_MS, err);
        struct cells cells = terminal_size();
        bool resized = cells.columns != viewer->drawn.columns || cells.rows != viewer->drawn.rows;
        if (r > 0 || (r == 0 && resized && viewer->frame.pixels))
            r = draw(viewer, cells, err);
    }
    return r;
}

int main(int argc, char **argv)
{
    struct command_line line = cli_parse(argc, argv, (const struct flag[]){ { 0 } }, help);
    static char buffer[MIB]; /* a frame in one write flickers least */
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);

    struct error err;
    struct viewer viewer = { 0 };
    int r = feed_init(&viewer.feed, &line, &err);
    if (r == 0 && !isatty(STDOUT_FILENO))
        r = FAIL(&err, -ENOTTY, "standard output is not a terminal; for a pipe, use shimmer-cat");
    if (r == 0)
        r = show(&viewer, &err);
    screen_return(&viewer.screen);
    terminal_finish(&viewer.terminal);
    feed_finish(&viewer.feed);
    return cli_exit_status(r, &err);
}
