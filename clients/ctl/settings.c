/* The commands that remove a stream, and that export and import all the streams. */
#include "clients/ctl/commands.h"
#include "clients/ctl/formats.h"
#include "common/cli.h"
#include "common/socket.h"

const struct command remove_command = {
    "remove",
    "RemoveStream",
    "end a stream, also for later starts",
    .operands = { "stream" },
};

bool write_text(FILE *file, const struct grid *grid, UNUSED json_t *reply)
{
    return fwrite(grid->data, (size_t)grid->width, 1, file) == 1;
}

static int prepare_export(struct request *request, UNUSED struct error *err)
{
    if (request->json && !request->output.format)
        cli_refuse("export prints a configuration file, which is not JSON; add -o FILE.conf");
    return 0;
}

static int print_export(const struct request *request, const struct reply *reply, struct error *err)
{
    if (request->output.format || write_text(stdout, &reply->grid, NULL))
        return 0;
    return FAIL_ERRNO(err, "cannot print the result");
}

static void warn_if_too_large(const struct reply *reply)
{
    if ((size_t)reply->grid.width > FILE_MAX_BYTES)
        cli_say("the file is over the %zu MiB that import takes; to restore it, make it the "
                "daemon's configuration file",
                FILE_MAX_BYTES / MIB);
}

const struct command export_command = {
    "export",
    "Export",
    "write the running streams, with their files, as one configuration file",
    { "stream" },
    .formats = FORMAT_CONF,
    .prepare = prepare_export,
    .print = print_export,
    .warn = warn_if_too_large,
};

static void warn_of_ignored(const struct reply *reply)
{
    size_t i;
    const json_t *key;
    json_array_foreach(json_object_get(reply->fields, "ignored"), i, key)
        cli_say("%s was not imported, since only the daemon's configuration file sets it",
                json_string_value(key));
}

const struct command import_command = {
    "import",
    "Import",
    "replace all the streams by those that export wrote, and keep them",
    { "settings" },
    .warn = warn_of_ignored,
};
