/* The command that examines the machine: it gathers the facts, runs each check, and prints. */
#include <stdio.h>
#include <stdlib.h>
#ifdef HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

#include "clients/ctl/commands.h"
#include "clients/ctl/doctor/machine.h"
#include "clients/ctl/print.h"
#include "clients/shared/fields.h"
#include "common/cli.h"

/* shimmerctl and shimmerd are built and packaged together. */
#ifdef HAVE_CUDA
enum { BUILT_CUDA_MAJOR = CUDART_VERSION / 1000 };
#else
enum { BUILT_CUDA_MAJOR = 0 };
#endif

enum { CUDA_MAJOR_MAX = 99 };

static const struct param own_flags[] = {
    { PARAM_UNREAD("config", text), NULL, "the configuration to check",
      .default_help = "the service's", .placeholder = "FILE" },
    { PARAM_UNREAD("cuda", whole), NULL, "the major version of CUDA to check for (0 is none)", 0,
      CUDA_MAJOR_MAX, .default_help = "this build's" },
    { PARAM_UNREAD("root", text), NULL,
      "read /sys, /proc, /dev, /etc and the rest under this folder", .placeholder = "DIR" },
    { 0 },
};

static const struct {
    const char *subject;
    void (*run)(const struct machine *machine, struct report *report);
} checks[] = {
    { "config", check_config },   { "gpu", check_gpu },     { "devices", check_devices },
    { "screens", check_screens }, { "touch", check_touch }, { "shm", check_shm },
    { "groups", check_groups },   { "units", check_units }, { "clock", check_clock },
    { "daemon", check_daemon },
};

static const char *flag_value(const struct request *request, const char *name)
{
    return json_string_value(json_object_get(request->parameters, name));
}

static int run_doctor(const struct request *request, struct error *err)
{
    struct machine machine = {
        .root = text_field(request->parameters, "root"),
        .peer = request->daemon,
        .cuda_major = (int)cli_whole("--cuda", flag_value(request, "cuda"), 0, CUDA_MAJOR_MAX,
                                     BUILT_CUDA_MAJOR),
    };
    if (!file_exists(machine.root, "/."))
        cli_refuse("--root: %s is not a folder; name one that holds sys, proc, dev and etc",
                   machine.root);
    machine.peer.timeout_seconds = MIN(machine.peer.timeout_seconds, PROGRAM_TIMEOUT_SECONDS);
    units_read(&machine);
    settings_read(&machine, flag_value(request, "config"));
    gpu_read(&machine);
    status_read(&machine);

    struct report report = { .findings = json_array() };
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        report.subject = checks[i].subject;
        checks[i].run(&machine, &report);
    }
    report_print(&report, request->json);
    json_decref(report.findings);
    json_decref(machine.status);

    int r = print_flush(err);
    if (r == 0 && report.faults > 0)
        r = FAIL(err, -EIO, "%d %s found; apply the first cure, and run the doctor again",
                 report.faults, report.faults == 1 ? "fault was" : "faults were");
    return r;
}

const struct command doctor_command = {
    "doctor",
    "Status",
    "check this machine, and give the command that mends each fault",
    .own_flags = own_flags,
    .run = run_doctor,
};
