/* Shimmer's systemd units, and desktops that keep shimmer-kms off the screens. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/ctl/doctor/machine.h"

static const char properties[] =
    "--property=Id,LoadState,UnitFileState,ActiveState,SubState,Result,NRestarts,"
    "NeedDaemonReload,User,Group,SupplementaryGroups,SocketGroup,ExecStart";

struct string unit_property(const struct unit *unit, const char *name)
{
    return string_property(unit->properties.text, name);
}

static bool unit_has(const struct unit *unit, const char *name, const char *values)
{
    return string_has_word(values, unit_property(unit, name).text);
}

static struct unit unit_read(const char *stem, const char *instance, const char *type)
{
    struct unit unit = { 0 };
    bool is_default = strcmp(instance, "default") == 0;
    snprintf(unit.name, sizeof unit.name, "%s%s%s.%s", stem, is_default ? "" : "@",
             is_default ? "" : instance, type);
    unit.properties = program_output(ARGUMENTS("systemctl", "show", properties, unit.name));
    unit.is_installed = *unit.properties.text && !unit_has(&unit, "LoadState", "not-found");
    unit.is_enabled = unit_has(&unit, "UnitFileState", "enabled");
    unit.is_active = unit_has(&unit, "ActiveState", "active reloading");
    unit.is_wanted =
        unit.is_installed && (unit.is_enabled || !unit_has(&unit, "ActiveState", "inactive"));
    return unit;
}

void units_read(struct machine *machine)
{
    struct units *units = &machine->units;
    const char *instance = machine->peer.instance;
    /* sd_booted(3) makes the same test. */
    units->has_systemd = file_exists(machine->root, "/run/systemd/system");
    if (!units->has_systemd)
        return;
    units->daemon = unit_read("shimmerd", instance, "service");
    if (!*units->daemon.properties.text)
        return; /* systemd does not answer, and each further question could take as long. */
    units->socket = unit_read("shimmerd", instance, "socket");
    units->kms = unit_read("shimmer-kms", instance, "service");
    units->web = unit_read("shimmer-web", instance, "service");
    units->console = unit_read("shimmer-console", instance, "service");

    /* Each of these has Wants= on the daemon's. */
    units->daemon.is_enabled |=
        units->kms.is_enabled || units->web.is_enabled || units->console.is_enabled;
    units->daemon.is_wanted |= units->daemon.is_installed && units->daemon.is_enabled;
}

static void check_unit(const struct unit *unit, struct report *report)
{
    const char *name = unit->name;
    long restarts = strtol(unit_property(unit, "NRestarts").text, NULL, 10);
    if (!unit->is_installed)
        report_note(report, "%s is not installed", name);
    else if (unit_has(unit, "LoadState", "masked"))
        report_add(report, fault_if(unit->is_wanted),
                   string_format("sudo systemctl unmask %s", name).text, "%s is masked", name);
    /* The services have Restart=always, so one that fails is mostly seen waiting to restart. */
    else if (unit_has(unit, "ActiveState", "failed") || unit_has(unit, "SubState", "auto-restart"))
        report_fault(report, string_format("sudo systemctl restart %s", name).text,
                     "%s has failed (%s); mend any fault above first, and if it fails again, "
                     "\"sudo journalctl -b -u %s\" gives the cause",
                     name, unit_property(unit, "Result").text, name);
    else if (!unit->is_enabled)
        report_add(report, fault_if(unit->is_active),
                   string_format("sudo systemctl enable --now %s", name).text,
                   unit->is_active ? "%s is running, but will not start at the next boot"
                                   : "%s is not enabled",
                   name);
    else if (unit_has(unit, "ActiveState", "inactive"))
        report_fault(report, string_format("sudo systemctl start %s", name).text,
                     "%s starts at boot, but is stopped", name);
    else if (restarts > 0 || !unit->is_active)
        report_add(report, LEVEL_NOTE, string_format("sudo journalctl -b -u %s", name).text,
                   "%s is %s, and systemd has restarted it %ld times", name,
                   unit_property(unit, "ActiveState").text, restarts);
    else
        report_ok(report, "%s is running, and starts at boot", name);

    if (unit_has(unit, "NeedDaemonReload", "yes"))
        report_fault(
            report,
            string_format("sudo systemctl daemon-reload && sudo systemctl try-restart %s", name)
                .text,
            "the file of %s has changed since systemd read it", name);
}

/* A card has one DRM master, which a display server holds while its session is in front. */
static void check_desktop(struct report *report)
{
    struct unit manager = unit_read("display-manager", "default", "service");
    if (manager.is_active) {
        struct string name = unit_property(&manager, "Id");
        report_fault(report,
                     string_format("sudo systemctl set-default multi-user.target && "
                                   "sudo systemctl stop %s",
                                   string_quote(name.text).text)
                         .text,
                     "the display manager %s holds the screens, so shimmer-kms cannot", name.text);
        return;
    }
    struct string seat = program_output(ARGUMENTS("loginctl", "show-seat", "seat0"));
    struct string id = string_property(seat.text, "ActiveSession");
    if (!*id.text)
        return;
    struct string session = program_output(ARGUMENTS("loginctl", "show-session", id.text));
    if (string_has_word("x11 wayland", string_property(session.text, "Type").text))
        report_fault(
            report,
            string_format("sudo loginctl terminate-session %s", string_quote(id.text).text).text,
            "the desktop of %s holds the screens, so shimmer-kms cannot",
            string_property(session.text, "Name").text);
}

void check_units(const struct machine *machine, struct report *report)
{
    const struct units *units = &machine->units;
    if (!units->has_systemd) {
        report_note(report, "systemd is not running, so nothing here starts Shimmer at boot");
        return;
    }
    if (!*units->daemon.properties.text) {
        report_note(report, "systemctl does not answer, so the units were not checked");
        return;
    }
    check_unit(&units->daemon, report);
    if (unit_has(&units->socket, "ActiveState", "failed"))
        check_unit(&units->socket, report);
    check_unit(&units->kms, report);
    check_unit(&units->web, report);
    check_unit(&units->console, report);
    if (units->kms.is_wanted)
        check_desktop(report);
}
