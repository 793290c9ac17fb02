/* The facts that several checks share, and the checks. Nothing here changes the machine. */
#pragma once

#include "clients/ctl/doctor/files.h"
#include "clients/ctl/doctor/program.h"
#include "clients/ctl/doctor/report.h"
#include "clients/shared/varlink.h"

struct unit {
    char name[80];
    struct string properties; /* as "systemctl show" prints them */
    bool is_installed, is_enabled, is_active;
    bool is_wanted; /* it is enabled, or somebody has started it */
};

struct units {
    bool has_systemd;
    struct unit daemon, socket, kms, web, console;
};

struct settings {
    struct string path;          /* "" for the built-in configuration */
    struct string readable_path; /* the same file, under the root */
    bool is_given;               /* by --config */
    size_t ring_bytes;           /* of all the streams; 0 if the configuration could not be read */
    struct string ring_group;
    bool wants_cpu, has_hours;
};

struct gpu {
    bool is_jetson;
    bool is_usable;   /* Shimmer can be built for it, and is not configured to do without */
    bool has_driver;  /* NVIDIA's own */
    bool has_outputs; /* that nvidia-drm can drive */
};

struct machine {
    const char *root; /* for the functions of files.h */
    struct peer peer;
    int cuda_major; /* of the toolkit that shimmerd was built with, or 0 for none */
    struct units units;
    struct settings settings;
    struct gpu gpu;
    json_t *status; /* the daemon's reply to Status, or NULL */
    int status_result;
    struct error status_error;
};

/* These gather facts, in this order, before any check runs. The caller releases `status`. */
void units_read(struct machine *machine);
void settings_read(struct machine *machine, const char *given_path);
void gpu_read(struct machine *machine);
void status_read(struct machine *machine);

/* Each is in the file of its name. */
void check_config(const struct machine *machine, struct report *report);
void check_gpu(const struct machine *machine, struct report *report);
void check_devices(const struct machine *machine, struct report *report);
void check_screens(const struct machine *machine, struct report *report);
void check_touch(const struct machine *machine, struct report *report);
void check_shm(const struct machine *machine, struct report *report);
void check_groups(const struct machine *machine, struct report *report);
void check_units(const struct machine *machine, struct report *report);
void check_clock(const struct machine *machine, struct report *report);
void check_daemon(const struct machine *machine, struct report *report);

/* In units.c. */
struct string unit_property(const struct unit *unit, const char *name);

/* In groups.c: the user that the unit runs as if it is wanted, and otherwise the caller. */
struct string unit_user(const struct unit *unit);

/* In groups.c: adds a fault if a file exists that unit_user() may not use. `access` has S_IROTH for
 * reading and S_IWOTH for writing. */
void check_access(const struct machine *machine, struct report *report, const struct unit *unit,
                  const char *path, mode_t access);
