#include "clients/shared/frame_source.h"

#include "common/clock.h"
#include "common/names.h"

/* A stream is called unknown only after this long, because a daemon that is starting announces its
 * rings one by one, and one whose ring was removed takes up to two seconds to replace it. */
#define UNKNOWN_STREAM_GRACE_NS (3 * NS_PER_S)

#define CHECK_PERIOD_NS (250 * NS_PER_MS)

int frame_source_open(struct frame_source *source, const char *instance, const char *stream,
                      struct error *err)
{
    source->instance = instance;
    source->stream = stream;
    return shimmer_open(instance, stream, &source->reader) < 0 ? FAIL_MEMORY(err) : 0;
}

int frame_source_init(struct frame_source *source, const struct command_line *line,
                      struct error *err)
{
    cli_limit_operands(line, 1);
    const char *stream = line->operand_count > 0 ? line->operands[0] : NULL;
    if (stream && !name_is_valid(stream))
        cli_refuse("\"%.40s\" cannot name a stream; use " NAME_RULE, stream);
    return frame_source_open(source, line->instance, stream, err);
}

void frame_source_finish(struct frame_source *source)
{
    shimmer_close(source->reader);
}

static void check_cause(struct frame_source *source)
{
    int64_t now_ns = monotonic_ns();
    if (now_ns < source->next_check_ns)
        return;
    source->next_check_ns = now_ns + CHECK_PERIOD_NS;
    enum shimmer_cause cause = shimmer_explain(source->reader, -ETIMEDOUT, source->explanation,
                                               sizeof source->explanation);
    if (cause != source->cause)
        source->cause_since_ns = now_ns;
    source->cause = cause;
}

/* Tells the user why the first frame has not come, and fails if waiting will not help. */
static int report_no_frame(struct frame_source *source, struct error *err)
{
    check_cause(source);
    enum shimmer_cause cause = source->cause;
    if (cause == SHIMMER_CAUSE_NO_STREAM &&
        monotonic_ns() > source->cause_since_ns + UNKNOWN_STREAM_GRACE_NS)
        return FAIL(err, -ENOENT, "%s", source->explanation);

    /* A user who was told to start the daemon need not be told that it is starting. */
    bool worth_saying = cause == SHIMMER_CAUSE_NO_DAEMON || cause == SHIMMER_CAUSE_STALLED ||
                        (cause == SHIMMER_CAUSE_STARTING && !source->reported_cause);
    if (worth_saying && cause != source->reported_cause) {
        cli_say("waiting for frames: %s", source->explanation);
        source->reported_cause = cause;
    }
    return 0;
}

int frame_source_next(struct frame_source *source, struct shimmer_frame *frame, int timeout_ms,
                      struct error *err)
{
    int r = (source->in_place ? shimmer_wait : shimmer_read)(source->reader, frame, timeout_ms);
    if (r == 0) {
        source->started = true;
        return 1;
    }
    if (r == -EINTR)
        return 0;
    if (r == -ETIMEDOUT)
        return source->started ? 0 : report_no_frame(source, err);
    char explanation[SHIMMER_EXPLANATION_SIZE];
    shimmer_explain(source->reader, r, explanation, sizeof explanation);
    return FAIL(err, r, "%s", explanation);
}

bool frame_source_intact(struct frame_source *source)
{
    enum { TORN_IN_A_ROW_MAX = 3 };
    bool intact = !source->in_place || shimmer_intact(source->reader);
    source->torn_in_a_row = intact ? 0 : source->torn_in_a_row + 1;
    source->in_place &= source->torn_in_a_row < TORN_IN_A_ROW_MAX;
    return intact;
}

static bool reopen(struct frame_source *source, const char *stream)
{
    struct shimmer_reader *reader;
    if (shimmer_open(source->instance, stream, &reader) < 0)
        return false;
    shimmer_close(source->reader);
    source->reader = reader;
    source->stream = stream;
    return true;
}

void frame_source_rewind(struct frame_source *source)
{
    reopen(source, source->stream);
}

bool frame_source_is_closed(struct frame_source *source)
{
    struct shimmer_stream stream;
    return shimmer_describe(source->reader, &stream) == 0 && stream.state == SHIMMER_CLOSED;
}

bool frame_source_takes_touches(struct frame_source *source)
{
    struct shimmer_stream stream;
    return shimmer_describe(source->reader, &stream) == 0 && stream.touch;
}

bool frame_source_switch(struct frame_source *source)
{
    struct shimmer_stream now, streams[SHIMMER_STREAMS_MAX];
    int count = shimmer_list(source->instance, streams, COUNT_OF(streams));
    if (count <= 0 || shimmer_describe(source->reader, &now) < 0)
        return false;
    memcpy(source->switched_name, streams[(now.index + 1) % (uint32_t)count].name,
           SHIMMER_NAME_MAX);
    return reopen(source, source->switched_name);
}
