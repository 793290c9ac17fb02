#include "clients/lib/explain.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "common/access.h"
#include "common/names.h"

enum { PATH_SIZE = sizeof SHM_DIRECTORY + SHM_NAME_SIZE };

struct explanation {
    const char *instance;
    char *text;
    size_t size;
};

PRINTF_LIKE(3)
static enum shimmer_cause conclude(const struct explanation *out, enum shimmer_cause cause,
                                   const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->text, out->size, format, arguments);
    va_end(arguments);
    return cause;
}

/* A daemon holds a lock on "/shimmer.<instance>" for as long as its process exists, even while it
 * is stopped. The lock is looked up rather than tried, because only its owner may open the object,
 * and because trying it could keep a daemon from starting. */
static bool daemon_exists(const char *instance)
{
    char path[PATH_SIZE], file_id[64], line[256];
    snprintf(path, sizeof path, SHM_DIRECTORY "/shimmer.%s", instance);
    struct stat status;
    FILE *locks = stat(path, &status) == 0 ? fopen("/proc/locks", "re") : NULL;
    if (!locks)
        return false;
    snprintf(file_id, sizeof file_id, " %02x:%02x:%ju ", major(status.st_dev), minor(status.st_dev),
             (uintmax_t)status.st_ino);
    bool held = false;
    while (!held && fgets(line, sizeof line, locks))
        held = strstr(line, file_id) != NULL;
    fclose(locks);
    return held;
}

static enum shimmer_cause explain_no_daemon(const struct explanation *out)
{
    return conclude(out, SHIMMER_CAUSE_NO_DAEMON,
                    "no daemon is running as instance \"%s\"; start shimmerd, or name the instance "
                    "that it runs as (--instance or $SHIMMER_INSTANCE)",
                    out->instance);
}

static enum shimmer_cause explain_stale(const struct explanation *out, const char *stream)
{
    if (shimmer_list(out->instance, NULL, 0) > 0)
        return conclude(out, SHIMMER_CAUSE_STALLED,
                        "stream %s has stalled; see shimmerd's log, and restart it if this lasts",
                        stream);
    if (!daemon_exists(out->instance))
        return explain_no_daemon(out);
    return conclude(out, SHIMMER_CAUSE_STALLED,
                    "the daemon of instance \"%s\" has stalled; if it was suspended, continue it "
                    "(kill -CONT), and otherwise restart it",
                    out->instance);
}

/* `code` is the failure of shimmer_mapping_open() on a ring that exists. */
static enum shimmer_cause explain_unusable(const struct explanation *out, const char *stream,
                                           int code)
{
    char name[SHM_NAME_SIZE], path[PATH_SIZE];
    ring_name(name, out->instance, stream);
    snprintf(path, sizeof path, SHM_DIRECTORY "%s", name);
    if (code == -ESTALE)
        return explain_stale(out, stream);
    if (code == -EACCES) {
        access_explain("read the frames", path, out->text, out->size);
        return SHIMMER_CAUSE_FORBIDDEN;
    }
    if (code == -EPROTO)
        return conclude(out, SHIMMER_CAUSE_BAD_RING,
                        "%s is not a ring that this version reads; restart shimmerd, or update "
                        "this program",
                        path);
    return conclude(out, SHIMMER_CAUSE_OTHER, "cannot read %s: %s", path, strerror(-code));
}

static enum shimmer_cause explain_live(const struct explanation *out, const char *stream,
                                       enum shimmer_state state)
{
    if (state == SHIMMER_PAUSED)
        return conclude(out, SHIMMER_CAUSE_PAUSED,
                        "stream %s is paused; \"shimmerctl resume %s\" continues it", stream,
                        stream);
    if (state == SHIMMER_CLOSED)
        return conclude(out, SHIMMER_CAUSE_CLOSED,
                        "stream %s is outside its opening hours; wait, or open it with "
                        "\"shimmerctl open %s\"",
                        stream, stream);
    return conclude(out, SHIMMER_CAUSE_IDLE,
                    "stream %s is running, but its picture has not changed; wait longer, or keep "
                    "the last frame",
                    stream);
}

static enum shimmer_cause explain_unknown(const struct explanation *out, const char *stream,
                                          const struct shimmer_stream *known, int count)
{
    char names[SHIMMER_STREAMS_MAX * (SHIMMER_NAME_MAX + 2)] = "", *end = names;
    for (int i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? ", " : ""), known[i].name);
    return conclude(out, SHIMMER_CAUSE_NO_STREAM, "there is no stream \"%s\"; choose from %s",
                    stream, names);
}

/* Returns the failure of the first ring that exists and cannot be used, and gives its stream's
 * name. Returns 0 if there is no such ring. */
static int find_unusable(const char *instance, char stream[SHIMMER_NAME_MAX + 1])
{
    DIR *directory = opendir(SHM_DIRECTORY);
    if (!directory)
        return 0;
    int code = 0;
    for (const char *name; code == 0 && (name = next_ring_entry(directory, instance));) {
        struct mapping mapping = { 0 };
        int r = name_is_valid(name) ? shimmer_mapping_open(&mapping, instance, name) : 0;
        shimmer_mapping_close(&mapping);
        code = r == -ENOENT ? 0 : r;
        snprintf(stream, SHIMMER_NAME_MAX + 1, "%.*s", SHIMMER_NAME_MAX, name);
    }
    closedir(directory);
    return code;
}

/* The stream has no ring of its own, so the instance's other rings tell what is wrong. */
static enum shimmer_cause explain_absent(const struct explanation *out, const char *stream)
{
    struct shimmer_stream live[SHIMMER_STREAMS_MAX];
    int count = shimmer_list(out->instance, live, COUNT_OF(live));
    if (count > 0 && stream)
        return explain_unknown(out, stream, live, count);
    if (count > 0 && live[0].index == 0)
        return explain_live(out, live[0].name, live[0].state);

    char other[SHIMMER_NAME_MAX + 1];
    int code = find_unusable(out->instance, other);
    if (code < 0)
        return explain_unusable(out, other, code);
    if (count <= 0 && !daemon_exists(out->instance))
        return explain_no_daemon(out);
    return conclude(out, SHIMMER_CAUSE_STARTING,
                    "the daemon of instance \"%s\" is starting, or its frames were removed "
                    "from " SHM_DIRECTORY "; wait, and restart it if this lasts",
                    out->instance);
}

enum shimmer_cause shimmer_explain_stream(const char *instance, const char *stream,
                                          const struct mapping *mapped, char *text, size_t size)
{
    struct explanation out = { .instance = instance, .size = size };
    out.text = text;
    if (mapped->ring && shimmer_mapping_state(mapped) != SHIMMER_RETIRED)
        return explain_live(&out, stream, shimmer_mapping_state(mapped));

    struct mapping mapping;
    int r = stream ? shimmer_mapping_open(&mapping, instance, stream) : -ENOENT;
    if (r == -ENOENT)
        return explain_absent(&out, stream);
    if (r != 0)
        return explain_unusable(&out, stream, r);
    enum shimmer_state state = shimmer_mapping_state(&mapping);
    shimmer_mapping_close(&mapping);
    return explain_live(&out, stream, state);
}
