/* The commands that act on the list of streams: adding, removing, exporting and importing. */
#pragma once

#include "daemon/stream/stream_command.h"

list_action command_add_stream, command_remove_stream, command_export, command_import;
