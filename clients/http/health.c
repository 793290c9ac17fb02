#include "clients/http/health.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/names.h"
#include "common/text.h"

static const char *const states[] = { [SHIMMER_RUNNING] = "running",
                                      [SHIMMER_PAUSED] = "paused",
                                      [SHIMMER_CLOSED] = "closed",
                                      [SHIMMER_RETIRED] = "stalled" };

static void add_live(struct health *health, const struct shimmer_stream *stream)
{
    struct stream_health *entry = &health->streams[health->count++];
    *entry = (struct stream_health){ .stream = *stream };
    entry->stream.state = CLAMP(stream->state, SHIMMER_RUNNING, SHIMMER_RETIRED);
    struct shimmer_reader *reader = NULL;
    if (shimmer_open(health->server->instance, stream->name, &reader) == 0)
        shimmer_wait(reader, &entry->frame, 0);
    shimmer_close(reader);
    entry->frame.pixels = NULL;
    text_sanitize(entry->frame.scene);
    text_sanitize(entry->stream.backend);
}

/* Records why a stream, or the first if `stream` is NULL, gives no frames. Returns false if nothing
 * is wrong after all, as when the stream's ring appeared after the rings were listed. */
static bool explain(struct health *health, const char *stream)
{
    struct shimmer_reader *reader = NULL;
    int r = shimmer_open(health->server->instance, stream, &reader);
    char text[SHIMMER_EXPLANATION_SIZE];
    enum shimmer_cause cause = shimmer_explain(reader, r < 0 ? r : -ETIMEDOUT, text, sizeof text);
    shimmer_close(reader);
    if (cause == SHIMMER_CAUSE_IDLE || cause == SHIMMER_CAUSE_PAUSED ||
        cause == SHIMMER_CAUSE_CLOSED)
        return false;
    error_set(&health->trouble, "%s", text);
    return true;
}

static bool is_known(const struct health *health, const char *stream)
{
    for (int i = 0; i < health->count; i++)
        if (strcmp(health->streams[i].stream.name, stream) == 0)
            return true;
    return false;
}

/* Adds the rings that are in /dev/shm but are not live. The first one gives the message. */
static void add_stalled(struct health *health)
{
    DIR *directory = opendir(SHM_DIRECTORY);
    for (const char *name; directory && health->count < SHIMMER_STREAMS_MAX &&
                           (name = next_ring_entry(directory, health->server->instance));) {
        if (!name_is_valid(name) || is_known(health, name))
            continue;
        if (!*health->trouble.text && !explain(health, name))
            continue;
        struct stream_health *entry = &health->streams[health->count++];
        *entry = (struct stream_health){ .stream.state = SHIMMER_RETIRED };
        snprintf(entry->stream.name, sizeof entry->stream.name, "%.32s", name);
    }
    if (directory)
        closedir(directory);
}

static void check_streams(struct health *health, struct server *server)
{
    int expected = stream_counter_update(&server->counter, server->instance);
    struct shimmer_stream live[SHIMMER_STREAMS_MAX];
    int count = shimmer_list(server->instance, live, COUNT_OF(live));
    for (int i = 0; i < count; i++)
        add_live(health, &live[i]);
    if (count >= 0)
        add_stalled(health);
    if (*health->trouble.text)
        return;

    if (health->count < expected)
        error_set(&health->trouble,
                  "the frames of %d of the %d streams are missing from " SHM_DIRECTORY
                  "; shimmerd puts them back within seconds, so restart it if this lasts",
                  expected - health->count, expected);
    else if (count <= 0)
        explain(health, NULL);
}

static bool is_closed(const struct health *health, const char *stream)
{
    for (int i = 0; i < health->count; i++)
        if (strcmp(health->streams[i].stream.name, stream) == 0)
            return health->streams[i].stream.state == SHIMMER_CLOSED;
    return false;
}

/* A screen may be missing while its stream is closed: staff switch screens off for the night, and
 * some look unplugged in their sleep. */
static void check_screens(struct health *health)
{
    struct screen_report *report = &health->screens;
    screen_report_read(report, health->server->instance);
    health->screen_trouble = *report->trouble.text ? report->trouble.text : NULL;
    for (struct screen_status *screen = report->screens; screen < report->screens + report->count;
         screen++) {
        if (!*screen->stream && health->count > 0)
            text_append(screen->stream, sizeof screen->stream, "%s",
                        health->streams[0].stream.name);
        if (screen->state == SCREEN_MISSING && is_closed(health, screen->stream))
            *screen->trouble.text = '\0';
        if (*screen->trouble.text && !health->screen_trouble)
            health->screen_trouble = screen->trouble.text;
    }
}

void health_check(struct health *health, struct server *server)
{
    *health = (struct health){ .server = server };
    check_streams(health, server);
    check_screens(health);
}

const char *health_trouble(const struct health *health)
{
    return *health->trouble.text ? health->trouble.text : health->screen_trouble;
}

struct kiosk_name {
    char text[256];
};

static struct kiosk_name name_of(const struct server *server)
{
    struct kiosk_name name = { "" };
    if (server->name)
        text_append(name.text, sizeof name.text, "%s", server->name);
    else
        gethostname(name.text, sizeof name.text - 1);
    text_sanitize(name.text);
    return name;
}

static double age_of(const struct stream_health *entry)
{
    return entry->frame.number ? seconds_since(entry->frame.published_ns) : 0;
}

void health_print_summary(const struct health *health, FILE *file)
{
    fprintf(file, "%s\n", health_trouble(health) ? health_trouble(health) : "ok");
}

json_t *health_to_json(const struct health *health)
{
    json_t *streams = json_array();
    for (const struct stream_health *entry = health->streams;
         entry < health->streams + health->count; entry++) {
        const struct shimmer_stream *stream = &entry->stream;
        json_array_append_new(
            streams, json_pack("{ss ss ss ss sI sI sf sI sI sf}", "name", stream->name, "state",
                               states[stream->state], "showing", entry->frame.scene, "backend",
                               stream->backend, "width", (json_int_t)stream->width, "height",
                               (json_int_t)stream->height, "fps", stream->fps, "frames",
                               (json_int_t)stream->frames, "missed", (json_int_t)stream->missed,
                               "age", age_of(entry)));
    }
    json_t *screens = json_array();
    for (int i = 0; i < health->screens.count; i++)
        json_array_append_new(screens, screen_status_to_json(&health->screens.screens[i]));
    return json_pack("{ss ss ss* ss* so ss so}", "name", name_of(health->server).text, "instance",
                     health->server->instance, "trouble", health_trouble(health), "screen_trouble",
                     health->screen_trouble, "streams", streams, "kms",
                     kms_state_name(health->screens.kms), "screens", screens);
}

void health_print_json(const struct health *health, FILE *file)
{
    json_t *all = health_to_json(health);
    json_dumpf(all, file, JSON_REAL_PRECISION(6));
    json_decref(all);
}

static void print_heading(FILE *file, const char *name, const char *help)
{
    fprintf(file, "# HELP shimmer_%s %s\n# TYPE shimmer_%s %s\n", name, help, name,
            strstr(name, "_total") ? "counter" : "gauge");
}

static void print_single(FILE *file, const char *name, const char *help, uint64_t value)
{
    print_heading(file, name, help);
    fprintf(file, "shimmer_%s %" PRIu64 "\n", name, value);
}

/* `value` has no control characters. */
static void print_labelled(FILE *file, const char *name, const char *label, const char *value,
                           bool sample)
{
    fprintf(file, "shimmer_%s{%s=\"", name, label);
    for (; *value; value++)
        fprintf(file, "%s%c", strchr("\"\\", *value) ? "\\" : "", *value);
    fprintf(file, "\"} %d\n", sample);
}

static void print_screen_metrics(const struct health *health, FILE *file)
{
    const struct screen_report *report = &health->screens;
    print_single(file, "screens_ok", "Whether neither shimmer-kms nor any screen is in trouble.",
                 !health->screen_trouble);
    if (report->kms == KMS_NONE)
        return;
    print_single(file, "kms_up", "Whether shimmer-kms is alive.", report->kms != KMS_DEAD);
    print_heading(file, "screen_up",
                  "Whether the screen shows its stream, or need not at this hour.");
    const struct screen_status *screen, *end = report->screens + report->count;
    for (screen = report->screens; screen < end; screen++)
        print_labelled(file, "screen_up", "screen", screen->name,
                       screen->state != SCREEN_WAITING && screen->state != SCREEN_UNKNOWN &&
                           !*screen->trouble.text);
    print_heading(file, "screen_connected", "Whether the screen is plugged in.");
    for (screen = report->screens; screen < end; screen++)
        if (screen->state != SCREEN_UNKNOWN)
            print_labelled(file, "screen_connected", "screen", screen->name,
                           screen->state != SCREEN_MISSING);
}

/* Prints Prometheus's text format. A stream's name has no character that needs escaping there. */
void health_print_metrics(const struct health *health, FILE *file)
{
    static const char *const metrics[][2] = {
        { "stream_up", "Whether the stream's heartbeat is ticking." },
        { "stream_paused", "Whether it is paused." },
        { "stream_closed", "Whether it is outside its opening hours." },
        { "stream_on_gpu", "Whether the GPU draws it." },
        { "stream_fps", "The frames a second that it is set to." },
        { "stream_frames_total", "Frames published." },
        { "stream_missed_total", "Frame deadlines that passed with no frame." },
        { "stream_frame_age_seconds", "Since its newest frame." },
    };
    const struct server *server = health->server;
    print_single(file, "up", "Whether a daemon runs and none of its streams is stalled or missing.",
                 !*health->trouble.text);
    for (size_t m = 0; m < COUNT_OF(metrics); m++) {
        print_heading(file, metrics[m][0], metrics[m][1]);
        for (int i = 0; i < health->count; i++) {
            const struct shimmer_stream *stream = &health->streams[i].stream;
            const double values[COUNT_OF(metrics)] = {
                stream->state != SHIMMER_RETIRED,
                stream->state == SHIMMER_PAUSED,
                stream->state == SHIMMER_CLOSED,
                strcmp(stream->backend, "cuda") == 0,
                stream->fps,
                (double)stream->frames,
                (double)stream->missed,
                age_of(&health->streams[i]),
            };
            if (m == 0 || stream->state != SHIMMER_RETIRED)
                fprintf(file, "shimmer_%s{stream=\"%s\"} %.15g\n", metrics[m][0], stream->name,
                        values[m]);
        }
    }
    print_screen_metrics(health, file);
    print_heading(file, "info", "The kiosk's name.");
    print_labelled(file, "info", "name", name_of(server).text, true);
    print_single(file, "web_watchers", "Clients that are taking MJPEG.", server->watchers);
    print_single(file, "web_frames_encoded_total", "JPEGs made.", server->encoded);
    print_single(file, "web_frames_sent_total", "JPEGs sent.", server->sent);
}
