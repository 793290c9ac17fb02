/* A reader for each pattern format. Each is a pattern_builder_reader. */
#pragma once

#include "daemon/life/formats/pattern_builder.h"

enum { STATE_LETTERS = 'X' - 'A' + 1 }; /* with which RLE and MCell write the states */

int read_rle(struct pattern_builder *builder, struct error *err);
int read_plaintext(struct pattern_builder *builder, struct error *err); /* and Life 1.05 */
int read_life_106(struct pattern_builder *builder, struct error *err);
int read_mcell(struct pattern_builder *builder, struct error *err);
int read_macrocell(struct pattern_builder *builder, struct error *err);

/* Gives `flat`, which starts as zeros, the runs of a pattern that is a tree. Returns 0, -ENOMEM, or
 * -EINVAL if they would be past a limit. */
int macrocell_flatten(const struct pattern *source, struct pattern *flat, struct error *err);
