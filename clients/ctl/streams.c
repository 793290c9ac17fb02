/* The commands that report on streams, pause them and move them on. */
#include <stdio.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/shared/fields.h"
#include "common/cli.h"

static void print_streams(const json_t *streams)
{
    int name_width = sizeof "STREAM" - 1;
    size_t i;
    const json_t *stream;
    json_array_foreach(streams, i, stream)
        name_width = MAX(name_width, (int)strlen(text_field(stream, "name")));

    printf("%-*s  %-8s %-8s %9s %6s %10s %7s %8s  %s\n", name_width, "STREAM", "SCENE", "STATE",
           "SIZE", "FPS", "FRAMES", "MISSED", "MS/FRAME", "STEP");
    json_array_foreach(streams, i, stream) {
        char size[48];
        snprintf(size, sizeof size, "%lldx%lld", whole_field(stream, "width"),
                 whole_field(stream, "height"));
        printf("%-*s  %-8s %-8s %9s %6g %10lld %7lld %8.2f  %.0f", name_width,
               text_field(stream, "name"), text_field(stream, "scene"), text_field(stream, "state"),
               size, real_field(stream, "fps"), whole_field(stream, "frames"),
               whole_field(stream, "missed"), real_field(stream, "frame_ms"),
               real_field(stream, "step"));
        const char *showing = text_field(stream, "showing");
        if (*showing && strcmp(showing, text_field(stream, "scene")) != 0)
            printf(" of %s", showing);
        if (whole_field(stream, "item"))
            printf(" (item %lld)", whole_field(stream, "item"));
        if (json_is_true(json_object_get(stream, "overridden")))
            printf("  (its hours are overridden)");
        const json_t *zoom = json_object_get(stream, "zoom");
        if (zoom && !json_is_true(json_object_get(zoom, "interlude")))
            printf("  (depth %.1f, speed %.2f, sharpness %.2f)", real_field(zoom, "depth"),
                   real_field(zoom, "speed"), real_field(zoom, "sharpness"));
        if (json_is_true(json_object_get(stream, "playing")))
            printf("  (a visitor is playing; fingers down: %lld)", whole_field(stream, "fingers"));
        puts(json_is_true(json_object_get(stream, "staged")) ? "  (by a staged copy)" : "");
    }
}

static int print_status(UNUSED const struct request *request, const struct reply *reply,
                        UNUSED struct error *err)
{
    const json_t *status = reply->fields;
    printf("shimmerd %s, instance %s, on %s (%s)\n", text_field(status, "version"),
           text_field(status, "instance"), text_field(status, "backend"),
           text_field(status, "device"));
    if (*text_field(status, "fallback"))
        printf("Not on the GPU: %s\n", text_field(status, "fallback"));
    if (*text_field(status, "problem"))
        printf("Problem: %s\n", text_field(status, "problem"));
    putchar('\n');
    print_streams(json_object_get(status, "streams"));
    size_t i;
    const json_t *name;
    json_array_foreach(json_object_get(status, "removed"), i, name)
        printf("%sStream %s is removed; \"shimmerctl add %s\" brings it back.\n", i ? "" : "\n",
               json_string_value(name), json_string_value(name));
    return 0;
}

const struct command status_command = {
    "status",
    "Status",
    "show the back end and each stream",
    .print = print_status,
};

static void warn_if_overridden(const struct reply *reply)
{
    size_t i;
    const json_t *key;
    json_array_foreach(json_object_get(reply->fields, "overridden"), i, key) {
        const char *text = json_string_value(key);
        cli_say("the file has changed %s, but what was kept overrides it; \"shimmerctl reset "
                "%.*s\" drops that",
                text, (int)strcspn(text, "."), text);
    }
}

const struct command reload_command = {
    "reload",
    "Reload",
    "read the configuration again",
    .warn = warn_if_overridden,
};

static int print_snapshot(UNUSED const struct request *request, const struct reply *reply,
                          UNUSED struct error *err)
{
    printf("frame %lld, step %.15g, %dx%d\n", whole_field(reply->fields, "frame"),
           real_field(reply->fields, "step"), reply->grid.width, reply->grid.height);
    return 0;
}

const struct command snapshot_command = {
    "snapshot",
    "Snapshot",
    "save a stream's newest frame",
    { "stream" },
    .formats = FORMAT_PNG | FORMAT_JPEG | FORMAT_NPY,
    .needs_output = true,
    .print = print_snapshot,
};

/* The command has taken effect, but nothing on the screen will show that. */
static void warn_if_closed(const struct reply *reply)
{
    const json_t *stream = json_object_get(reply->fields, "stream");
    const char *name = text_field(stream, "name");
    if (strcmp(text_field(stream, "state"), "closed") != 0)
        return;
    if (json_is_true(json_object_get(stream, "overridden")))
        cli_say("stream %s has been closed, so it stays black; run \"shimmerctl open %s\"", name,
                name);
    else
        cli_say("stream %s is closed by its opening hours, so it stays black until they begin; to "
                "open it now, run \"shimmerctl open %s\", or for good \"shimmerctl set %s hours=\"",
                name, name, name);
}

const struct command pause_command = {
    "pause", "Pause", "freeze a stream on its newest frame", { "stream" }, .warn = warn_if_closed,
};
const struct command resume_command = {
    "resume", "Resume", "let a paused stream continue", { "stream" }, .warn = warn_if_closed,
};
const struct command next_command = {
    "next",
    "Next",
    "skip to a playlist's next item or a zoom's next place",
    { "stream" },
    .warn = warn_if_closed,
};
const struct command jump_command = {
    "jump",
    "Jump",
    "go to an item of a playlist, counted from 1",
    { "stream", "item" },
    .warn = warn_if_closed,
};
