/* Life-like rules, as people and pattern files write them. */
#pragma once

#include "daemon/params/types.h"

enum { BOARD_SIDE_MAX = 1 << 20 };

enum edges { EDGES_TORUS, EDGES_DEAD };

struct rule {
    struct life_rule counts;
    /* From Golly's suffixes ":T80,60" and ":P80,60". With no suffix, the size is 0 x 0. */
    struct size board;
    enum edges edges;
};

enum { RULE_TEXT_SIZE = sizeof "B012345678/S012345678" };

extern const struct param_type rule_type; /* struct rule */

/* Takes B3/S23, b3s23, S23/B3, 23/3 and a few names. */
int rule_parse(const char *text, struct rule *rule, struct error *err);

/* Writes the B3/S23 form. */
void rule_format(struct life_rule counts, char text[RULE_TEXT_SIZE]);
