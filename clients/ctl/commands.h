/* The list of commands. To add one, define it and give it a row in commands.c. */
#pragma once

#include "clients/ctl/command.h"

extern const struct command status_command, reload_command, snapshot_command, get_command,
    set_command, describe_command, watch_command, pause_command, resume_command, next_command,
    jump_command, hours_command, open_command, close_command, jobs_command, cancel_command,
    fractal_command, minibrot_command, pi_command, life_run_command, life_load_command,
    life_save_command, record_command, touch_command, doctor_command, palettes_command,
    keep_command, reset_command, undo_command, add_command, remove_command, export_command,
    import_command;

/* In the order of --help. NULL past the last. */
const struct command *command_at(size_t index);

/* Finds the command that the first one or two words name, and sets `*used` to how many that is.
 * Returns NULL if there is none. */
const struct command *command_find(char *const *words, int count, int *used);
