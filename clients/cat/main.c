/* shimmer-cat: a stream as video on standard output. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/cat/y4m.h"
#include "clients/shared/feed.h"
#include "common/clock.h"

static const char help[] =
    "Usage: shimmer-cat [STREAM] [OPTION]...\n"
    "Writes a stream (default: the first) to standard output, as in: shimmer-cat life | mpv -\n"
    "\n"
    "  --format NAME      y4m (the default), or raw: bytes B, G, R, 255 and no headers\n"
    "  --frames N         stop after so many frames\n";

/* A frame this late is not coming: the stream is still, paused or away, and video must go on. */
#define SILENCE_NS (250 * NS_PER_MS)

enum { START_DELAY_MS = 100 };

/* The first frame fixes the size and the rate. */
struct video {
    bool raw;
    struct picture fitted; /* for frames of any other size */
    int64_t period_ns;
    uint8_t *encoded;

    const void *frame;
    size_t frame_bytes;
};

static int write_all(const void *data, size_t size, struct error *err)
{
    for (const char *rest = data; size > 0 && !feed_interrupted();) {
        ssize_t written = write(STDOUT_FILENO, rest, size);
        if (written < 0 && errno != EINTR)
            return FAIL_ERRNO(err, "cannot write the video");
        rest += MAX(written, 0);
        size -= (size_t)MAX(written, 0);
    }
    return 0;
}

static int video_start(struct video *video, const struct shimmer_frame *frame, double fps,
                       struct error *err)
{
    int width = (int)frame->width, height = (int)frame->height;
    video->period_ns = (int64_t)(NS_PER_S / fps);
    video->frame_bytes = video->raw ? picture_bytes(width, height) : y4m_frame_bytes(width, height);
    video->fitted = picture_allocate(width, height);
    video->encoded = malloc(y4m_frame_bytes(width, height));
    if (!video->fitted.pixels || !video->encoded)
        return FAIL_MEMORY(err);

    char header[Y4M_HEADER_SIZE];
    y4m_header(header, width, height, fps);
    return video->raw ? 0 : write_all(header, strlen(header), err);
}

static void video_take(struct video *video, const struct shimmer_frame *frame)
{
    const struct picture *fitted = &video->fitted;
    video->frame = frame->pixels;
    if ((int)frame->width != fitted->width || (int)frame->height != fitted->height) {
        picture_fit(fitted, video->frame, (int)frame->width, (int)frame->height);
        video->frame = fitted->pixels;
    }
    if (!video->raw) {
        y4m_encode(video->frame, fitted->width, fitted->height, video->encoded);
        video->frame = video->encoded;
    }
}

static int begin(struct feed *feed, struct video *video, struct error *err)
{
    struct shimmer_frame frame;
    int r = 0;
    while (r == 0 && !feed_interrupted())
        r = feed_next(feed, &frame, START_DELAY_MS, err);
    if (r <= 0)
        return r;

    struct shimmer_stream stream = { 0 };
    shimmer_describe(feed->reader, &stream);
    r = video_start(video, &frame, CLAMP(stream.fps, 0.01, 1000), err);
    if (r == 0)
        video_take(video, &frame);
    return r;
}

/* Writes each frame as it comes, and repeats the last at the stream's rate while none does. */
static int pour(struct feed *feed, struct video *video, int64_t frames, struct error *err)
{
    int64_t due_ns = monotonic_ns() + video->period_ns, patience_ns = due_ns + SILENCE_NS;
    while (!feed_interrupted()) {
        int r = write_all(video->frame, video->frame_bytes, err);
        if (r < 0 || --frames == 0)
            return r;

        struct shimmer_frame frame;
        int64_t wait_ns = MAX(MAX(due_ns, patience_ns) - monotonic_ns(), 0);
        r = feed_next(feed, &frame, (int)DIVIDE_UP(wait_ns, NS_PER_MS), err);
        if (r < 0)
            return r;
        due_ns = MAX(due_ns, monotonic_ns() - 2 * SILENCE_NS) + video->period_ns;
        if (r > 0) {
            due_ns = monotonic_ns() + video->period_ns;
            patience_ns = due_ns + SILENCE_NS;
            video_take(video, &frame);
        }
    }
    return 0;
}

int main(int argc, char **argv)
{
    const char *format = "y4m", *frames_text = NULL;
    const struct flag flags[] = {
        { "--format", &format, FLAG_VALUE },
        { "--frames", &frames_text, FLAG_VALUE },
        { 0 },
    };
    struct command_line line = cli_parse(argc, argv, flags, help);
    int64_t frames = cli_whole("--frames", frames_text, 1, INT64_C(1000000000000), INT64_MAX);
    struct video video = { .raw = strcmp(format, "raw") == 0 };
    if (!video.raw && strcmp(format, "y4m") != 0)
        cli_refuse("--format: \"%.40s\" is unknown; choose y4m or raw", format);
    if (isatty(STDOUT_FILENO))
        cli_refuse("video would garble the terminal; pipe it to \"mpv -\", or use shimmer-term");
    signal(SIGPIPE, SIG_IGN);

    struct error err;
    struct feed feed = { 0 };
    int r = feed_init(&feed, &line, &err);
    if (r == 0)
        r = begin(&feed, &video, &err);
    if (r == 0)
        r = pour(&feed, &video, frames, &err);
    feed_finish(&feed);
    free(video.fitted.pixels);
    free(video.encoded);
    return cli_exit_status(r == -EPIPE ? 0 : r, &err); /* the player was closed */
}
