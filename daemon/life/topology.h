/* The size of a board and the way its edges are joined, as Golly's rule suffixes give them. */
#pragma once

#include "common/error.h"
#include "gpu/backend.h"
#include "gpu/kernels/life_edges.h"

/* In the order of the choices of the key `edges`. */
enum edges {
    EDGES_TORUS,
    EDGES_DEAD,
    EDGES_UNBOUNDED,
    EDGES_KLEIN,
    EDGES_CROSS,
    EDGES_SPHERE,
    EDGES_TUBE,
};

struct topology {
    struct size board; /* a side is 0 if it has no bound */
    enum edges edges;
    struct life_edges seams;
};

enum { TOPOLOGY_TEXT_SIZE = sizeof "K1048576*+1048576,1048576" };

/* Parses what follows the colon: T80,60, T80+5,60, T0,60, P80,60, K80*,60, C80,60 or S80. Returns 0
 * or -EINVAL. */
int topology_parse(const char *text, struct topology *topology, struct error *err);
void topology_format(const struct topology *topology, char text[TOPOLOGY_TEXT_SIZE]);

/* The topology of a board with these edges. A suffix of the same kind says which of them are
 * joined, twisted or shifted. */
struct topology topology_of(enum edges edges, struct size board, const struct topology *suffix);

const char *edges_name(enum edges edges);

/* Whether a rule had a suffix that bounds its board. */
static inline bool topology_is_bounded(const struct topology *topology)
{
    return topology->board.width || topology->board.height;
}

/* Whether it is a torus with no shift, or has no seams. */
static inline bool topology_is_plain(const struct topology *topology)
{
    return life_edges_are_dead(&topology->seams) || life_edges_are_torus(&topology->seams);
}
