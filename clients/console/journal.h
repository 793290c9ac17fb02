/* The record of changes, on standard error, which systemd puts in the journal. */
#pragma once

#include <jansson.h>

/* Returns a call's fields as one line, which the caller frees, or NULL if memory runs out. A file
 * is given by its size, and a long text by its start and its size. */
char *journal_describe(json_t *fields);

/* Writes who made a change, the method and its fields. */
void journal_change(const char *client, const char *method, json_t *fields);
