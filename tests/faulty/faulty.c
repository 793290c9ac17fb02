/* Linked into the daemon, with --wrap, to make it fail on demand. A test gives an order by creating
 * a file of that name in the folder $SHIMMER_TEST_FAULTS:
 *
 *   absent       There is no GPU.
 *   fault        The next frame faults, and the file is removed.
 *   hang         Frames do not finish while the file exists.
 *   slow-parse   The parsing of a Life pattern does not finish while the file exists.
 *   no-memory    There is no memory for a Life board of more than a million cells.
 *   suspended    The machine has been suspended for as many seconds as the file has bytes. A board
 *                that was on the GPU during a suspend reads as all alive.
 *   preserved    The GPU's memory survives a suspend. This order is read only at the start.
 *   decade       The wall clock is ten years ahead. This order is read only at the start.
 *   clock        The wall clock starts at the time in the file, in whole seconds since 1970.
 *
 * The daemon reports in the same folder. It adds a byte to the file "parsed" for each pattern that
 * it parses, and to "held" whenever an order blocks a thread.
 *
 * Unless $SHIMMER_TEST_BACKEND is "cuda", the CPU stands in for the GPU. */
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/bytes.h"
#include "common/clock.h"
#include "common/names.h"
#include "daemon/life/formats/pattern_builder.h"
#include "gpu/life/life.h"
#include "gpu/ops.h"
#include "tests/faulty/faulty.h"

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(backend_open);
WRAP(backend_name);
WRAP(queue_wait);
WRAP(clock_gettime);
WRAP(life_create);
WRAP(life_read_rows);
WRAP(pattern_builder_read);

static bool pretending;
static int64_t clock_lead_ns;
static fault_handler report_fault;
static off_t memory_lasts_until = INT32_MAX; /* in seconds spent suspended */

static const char *path_of(const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", environment_or("SHIMMER_TEST_FAULTS", "."), name);
    return path;
}

/* Returns whether the order is given. With `once`, the order is also withdrawn. */
static bool order(const char *name, bool once)
{
    char path[PATH_MAX];
    path_of(name, path);
    return (once ? unlink(path) : access(path, F_OK)) == 0;
}

/* Appends one byte to a file, whose size is therefore a count. */
static void count(const char *name)
{
    char path[PATH_MAX];
    int fd = open(path_of(name, path), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (fd < 0 || write(fd, "", 1) != 1)
        abort();
    close(fd);
}

static void block_while_ordered(const char *name)
{
    if (order(name, false))
        count("held");
    while (order(name, false))
        usleep(10000);
}

static off_t suspended_seconds(void)
{
    char path[PATH_MAX];
    struct stat status;
    int saved_errno = errno;
    off_t seconds = stat(path_of("suspended", path), &status) == 0 ? status.st_size : 0;
    errno = saved_errno;
    return seconds;
}

__attribute__((constructor)) static void set_clock(void)
{
    char path[PATH_MAX];
    struct bytes seconds = { 0 };
    struct error ignored;
    if (bytes_read_file(&seconds, path_of("clock", path), KIB, &ignored) == 0)
        clock_lead_ns = strtoll(seconds.data, NULL, 10) * NS_PER_S - clock_ns(CLOCK_REALTIME);
    else if (order("decade", false))
        clock_lead_ns = NS_PER_S * 86400 * 3653;
    bytes_finish(&seconds);
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    int r = __real_clock_gettime(clock, time);
    if (clock == CLOCK_REALTIME)
        *time = timespec_from_ns(time->tv_sec * NS_PER_S + time->tv_nsec + clock_lead_ns);
    if (clock == CLOCK_BOOTTIME)
        time->tv_sec += suspended_seconds();
    return r;
}

void __wrap_life_read_rows(struct queue *queue, struct life *life, int plane, int top, int rows,
                           uint8_t *bits)
{
    __real_life_read_rows(queue, life, plane, top, rows, bits);
    if (suspended_seconds() > memory_lasts_until)
        memset(bits, 0xff, (size_t)rows * life_row_bytes(life_size(life).width));
}

struct life *__wrap_life_create(struct queue *queue, int width, int height)
{
    if ((int64_t)width * height > 1000000 && order("no-memory", false))
        return NULL;
    return __real_life_create(queue, width, height);
}

/* pattern_parse() calls this once for each pattern, whatever the format. */
int __wrap_pattern_builder_read(const char *text, pattern_builder_reader reader,
                                struct pattern *pattern, struct error *err)
{
    count("parsed");
    block_while_ordered("slow-parse");
    return __real_pattern_builder_read(text, reader, pattern, err);
}

int __wrap_backend_open(const char *variant, fault_handler on_fault, struct backend **out,
                        struct error *err)
{
    bool gpu = strcmp(variant, "cuda") == 0;
    if (gpu && order("absent", false))
        return FAIL(err, -ENODEV, "the GPU is absent");
    pretending = gpu && strcmp(environment_or("SHIMMER_TEST_BACKEND", ""), "cuda") != 0;
    report_fault = gpu ? on_fault : NULL;
    int r = __real_backend_open(pretending ? "cpu" : variant, on_fault, out, err);
    if (r == 0 && gpu) {
        (*out)->suspend_loses_memory = !order("preserved", false);
        if ((*out)->suspend_loses_memory)
            memory_lasts_until = suspended_seconds();
    }
    return r;
}

const char *__wrap_backend_name(const struct backend *backend)
{
    return pretending ? "cuda" : __real_backend_name(backend);
}

void __wrap_queue_wait(struct queue *queue)
{
    queue_mark_wait_begin(queue);
    block_while_ordered("hang");
    queue_mark_wait_end(queue);
    if (report_fault && order("fault", true)) {
#ifdef HAVE_CUDA
        if (!pretending)
            make_illegal_access(queue);
#endif
        if (pretending)
            report_fault("CUDA failed while pretending: an illegal memory access");
    }
    __real_queue_wait(queue);
}
