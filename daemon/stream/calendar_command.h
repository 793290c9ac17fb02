/* The commands about what a stream shows when: its opening hours and its playlist's items. */
#pragma once

#include "daemon/stream/stream_command.h"

stream_action command_hours, command_open, command_close, command_jump;
