/* Golly's notations for rules on a block of 3 x 3 cells. */
#pragma once

#include "gpu/life/life_rule.h"

/* The longest is a MAP string with 256 states. */
enum { RULE_STRING_SIZE = sizeof "MAP" + 86 + sizeof "/256" };

/* Reads counts (B3/S23, 23/3, B24), Hensel's letters (B2-a/S12), a hexagonal or von Neumann rule
 * (B2/S34H, B2/S013V), a MAP string, the Generations form of any of these (345/2/4, B2/S345/C4,
 * g4b2s345), or one of Wolfram's rules (W22). The text has no spaces. A rule that depends only on
 * the count of all eight neighbours is never `mapped`, however it is written. */
bool rule_string_parse(const char *text, struct life_rule *rule);

/* Writes the rule as Golly does. */
void rule_string_format(const struct life_rule *rule, char text[RULE_STRING_SIZE]);
