/* shimmer-cat: a stream as video on standard output. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/shared/frame_source.h"
#include "clients/shared/quit.h"
#include "clients/shared/y4m.h"
#include "common/clock.h"

static const char help[] =
    "Usage: shimmer-cat [STREAM] [OPTION]...\n"
    "Writes a stream (default: the first) to standard output, as in: shimmer-cat life | mpv -\n"
    "\n"
    "  --format NAME      y4m (the default), or raw: bytes B, G, R, 255 and no headers\n"
    "  --frames N         stop after so many frames\n"
    "  --fps N            the video's rate (default: the stream's)\n";

/* Once a frame is this late, the stream is taken to be still, paused or absent, and the last frame
 * is repeated. */
#define LATE_FRAME_NS (250 * NS_PER_MS)

enum { START_DELAY_MS = 100 };

/* The video that is being written. The first frame fixes its size and rate. */
struct video {
    bool raw;
    struct picture fitted; /* holds frames of any other size, scaled to fit */
    double fps;
    int64_t start_ns;
    uint8_t *encoded;

    const void *frame;
    size_t frame_bytes;
    int64_t published_ns;
};

static int write_all(const void *data, size_t size, struct error *err)
{
    for (const char *rest = data; size > 0 && !quit_requested();) {
        ssize_t written = write(STDOUT_FILENO, rest, size);
        if (written < 0 && errno != EINTR)
            return FAIL_ERRNO(err, "cannot write the video");
        rest += MAX(written, 0);
        size -= (size_t)MAX(written, 0);
    }
    return 0;
}

static int video_start(struct video *video, const struct shimmer_frame *frame, struct error *err)
{
    int width = (int)frame->width, height = (int)frame->height;
    video->start_ns = MAX(frame->published_ns, monotonic_ns() - (int64_t)(NS_PER_S / video->fps));
    video->frame_bytes = video->raw ? picture_bytes(width, height) : y4m_frame_bytes(width, height);
    video->fitted = picture_allocate(width, height);
    video->encoded = malloc(y4m_frame_bytes(width, height));
    if (!video->fitted.pixels || !video->encoded)
        return FAIL_MEMORY(err);

    char header[Y4M_HEADER_SIZE];
    y4m_header(header, width, height, video->fps);
    return video->raw ? 0 : write_all(header, strlen(header), err);
}

static void video_take(struct video *video, const struct shimmer_frame *frame)
{
    const struct picture *fitted = &video->fitted;
    video->frame = frame->pixels;
    video->published_ns = frame->published_ns;
    if ((int)frame->width != fitted->width || (int)frame->height != fitted->height) {
        picture_fit(fitted, video->frame, (int)frame->width, (int)frame->height);
        video->frame = fitted->pixels;
    }
    if (!video->raw) {
        y4m_encode(video->frame, fitted->width, fitted->height, video->encoded);
        video->frame = video->encoded;
    }
}

static int await_first_frame(struct frame_source *source, struct video *video, struct error *err)
{
    struct shimmer_frame frame;
    int r = 0;
    while (r == 0 && !quit_requested())
        r = frame_source_next(source, &frame, START_DELAY_MS, err);
    if (r <= 0)
        return r;

    struct shimmer_stream stream = { 0 };
    shimmer_describe(source->reader, &stream);
    if (video->fps == 0)
        video->fps = CLAMP(stream.fps, 0.01, 1000);
    r = video_start(video, &frame, err);
    if (r == 0)
        video_take(video, &frame);
    return r;
}

/* Reads frames until one is recent enough to be the video's frame `number`, or the wait runs
 * out. */
static int catch_up(struct frame_source *source, struct video *video, int64_t number,
                    struct error *err)
{
    int64_t due_ns = video->start_ns + (int64_t)(((double)number - 0.5) * NS_PER_S / video->fps);
    int64_t last_ns = due_ns + (int64_t)(0.5 * NS_PER_S / video->fps) + LATE_FRAME_NS;
    do {
        struct shimmer_frame frame;
        int64_t wait_ns = video->published_ns < due_ns ? MAX(last_ns - monotonic_ns(), 0) : 0;
        int r = frame_source_next(source, &frame, (int)DIVIDE_UP(wait_ns, NS_PER_MS), err);
        if (r <= 0)
            return r;
        video_take(video, &frame);
    } while (video->published_ns < due_ns);
    return 0;
}

/* Keeps the video in step with the clock, by repeating a frame for each one that was skipped or
 * never drawn. */
static int write_video(struct frame_source *source, struct video *video, int64_t frames,
                       struct error *err)
{
    int r = 0;
    for (int64_t written = 1; r == 0 && !quit_requested(); written++) {
        r = write_all(video->frame, video->frame_bytes, err);
        if (r < 0 || written == frames)
            break;
        r = catch_up(source, video, written, err);
    }
    return r;
}

int main(int argc, char **argv)
{
    const char *format = "y4m", *frames_text = NULL, *fps_text = NULL;
    const struct flag flags[] = {
        { "--format", &format, FLAG_VALUE },
        { "--frames", &frames_text, FLAG_VALUE },
        { "--fps", &fps_text, FLAG_VALUE },
        { 0 },
    };
    struct command_line line = cli_parse(argc, argv, flags, help);
    int64_t frames = cli_whole("--frames", frames_text, 1, INT64_C(1000000000000), INT64_MAX);
    struct video video = { .raw = strcmp(format, "raw") == 0,
                           .fps = (double)cli_whole("--fps", fps_text, 1, 1000, 0) };
    if (!video.raw && strcmp(format, "y4m") != 0)
        cli_refuse("--format: \"%.40s\" is unknown; choose y4m or raw", format);
    if (isatty(STDOUT_FILENO))
        cli_refuse("video would garble the terminal; pipe it to \"mpv -\", or use shimmer-term");
    signal(SIGPIPE, SIG_IGN);

    struct error err;
    struct frame_source source = { 0 };
    quit_catch_signals();
    int r = frame_source_init(&source, &line, &err);
    if (r == 0)
        r = await_first_frame(&source, &video, &err);
    if (r == 0)
        r = write_video(&source, &video, frames, &err);
    frame_source_finish(&source);
    free(video.fitted.pixels);
    free(video.encoded);
    return cli_exit_status(r == -EPIPE ? 0 : r, &err); /* EPIPE: the player quit */
}
