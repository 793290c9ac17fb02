/* The daemon's configuration. shimmerd judges it; this reads only what the other checks need. */
#include <string.h>
#include <unistd.h>

#include "clients/ctl/doctor/machine.h"
#include "clients/ctl/print.h"
#include "clients/shared/fields.h"
#include "common/number.h"
#include "common/params/syntax.h"
#include "common/picture.h"
#include "common/text.h"
#include "shimmer-ring.h"

/* The daemon's defaults. A test holds the sizes that follow from them to those of its rings. */
enum { DEFAULT_STREAMS = 3, DEFAULT_WIDTH = 1920, DEFAULT_HEIGHT = 1080 };

static struct string service_config_path(const struct machine *machine)
{
    static const char flag[] = " --config ";
    struct string command = unit_property(&machine->units.daemon, "ExecStart");
    const char *path = strstr(command.text, flag), *instance = machine->peer.instance;
    if (path)
        return string_format("%.*s", (int)strcspn(path + strlen(flag), " "), path + strlen(flag));

    const char *stem = strcmp(instance, "default") == 0 ? "shimmer" : instance;
    struct file_list list =
        file_list(machine->root, string_format("{,/usr/local}/etc/shimmer/%s.conf", stem).text);
    struct string found = string_format("%s", list.count ? file_list_at(&list, 0) : "");
    file_list_finish(&list);
    return found;
}

/* Returns the file as a new JSON object, or NULL if it cannot be read or parsed. */
static json_t *read_config(const char *path)
{
    struct stat status;
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
        return NULL;
    struct error ignored;
    struct bytes text = { 0 };
    config_t tree;
    config_init(&tree);
    json_t *config = NULL;
    if (bytes_read_file(&text, path, MIB, &ignored) == 0 &&
        syntax_parse(&text, &tree, &(int){ 0 }, &ignored) == 0)
        config = syntax_to_json(config_root_setting(&tree));
    config_destroy(&tree);
    bytes_finish(&text);
    return config;
}

static int side_of(const json_t *stream, const char *key, int fallback)
{
    char *text = value_text(json_object_get(stream, key));
    const char *rest = text;
    int64_t side;
    bool is_given = scan_whole(&rest, &side) && side > 0 && side <= UINT16_MAX;
    free(text);
    return is_given ? (int)side : fallback;
}

/* A ring has a page for its header, and then its slots. `stream` may be NULL, for the defaults. */
static size_t ring_bytes(const json_t *stream)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t frame = picture_bytes(side_of(stream, "width", DEFAULT_WIDTH),
                                 side_of(stream, "height", DEFAULT_HEIGHT));
    return page + SHIMMER_RING_SLOTS * ROUND_UP(frame, page);
}

void settings_read(struct machine *machine, const char *given_path)
{
    struct settings *settings = &machine->settings;
    settings->is_given = given_path != NULL;
    if (given_path) {
        /* A bare "-" would mean standard input. */
        settings->path = settings->readable_path =
            string_format("%s", strcmp(given_path, "-") ? given_path : "./-");
    } else {
        settings->path = service_config_path(machine);
        settings->readable_path = string_format("%s%s", machine->root, settings->path.text);
    }
    json_t *config =
        *settings->path.text ? read_config(settings->readable_path.text) : json_object();
    const json_t *streams = json_object_get(config, "streams"), *stream;
    if (config && !streams)
        settings->ring_bytes = DEFAULT_STREAMS * ring_bytes(NULL);
    size_t i;
    json_array_foreach(streams, i, stream) {
        settings->ring_bytes += ring_bytes(stream);
        settings->has_hours |= *text_field(stream, "hours") != '\0';
        size_t j;
        const json_t *item;
        json_array_foreach(json_object_get(stream, "items"), j, item)
            settings->has_hours |= *text_field(item, "hours") != '\0';
    }
    settings->wants_cpu = strcmp(text_field(config, "backend"), "cpu") == 0;
    settings->ring_group = string_format("%s", text_field(config, "ring_group"));
    json_decref(config);
}

/* The daemon is installed beside this program, in the build folder too. */
static struct string daemon_program(void)
{
    struct string own = { "" };
    if (readlink("/proc/self/exe", own.text, sizeof own.text - 1) < 0)
        return (struct string){ "shimmerd" };
    return string_format("%.*sshimmerd", (int)(basename(own.text) - own.text), own.text);
}

void check_config(const struct machine *machine, struct report *report)
{
    static const char prefix[] = "shimmerd: ";
    const char *path = machine->settings.path.text, *file = machine->settings.readable_path.text;
    if (!*path) {
        report_note(report, "there is no configuration file, so the built-in one is assumed");
        return;
    }
    if (machine->units.daemon.is_wanted && !machine->settings.is_given)
        check_access(machine, report, &machine->units.daemon, path, S_IROTH);
    if (access(file, R_OK) < 0 && errno == EACCES) {
        report_add(report, LEVEL_NOTE, "sudo shimmerctl doctor",
                   "you may not read %s, so it was not checked", path);
        return;
    }

    struct string program = daemon_program();
    struct program_result result =
        program_run(ARGUMENTS(program.text, "--check", "--config", file));
    const char *cause = result.output.text;
    cause += text_starts_with(cause, prefix) ? strlen(prefix) : 0;
    if (result.status < 0)
        report_note(report, "%s was not checked, since %s did not run: %s", path, program.text,
                    strerror(-result.status));
    else if (result.status > 0)
        report_fault(report,
                     string_format("%s %s", access(file, W_OK) == 0 ? "editor" : "sudoedit",
                                   string_quote(path).text)
                         .text,
                     "%s", cause);
    else
        report_ok(report, "%s is valid", path);
}
