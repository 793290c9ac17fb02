/* A command is one method of the daemon, with each of its flags a field. */
#pragma once

#include "clients/ctl/output.h"
#include "clients/ctl/varlink.h"

struct request {
    char **operands; /* those after the command's name */
    int operand_count;
    json_t *parameters; /* the flags, to begin with */
    struct output output;
    bool json;
    json_t *paths; /* of the files that were sent, by field, for messages */
};

struct command {
    const char *name, *method;
    const char *usage; /* what follows the name */
    int operands_min, operands_max;
    const char *const *flags; /* ends in NULL; or NULL */
    unsigned formats;         /* of enum format, that -o may name */
    bool needs_output, is_job;

    /* Each may be NULL. The first adds the operands to the parameters. The second gives the reply
     * if no daemon is needed for it, and otherwise NULL. The third tells a person the result, and
     * the last adds to what --json prints. */
    int (*prepare)(struct request *request, struct error *err);
    json_t *(*answer)(const struct request *request);
    int (*print)(const struct request *request, const struct reply *reply, struct error *err);
    void (*extend_json)(const struct request *request, const struct reply *reply);
};

#define FLAGS(...) .flags = ((const char *const[]){ __VA_ARGS__, NULL })

/* In streams.c. */
extern const struct command status_command, reload_command, snapshot_command, set_command,
    pause_command, resume_command, next_command;

/* In jobs.c. */
extern const struct command jobs_command, cancel_command;

/* In files of their own. */
extern const struct command fractal_command, pi_command;

/* In life.c. */
extern const struct command life_run_command, life_load_command, life_save_command;

/* Values travel as they were typed, so the daemon alone decides what they mean. */
void set_text(json_t *object, const char *field, const char *text);

/* Takes the first operand as the stream. It has this form to serve as `prepare`. */
int request_name_stream(struct request *request, struct error *err);

/* Reads a file into a field of `object`: the daemon never opens a path that a client names. */
int request_attach_file(struct request *request, json_t *object, const char *field,
                        const char *path, struct error *err);
