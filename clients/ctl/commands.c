#include "clients/ctl/commands.h"

#include <string.h>

static const struct command *const commands[] = {
    &status_command, &reload_command,   &snapshot_command,  &get_command,       &set_command,
    &keep_command,   &reset_command,    &undo_command,      &add_command,       &remove_command,
    &export_command, &import_command,   &describe_command,  &watch_command,     &pause_command,
    &resume_command, &next_command,     &jump_command,      &hours_command,     &open_command,
    &close_command,  &jobs_command,     &cancel_command,    &fractal_command,   &minibrot_command,
    &pi_command,     &life_run_command, &life_load_command, &life_save_command, &record_command,
    &touch_command,  &palettes_command, &doctor_command,
};

const struct command *command_at(size_t index)
{
    return index < COUNT_OF(commands) ? commands[index] : NULL;
}

const struct command *command_find(char *const *words, int count, int *used)
{
    for (size_t i = 0; count > 0 && i < COUNT_OF(commands); i++) {
        const char *name = commands[i]->name;
        size_t length = strlen(words[0]);
        if (strncmp(name, words[0], length) != 0)
            continue;
        *used = name[length] ? 2 : 1;
        if (*used == 1 ||
            (count > 1 && name[length] == ' ' && strcmp(name + length + 1, words[1]) == 0))
            return commands[i];
    }
    return NULL;
}
