/* Saving the universe of a stream: for a client, and as one part of a checkpoint. docs/service.md
 * gives the format of that. The stream must have been told that it is being saved. */
#pragma once

#include <stdio.h>

#include "daemon/life/hashlife/exporter.h"
#include "daemon/life/hashlife/runner.h"

/* Gives the outcome a reply, with the cells as its data. */
int runner_export(struct runner *runner, const struct board_config *config,
                  enum export_format format, bool in_line, struct outcome *outcome);

/* These do for one universe what a scene's save_state() and load_state() do. */
int runner_save(struct runner *runner, const struct board_config *config, json_t *parts,
                FILE *file);
int runner_load(struct runner *runner, const struct board_config *config, json_t *parts, FILE *file,
                struct error *err);
