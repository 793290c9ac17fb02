#include "clients/ctl/output.h"

#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/ctl/formats.h"
#include "common/cli.h"
#include "common/text.h"

/* For a file that the daemon has written. */
static bool write_data(FILE *file, const struct grid *grid, UNUSED json_t *reply)
{
    return fwrite(grid->data, (size_t)grid->width, 1, file) == 1;
}

static bool write_rle_or_text(FILE *file, const struct grid *grid, json_t *reply)
{
    return (grid->type == text_grid ? write_data : write_rle)(file, grid, reply);
}

static const struct {
    enum format format;
    const char *ending;
    bool (*write)(FILE *file, const struct grid *grid, json_t *reply);
} formats[] = {
    { FORMAT_PNG, ".png", write_png },
#ifdef HAVE_TURBOJPEG
    { FORMAT_JPEG, ".jpg", write_jpeg },
#endif
    { FORMAT_NPY, ".npy", write_npy },
    { FORMAT_KFR, ".kfr", write_kfr },
    { FORMAT_RLE, ".rle", write_rle_or_text },
    { FORMAT_MACROCELL, ".mc", write_data },
    { FORMAT_Y4M, ".y4m", NULL },
    { FORMAT_MP4, ".mp4", NULL },
    { FORMAT_MOV, ".mov", NULL },
    { FORMAT_MKV, ".mkv", NULL },
    { FORMAT_WEBM, ".webm", NULL },
    { FORMAT_CONF, ".conf", write_text },
};

/* The temporary file, which is global so that a signal handler can remove it. */
static char temporary_path[PATH_MAX + 32];

const char *output_endings(unsigned allowed, const char *separator, char endings[ENDINGS_SIZE])
{
    *endings = '\0';
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (allowed & formats[i].format)
            text_append(endings, ENDINGS_SIZE, "%s%s", *endings ? separator : "",
                        formats[i].ending);
    return endings;
}

static enum format format_of(const char *name, unsigned allowed)
{
    const char *ending = strrchr(name, '.');
    if (ending && strcasecmp(ending, ".jpeg") == 0)
        ending = ".jpg";
    for (size_t i = 0; ending && i < COUNT_OF(formats); i++)
        if (allowed & formats[i].format && strcasecmp(ending, formats[i].ending) == 0)
            return formats[i].format;
    if (allowed & FORMAT_JPEG && ending && strcasecmp(ending, ".jpg") == 0)
        cli_refuse(
            "-o: this build has no libturbojpeg, so it writes no JPEG; end the name in .png");
    char endings[ENDINGS_SIZE];
    cli_refuse("-o: cannot tell the format of \"%s\"; end the name in %s", name,
               output_endings(allowed, " or ", endings));
}

static bool is_pipe_or_device(const char *name)
{
    struct stat status;
    return stat(name, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode));
}

int output_prepare(struct output *output, const char *name, unsigned allowed, struct error *err)
{
    *output = (struct output){ .format = FORMAT_Y4M, .name = name, .is_direct = true };
    if (allowed & FORMAT_Y4M && (output_is_stdout(output) || is_pipe_or_device(name)))
        return 0;
    *output = (struct output){ .format = format_of(name, allowed), .name = name };
    if (!realpath(name, output->path)) {
        if (errno != ENOENT)
            return FAIL_ERRNO(err, "cannot write %s", name);
        snprintf(output->path, sizeof output->path, "%s", name);
    }

    mode_t mask = umask(0);
    umask(mask);
    struct stat status = { .st_mode = S_IFREG | (0666 & ~mask) };
    if (stat(output->path, &status) == 0 && access(output->path, W_OK) < 0)
        return FAIL_ERRNO(err, "cannot replace %s", name);
    if (!S_ISREG(status.st_mode))
        return FAIL(err, -EINVAL, "%s is not a regular file; give -o another name", name);
    output->mode = status.st_mode & 0777;

    char copy[PATH_MAX];
    const char *folder = dirname(memcpy(copy, output->path, sizeof copy));
    if (access(folder, W_OK | X_OK) < 0)
        return FAIL(err, -EACCES, "cannot write in %s: %m; give -o a folder that you may write to",
                    folder);
    snprintf(temporary_path, sizeof temporary_path, "%s/.shimmerctl-XXXXXX", folder);
    return 0;
}

static void on_signal(int number)
{
    unlink(temporary_path);
    raise(number);
}

static void remove_temporary_on_signals(void)
{
    static const int endings[] = { SIGINT, SIGTERM, SIGHUP };
    struct sigaction action = { .sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND }, usual;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (sigaction(endings[i], NULL, &usual) == 0 && usual.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    signal(SIGXFSZ, SIG_IGN);
}

int output_open(const struct output *output, struct error *err)
{
    int fd;
    if (output->is_direct) {
        fd = output_is_stdout(output) ? dup(STDOUT_FILENO)
                                      : open(output->name, O_WRONLY | O_CLOEXEC);
    } else {
        remove_temporary_on_signals();
        fd = mkostemp(temporary_path, O_CLOEXEC);
    }
    return fd < 0 ? FAIL_ERRNO(err, "cannot write %s", output->name) : fd;
}

int output_close(const struct output *output, int fd, int result, struct error *err)
{
    if (!output->is_direct) {
        fchmod(fd, output->mode); /* some file systems have no modes */
        if (result == 0 && (fsync(fd) < 0 || rename(temporary_path, output->path) < 0))
            result = FAIL_ERRNO(err, "cannot write %s", output->name);
        if (result < 0)
            unlink(temporary_path);
    }
    close(fd);
    return result;
}

int output_write(const struct output *output, const struct grid *grid, json_t *reply,
                 struct error *err)
{
    if (output->format == FORMAT_KFR && check_kfr(json_object_get(reply, "request"), err) < 0)
        return -EINVAL;
    int fd = output_open(output, err);
    if (fd < 0)
        return fd;

    size_t i = 0;
    while (formats[i].format != output->format)
        i++;
    FILE *file = fdopen(dup(fd), "w");
    int r = 0;
    if (!file || !formats[i].write(file, grid, reply) || ferror(file) || fflush(file) != 0)
        r = FAIL_ERRNO(err, "cannot write %s", output->name);
    if (file)
        fclose(file);
    return output_close(output, fd, r, err);
}
