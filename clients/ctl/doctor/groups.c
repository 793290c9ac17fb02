/* Users and groups: whether the services and the caller may reach what they need. */
#include <grp.h>
#include <stdlib.h>
#include <string.h>

#include "clients/ctl/doctor/machine.h"

static struct string caller_name(void)
{
    return program_output(ARGUMENTS("id", "-un"));
}

/* id fails if one group has no name, but still lists the others. */
static struct string caller_groups(void)
{
    return program_run(ARGUMENTS("id", "-Gn")).output;
}

/* The groups that the user would have after logging in; "" if there is no such user. */
static struct string listed_groups(const char *user)
{
    return program_output(ARGUMENTS("id", "-Gn", "--", user));
}

struct string unit_user(const struct unit *unit)
{
    if (!unit->is_wanted)
        return caller_name();
    struct string user = unit_property(unit, "User");
    return *user.text ? user : (struct string){ "root" };
}

/* The groups of unit_user(). */
static struct string unit_groups(const struct unit *unit)
{
    if (!unit->is_wanted)
        return caller_groups();
    return string_format("%s %s %s", listed_groups(unit_user(unit).text).text,
                         unit_property(unit, "Group").text,
                         unit_property(unit, "SupplementaryGroups").text);
}

/* The command after which unit_user() has the group. */
static struct string join_cure(const struct unit *unit, const char *group)
{
    struct string user = unit_user(unit), quoted = string_quote(group);
    struct string next = unit->is_wanted ? string_format("sudo systemctl restart %s", unit->name)
                                         : string_format("newgrp %s", quoted.text);
    if (string_has_word(listed_groups(user.text).text, group))
        return next;
    return string_format("sudo usermod -aG %s %s && %s", quoted.text, string_quote(user.text).text,
                         next.text);
}

void check_access(const struct machine *machine, struct report *report, const struct unit *unit,
                  const char *path, mode_t access)
{
    struct stat status;
    if (!file_stat(machine->root, path, &status) || (status.st_mode & access) == access)
        return;
    struct string user = unit_user(unit);
    struct string id = program_output(ARGUMENTS("id", "-u", "--", user.text));
    uid_t uid = (uid_t)strtoul(id.text, NULL, 10);
    if (!*id.text || uid == 0 || uid == status.st_uid)
        return; /* check_groups() reports a user that does not exist. */

    const struct group *entry = getgrgid(status.st_gid);
    struct string group =
        entry ? string_format("%s", entry->gr_name) : string_format("%u", status.st_gid);
    bool group_may = (status.st_mode >> 3 & access) == access;
    if (group_may && string_has_word(unit_groups(unit).text, group.text))
        return;
    /* Joining root's group would give away far more than this file. */
    struct string cure = group_may && status.st_gid != 0
                             ? join_cure(unit, group.text)
                             : string_format("sudo chmod o+%s %s", access & S_IWOTH ? "rw" : "r",
                                             string_quote(path).text);
    report_fault(report, cure.text, "the user %s may not open %s, which has mode %o and group %s",
                 user.text, path, status.st_mode & ALLPERMS, group.text);
}

/* Returns whether the unit is wanted and has a user. */
static bool check_unit_user(const struct unit *unit, struct report *report)
{
    if (!unit->is_wanted)
        return false;
    struct string user = unit_user(unit);
    if (*listed_groups(user.text).text)
        return true;
    report_fault(report,
                 string_has_word("shimmer shimmer-view", user.text)
                     ? "sudo systemd-sysusers"
                     : string_format("sudo useradd --system %s", string_quote(user.text).text).text,
                 "%s runs as the user %s, who does not exist", unit->name, user.text);
    return false;
}

static void check_services(const struct machine *machine, struct report *report)
{
    const struct units *units = &machine->units;
    struct string group = machine->settings.ring_group;
    if (!*group.text)
        group = unit_property(&units->daemon, "Group");
    const struct unit *all[] = { &units->daemon, &units->kms, &units->web, &units->console };
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (!check_unit_user(all[i], report) || !*group.text)
            continue;
        struct string user = unit_user(all[i]);
        if (strcmp(user.text, "root") != 0 &&
            !string_has_word(unit_groups(all[i]).text, group.text))
            report_fault(report, join_cure(all[i], group.text).text,
                         "%s runs as %s, who is not in the frames' group %s", all[i]->name,
                         user.text, group.text);
    }
}

static void check_caller(const struct machine *machine, struct report *report)
{
    struct string user = caller_name(),
                  group = unit_property(&machine->units.socket, "SocketGroup");
    if (!*group.text || strcmp(user.text, "root") == 0 ||
        string_has_word(caller_groups().text, group.text))
        report_ok(report, "%s may command the service", user.text);
    else
        report_fault(report, join_cure(&(struct unit){ 0 }, group.text).text,
                     string_has_word(listed_groups(user.text).text, group.text)
                         ? "%s has joined the group %s, but has not logged in again since"
                         : "%s is not in the group %s, and so may not command the service",
                     user.text, group.text);
}

void check_groups(const struct machine *machine, struct report *report)
{
    check_services(machine, report);
    if (machine->units.daemon.is_wanted)
        check_caller(machine, report);
    else
        report_note(report, "the service is not in use, so you need not join its group");
}
