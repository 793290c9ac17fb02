/* The commands that load a pattern into a stream of Life, and save its cells. */
#pragma once

#include "daemon/stream/stream_command.h"

stream_action command_life_load, command_life_save;
