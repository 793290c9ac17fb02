/* The commands that set, keep, reset and undo the keys of one stream. Each can be undone, but for
 * the last. If what they keep cannot be stored, they change nothing. */
#pragma once

#include "daemon/stream/stream_command.h"

stream_action command_set, command_keep, command_reset, command_undo;

/* Changes keys as Set does, heeding the command's `keep` and `merge`, and replies with the stream.
 * This is for other commands that come down to a change of keys. */
int command_change_keys(struct stream_command *command, struct stream *stream, json_t *changes,
                        struct renderer_options options);
