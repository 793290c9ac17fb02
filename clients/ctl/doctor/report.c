#include "clients/ctl/doctor/report.h"

#include <stdarg.h>
#include <stdio.h>

#include "clients/ctl/doctor/string_value.h"
#include "clients/ctl/print.h"
#include "clients/shared/fields.h"
#include "common/text.h"

void report_add(struct report *report, enum level level, const char *cure, const char *format, ...)
{
    static const char *const names[] = {
        [LEVEL_OK] = "ok",
        [LEVEL_NOTE] = "note",
        [LEVEL_FAULT] = "fault",
    };
    struct string message, command = string_format("%s", cure ? cure : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    text_sanitize(message.text);
    text_sanitize(command.text);

    report->faults += level == LEVEL_FAULT;
    json_array_append_new(report->findings,
                          json_pack("{ss ss ss ss*}", "subject", report->subject, "level",
                                    names[level], "message", message.text, "cure",
                                    cure ? command.text : NULL));
}

/* A cure is never wrapped, so that it can be copied. */
static void print_finding(const json_t *finding)
{
    int column =
        printf("%-5s  %-7s  ", text_field(finding, "level"), text_field(finding, "subject"));
    print_wrapped(text_field(finding, "message"), column);
    if (*text_field(finding, "cure"))
        printf("%*s  %s\n", column, "", text_field(finding, "cure"));
}

void report_print(const struct report *report, bool as_json)
{
    if (as_json) {
        json_t *all = json_pack("{si sO}", "faults", report->faults, "findings", report->findings);
        print_json(all, false);
        json_decref(all);
        return;
    }
    size_t i;
    const json_t *finding;
    json_array_foreach(report->findings, i, finding)
        print_finding(finding);
    if (report->faults == 0)
        puts("\nNo faults were found.");
}
