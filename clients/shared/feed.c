#include "clients/shared/feed.h"

#include <limits.h>
#include <signal.h>

#include "common/access.h"
#include "common/clock.h"
#include "common/names.h"
#include "common/text.h"

/* A starting daemon announces its streams one by one, so an absent one gets this long. */
#define GRACE_NS (2 * NS_PER_S)

static volatile sig_atomic_t interrupted;

static void on_signal(UNUSED int number)
{
    interrupted = true;
}

bool feed_interrupted(void)
{
    return interrupted;
}

void feed_catch_signals(void)
{
    static const int endings[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        sigaction(endings[i], &(struct sigaction){ .sa_handler = on_signal }, NULL);
}

int feed_open(struct feed *feed, const char *instance, const char *stream, struct error *err)
{
    feed->instance = instance;
    feed->stream = stream;
    return shimmer_open(instance, stream, &feed->reader) < 0 ? FAIL_MEMORY(err) : 0;
}

int feed_init(struct feed *feed, const struct command_line *line, struct error *err)
{
    cli_limit_operands(line, 1);
    const char *stream = line->operand_count > 0 ? line->operands[0] : NULL;
    if (stream && !name_is_valid(stream))
        cli_refuse("\"%.40s\" cannot name a stream; use " NAME_RULE, stream);
    feed_catch_signals();
    return feed_open(feed, line->instance, stream, err);
}

void feed_finish(struct feed *feed)
{
    shimmer_close(feed->reader);
}

static int explain_refusal(const char *instance, struct error *err)
{
    char path[PATH_MAX] = "";
    DIR *directory = opendir(SHM_DIRECTORY);
    const char *any = directory ? next_ring_entry(directory, instance) : NULL;
    if (any)
        snprintf(path, sizeof path, SHM_DIRECTORY "/shimmer.%s.%s", instance, any);
    if (directory)
        closedir(directory);
    return access_refused("read the frames", path, err);
}

int feed_explain(const char *instance, const char *stream, int code, struct error *err)
{
    if (code == -EACCES)
        return explain_refusal(instance, err);
    if (code == -EPROTO)
        return FAIL(err, code,
                    SHM_DIRECTORY "/shimmer.%s.%s is not a ring that this version reads; restart "
                                  "shimmerd, or update this viewer",
                    instance, stream ? stream : "*");
    return FAIL_CODE(err, code, "cannot read the frames");
}

static int explain_absence(struct feed *feed, struct error *err)
{
    struct shimmer_stream streams[SHIMMER_STREAMS_MAX];
    int count = shimmer_list(feed->instance, streams, COUNT_OF(streams));
    if (count > 0 && !feed->others_seen)
        feed->verdict_ns = monotonic_ns() + GRACE_NS;
    feed->others_seen = count > 0;

    if (count > 0 && feed->stream && monotonic_ns() > feed->verdict_ns) {
        struct hint hint = { .typed = feed->stream };
        for (int i = 0; i < count; i++)
            hint_offer(&hint, streams[i].name);
        return FAIL(err, -ENOENT, "there is no stream \"%s\"; %s", feed->stream, hint_text(&hint));
    }
    if (count <= 0 && !feed->said_waiting) {
        cli_say("no daemon is running as instance \"%s\", so waiting for one; start shimmerd, or "
                "give its --instance",
                feed->instance);
        feed->said_waiting = true;
    }
    return 0;
}

int feed_next(struct feed *feed, struct shimmer_frame *frame, int timeout_ms, struct error *err)
{
    int r = (feed->in_place ? shimmer_wait : shimmer_read)(feed->reader, frame, timeout_ms);
    if (r == 0) {
        feed->started = true;
        return 1;
    }
    if (r != -ETIMEDOUT && r != -EINTR)
        return feed_explain(feed->instance, feed->stream, r, err);
    return feed->started || r == -EINTR ? 0 : explain_absence(feed, err);
}

bool feed_intact(struct feed *feed)
{
    enum { TEARS_MAX = 3 };
    bool intact = !feed->in_place || shimmer_intact(feed->reader);
    feed->tears = intact ? 0 : feed->tears + 1;
    feed->in_place &= feed->tears < TEARS_MAX;
    return intact;
}

static bool reopen(struct feed *feed, const char *stream)
{
    struct shimmer_reader *reader;
    if (shimmer_open(feed->instance, stream, &reader) < 0)
        return false;
    shimmer_close(feed->reader);
    feed->reader = reader;
    feed->stream = stream;
    return true;
}

void feed_rewind(struct feed *feed)
{
    reopen(feed, feed->stream);
}

bool feed_is_closed(struct feed *feed)
{
    struct shimmer_stream stream;
    return shimmer_describe(feed->reader, &stream) == 0 && stream.state == SHIMMER_CLOSED;
}

bool feed_switch(struct feed *feed)
{
    struct shimmer_stream now, streams[SHIMMER_STREAMS_MAX];
    int count = shimmer_list(feed->instance, streams, COUNT_OF(streams));
    if (count <= 0 || shimmer_describe(feed->reader, &now) < 0)
        return false;
    memcpy(feed->chosen, streams[(now.index + 1) % (uint32_t)count].name, SHIMMER_NAME_MAX);
    return reopen(feed, feed->chosen);
}
