/* Touch screens, as udev has classified them, and whether any stream answers them. */
#include <string.h>

#include "clients/ctl/doctor/machine.h"
#include "clients/shared/fields.h"

static void check_streams(const struct machine *machine, struct report *report)
{
    size_t i;
    const json_t *streams = json_object_get(machine->status, "streams"), *stream;
    json_array_foreach(streams, i, stream)
        if (json_is_true(json_object_get(stream, "touch")))
            return;
    if (json_array_size(streams) > 0)
        report_note(report,
                    "no stream takes touches; to let visitors play, give \"%s\" or another touch = "
                    "true in the configuration",
                    text_field(json_array_get(streams, 0), "name"));
}

void check_touch(const struct machine *machine, struct report *report)
{
    int count = 0;
    struct file_list devices = file_list(machine->root, "/sys/class/input/event*");
    for (size_t i = 0; i < devices.count; i++) {
        const char *device = file_list_at(&devices, i);
        struct string entry = string_format("c%s", file_read(machine->root, device, "dev").text);
        struct string properties = file_read(machine->root, "/run/udev/data", entry.text);
        if (strcmp(string_property(properties.text, "E:ID_INPUT_TOUCHSCREEN").text, "1") != 0)
            continue;
        count++;
        report_ok(report, "/dev/input/%s is the touch screen %s", basename(device),
                  file_read(machine->root, device, "device/name").text);
        if (machine->units.kms.is_wanted)
            check_access(machine, report, &machine->units.kms,
                         string_format("/dev/input/%s", basename(device)).text, S_IROTH | S_IWOTH);
    }
    file_list_finish(&devices);
    if (count == 0)
        report_note(report, "udev knows of no touch screen");
    else
        check_streams(machine, report);
}
