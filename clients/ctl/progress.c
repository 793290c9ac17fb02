#include "clients/ctl/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "clients/shared/fields.h"
#include "common/clock.h"
#include "common/text.h"

#define QUIET_SECONDS 0.3   /* a job this quick needs no bar */
#define REDRAW_SECONDS 0.05 /* at least; a film sends a reply for each frame */
#define CLEAR_TO_END "\033[K"

enum { USUAL_COLUMNS = 80 };

const char *progress_activity(const json_t *job, char text[ACTIVITY_SIZE])
{
    snprintf(text, ACTIVITY_SIZE, "%s", text_field(job, "stage"));
    if (whole_field(job, "iterations"))
        text_append(text, ACTIVITY_SIZE, "%slimit %lld", *text ? ", " : "",
                    whole_field(job, "iterations"));
    return text;
}

const char *progress_time_left(const json_t *job, char text[TIME_LEFT_SIZE])
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = { { "days", 86400 }, { "h", 3600 }, { "min", 60 }, { "s", 1 } };
    double seconds = real_field(job, "seconds_left");
    size_t i = 0;
    while (i + 1 < COUNT_OF(units) && seconds < 2 * units[i].seconds)
        i++;
    *text = '\0';
    if (json_object_get(job, "seconds_left"))
        text_append(text, TIME_LEFT_SIZE, "%.0f %s", MAX(seconds / units[i].seconds, 1),
                    units[i].name);
    return text;
}

/* A line that wrapped could not be redrawn. */
static int line_length_max(void)
{
    struct winsize size = { 0 };
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return (size.ws_col ? size.ws_col : USUAL_COLUMNS) - 1;
}

int progress_show(void *context, json_t *fields, UNUSED struct error *err)
{
    struct progress *progress = context;
    static const char bar[] = "################", spinner[] = "|/-\\";
    const int width = sizeof bar - 1;
    if (!progress->start_ns)
        progress->start_ns = monotonic_ns();
    double seconds = seconds_since(progress->start_ns);
    if (seconds < MAX(QUIET_SECONDS, progress->next_seconds) || !isatty(STDERR_FILENO))
        return 0;
    progress->next_seconds = seconds + REDRAW_SECONDS;
    double share = CLAMP(real_field(fields, "progress"), 0, 1);
    char line[192], left[TIME_LEFT_SIZE], activity[ACTIVITY_SIZE];
    snprintf(line, sizeof line, "job %lld [%-*.*s] %3.0f %% %c %.0f s", whole_field(fields, "job"),
             width, (int)(share * width), bar, 100 * share,
             spinner[progress->updates++ % (sizeof spinner - 1)], seconds);
    if (*progress_time_left(fields, left))
        text_append(line, sizeof line, ", %s left", left);
    if (*progress_activity(fields, activity))
        text_append(line, sizeof line, "  %s", activity);
    fprintf(stderr, "\r%.*s" CLEAR_TO_END, line_length_max(), line);
    progress->shown = true;
    return 0;
}

void progress_clear(struct progress *progress)
{
    if (progress->shown)
        fputs("\r" CLEAR_TO_END, stderr);
    progress->shown = false;
}
