/* The touch command, which sends to the input socket as a viewer does. */
#include <math.h>
#include <stdio.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/print.h"
#include "common/cli.h"
#include "common/clock.h"
#include "common/number.h"
#include "common/params/types.h"
#include "shimmer.h"

#define STEP_NS (4 * NS_PER_MS)
#define DRAG_SECONDS 0.5

struct frame_point {
    double x, y;
};

struct touch_fields {
    double seconds;
};

static const struct param fields[] = {
    { PARAM_UNREAD("stream", name), .help = "a stream's name", .placeholder = "STREAM",
      .required = true },
    { PARAM_UNREAD("points", text), .help = "places in the frame", .placeholder = "X,Y [X,Y...]",
      .required = true },
    { PARAM_AS("for", struct touch_fields, seconds, duration), NULL,
      "how long the finger stays down", 0, 3600, .default_help = "0s for a tap, 0.5s for a drag" },
    { 0 },
};

static struct frame_point read_point(const char *text)
{
    const char *rest = text;
    struct frame_point point;
    if (!scan_real(&rest, &point.x) || !scan_mark(&rest, ",") || !scan_real(&rest, &point.y) ||
        *rest || MIN(point.x, point.y) < 0 || MAX(point.x, point.y) > 1)
        cli_refuse("\"%.40s\" is not a place in the frame; give X,Y as fractions from 0 to 1, such "
                   "as 0.5,0.5 for the middle",
                   text);
    return point;
}

/* Moves the finger in a straight line. A place that a busy daemon has no room for is left out. */
static int drag(struct shimmer_input *input, struct frame_point from, struct frame_point to,
                int64_t start_ns, int64_t length_ns)
{
    int64_t steps = MAX(length_ns / STEP_NS, 1);
    for (int64_t step = 1; step <= steps; step++) {
        double share = (double)step / (double)steps;
        sleep_until(start_ns + llround(share * (double)length_ns));
        int r = shimmer_touch(input, 0, from.x + share * (to.x - from.x),
                              from.y + share * (to.y - from.y));
        if (r < 0 && r != -EAGAIN)
            return r;
    }
    return 0;
}

/* Each line between two points takes the same time. A single point is a line of no length. */
static int trace(struct shimmer_input *input, char *const *points, int count, double seconds)
{
    struct frame_point from = read_point(points[0]);
    int lines = MAX(count - 1, 1);
    int64_t start_ns = monotonic_ns(), line_ns = llround(seconds * NS_PER_S / lines);
    int r = shimmer_touch(input, 0, from.x, from.y);
    for (int i = 0; r == 0 && i < lines; i++) {
        struct frame_point to = read_point(points[MIN(i + 1, count - 1)]);
        r = drag(input, from, to, start_ns + i * line_ns, line_ns);
        from = to;
    }
    return r;
}

static void warn_if_ignored(const char *instance, const char *name)
{
    struct shimmer_reader *reader = NULL;
    struct shimmer_stream stream;
    if (shimmer_open(instance, name, &reader) == 0 && shimmer_describe(reader, &stream) == 0 &&
        stream.state != SHIMMER_RUNNING) {
        char text[SHIMMER_EXPLANATION_SIZE];
        shimmer_explain(reader, -ETIMEDOUT, text, sizeof text);
        cli_say("the touch has no effect: %s", text);
    }
    shimmer_close(reader);
}

static int run_touch(const struct request *request, struct error *err)
{
    char *const *points = request->operands + 1;
    int count = request->operand_count - 1;
    for (int i = 0; i < count; i++)
        read_point(points[i]);
    struct touch_fields given = { count > 1 ? DRAG_SECONDS : 0 };
    if (params_read(params_find(fields, "for"), request->parameters, &given, err) < 0)
        return -EBADR;

    struct shimmer_input *input = NULL;
    int r = shimmer_input_open(request->daemon.instance, request->operands[0], &input);
    if (r == 0)
        r = trace(input, points, count, given.seconds);
    if (r < 0) {
        char text[SHIMMER_EXPLANATION_SIZE];
        shimmer_input_explain(input, r, text, sizeof text);
        error_set(err, "%s", text);
    }
    shimmer_input_close(input);
    if (r == 0)
        warn_if_ignored(request->daemon.instance, request->operands[0]);
    if (r == 0 && request->json)
        puts("{}");
    return r < 0 ? r : print_flush(err);
}

const struct command touch_command = {
    "touch",
    NULL,
    "tap a stream, or drag through the points; 0,0 is the top left and 1,1 the bottom right",
    { "stream", "points" },
    .repeats_operand = true,
    .own_fields = fields,
    .run = run_touch,
};
