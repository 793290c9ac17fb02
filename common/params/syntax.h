/* libconfig's syntax, kept from the places where it would misread a file in silence. */
#pragma once

#include <jansson.h>
#include <libconfig.h>

#include "common/bytes.h"

/* Parses `text`, which it alters, into `tree`. On failure, `*line` is where. */
int syntax_parse(struct bytes *text, config_t *tree, int *line, struct error *err);

/* NULL if memory runs out. */
json_t *syntax_to_json(const config_setting_t *setting);
