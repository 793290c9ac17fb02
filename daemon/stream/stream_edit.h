/* Turns the values of a call to Set into plain changes of a stream's keys. */
#pragma once

#include "daemon/stream/stream_config.h"

/* Gives a new object of changes. A file's description, as Get gives it, is replaced by the file of
 * that description which the stream holds. If `item` is not 0, the values are keys of that item of
 * a playlist, counted from 1, and they become a change of `items`. */
int stream_edit_resolve(const struct stream_config *config, json_t *values, int64_t item,
                        struct account account, json_t **changes, struct error *err);
