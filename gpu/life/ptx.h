/* Writes a rule's network into a kernel's PTX, the text that NVIDIA's driver compiles.
 *
 * The template holds several kernels, in which these made-up instructions stand for the rule. Each
 * is written as a comment, so that the template is valid PTX.
 *
 *   shimmer.planes R;              sets R to the number of planes
 *   shimmer.sums R;                sets R to 1 if the rule only counts neighbours, and else to 0
 *   shimmer.rule OUT... IN...;     sets each output of the network from all of its inputs */
#pragma once

#include "gpu/life/network.h"

/* Returns a module of the kernel called `entry` alone, which the caller frees. Returns NULL if
 * memory runs out or the template has no such kernel. */
char *ptx_for_network(const char *template_text, const char *entry, const struct network *network,
                      bool only_sums);
