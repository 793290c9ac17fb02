/* Checking the keys of an unbounded universe. Streams and jobs share this. */
#pragma once

#include "daemon/life/board.h"

#define MACROCELL_NEEDS_UNBOUNDED                                                            \
    "a macrocell file holds an unbounded universe, and this is a board; save it as RLE, or " \
    "choose unbounded edges"

/* After board_validate_rule(): whether a pattern that no board can hold should get an unbounded
 * universe. It does if the rule allows, and nothing else has been asked for. */
bool unbounded_is_allowed(const struct board_config *config, const json_t *given);

/* In place of board_validate_cells(). A soup fills `board`, which must have a size by now. A
 * pattern's `place_x` and `place_y` then say where it goes. */
int unbounded_validate(struct board_config *config, const json_t *given, struct error *err);

static inline bool is_unbounded(const struct board_config *config)
{
    return config->edges == EDGES_UNBOUNDED;
}
