#include "clients/ctl/record_sink.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clients/shared/y4m.h"

/* ffmpeg is given the open file and not its name, so no name can be taken for an option or a URL.
 */
enum { ENCODER_FILE_FD = 3, ARGUMENTS_MAX = 48 };
#define ENCODER_FILE "/dev/fd/3"

#define H264 "-c:v", "libx264", "-crf", "17"

static const char *const *encoding_of(enum format format)
{
    static const char *const mp4[] = { H264, "-movflags", "+faststart", "-f", "mp4", NULL };
    static const char *const mov[] = { H264, "-movflags", "+faststart", "-f", "mov", NULL };
    static const char *const mkv[] = { H264, "-f", "matroska", NULL };
    static const char *const webm[] = { "-c:v",    "libvpx-vp9", "-crf", "24",   "-b:v", "0",
                                        "-row-mt", "1",          "-f",   "webm", NULL };
    return format == FORMAT_MP4   ? mp4
           : format == FORMAT_MOV ? mov
           : format == FORMAT_MKV ? mkv
                                  : webm;
}

static int spawn_encoder(struct film_sink *sink, int input, bool is_bt709)
{
    /* Newer versions of ffmpeg take the tags from the frames, so those are tagged by a filter. */
    char tags[128];
    snprintf(tags, sizeof tags,
             "setparams=range=tv:color_primaries=bt709:color_trc=iec61966-2-1:colorspace=%s",
             is_bt709 ? "bt709" : "smpte170m");
    const char *arguments[ARGUMENTS_MAX] = { "ffmpeg", "-v",           "error", "-xerror",
                                             "-f",     "yuv4mpegpipe", "-i",    "pipe:0",
                                             "-vf",    tags,           "-y" };
    size_t count = 0;
    while (arguments[count])
        count++;
    for (const char *const *option = encoding_of(sink->output->format); *option; option++)
        arguments[count++] = *option;
    arguments[count] = ENCODER_FILE;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, sink->file, ENCODER_FILE_FD);
    int r =
        posix_spawnp(&sink->encoder, "ffmpeg", &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return -r;
}

static int start_encoder(struct film_sink *sink, struct film_format format, struct error *err)
{
    if (sink->output->format != FORMAT_WEBM && (format.size.width % 2 || format.size.height % 2))
        return FAIL(err, -EINVAL,
                    "H.264 needs an even width and height, and the film is %dx%d; give --size",
                    format.size.width, format.size.height);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return FAIL_ERRNO(err, "cannot make a pipe to ffmpeg");
    sink->fd = ends[1];
    int r = spawn_encoder(sink, ends[0], format.is_bt709);
    close(ends[0]);
    if (r < 0)
        sink->encoder = 0;
    if (r == -ENOENT)
        return FAIL(err, r, "%s needs ffmpeg, which is not installed; install it, or write a .y4m",
                    sink->output->name);
    return r < 0 ? FAIL_CODE(err, r, "cannot run ffmpeg") : 0;
}

static int fail_as_encoder(const struct film_sink *sink, struct error *err)
{
    return FAIL(err, -EIO, "ffmpeg could not encode %s; mend what it reports, or write a .y4m",
                sink->output->name);
}

static int write_all(struct film_sink *sink, const char *data, size_t bytes, struct error *err)
{
    while (bytes > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(write(sink->fd, data, bytes));
        if (written < 0)
            return sink->encoder ? fail_as_encoder(sink, err)
                                 : FAIL_ERRNO(err, "cannot write %s", sink->output->name);
        data += written;
        bytes -= (size_t)written;
    }
    return 0;
}

int film_sink_open(struct film_sink *sink, const struct output *output, struct film_format format,
                   struct error *err)
{
    sink->output = output;
    int r = output_open(output, err);
    if (r < 0)
        return r;
    sink->file = r;
    if (output->format == FORMAT_Y4M)
        sink->fd = sink->file;
    else if ((r = start_encoder(sink, format, err)) < 0)
        return r;
    if (sink->encoder)
        signal(SIGPIPE, SIG_IGN);
    fcntl(sink->fd, F_SETPIPE_SZ, (int)MIB); /* if it is a pipe, this saves wake-ups */

    char header[Y4M_HEADER_SIZE];
    y4m_header(header, format.size.width, format.size.height, format.fps);
    return write_all(sink, header, strlen(header), err);
}

int film_sink_write(struct film_sink *sink, const void *frame, size_t bytes, struct error *err)
{
    int r = write_all(sink, Y4M_FRAME_MARK, strlen(Y4M_FRAME_MARK), err);
    return r < 0 ? r : write_all(sink, frame, bytes, err);
}

int film_sink_close(struct film_sink *sink, int result, struct error *err)
{
    if (sink->encoder && result < 0)
        kill(sink->encoder, SIGKILL);
    if (sink->fd != sink->file && sink->fd >= 0)
        close(sink->fd);
    int status = 0;
    if (sink->encoder && TEMP_FAILURE_RETRY(waitpid(sink->encoder, &status, 0)) < 0)
        status = -1;
    if (result == 0 && status != 0)
        result = fail_as_encoder(sink, err);
    return sink->file >= 0 ? output_close(sink->output, sink->file, result, err) : result;
}
