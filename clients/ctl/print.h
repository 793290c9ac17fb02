/* Writing to standard output. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "common/error.h"

/* Prints one line of JSON. Unless `exact`, real numbers are rounded to 15 digits. */
void print_json(const json_t *value, bool exact);

/* Returns a key's value as it would be typed after KEY=, which for null is nothing. The caller
 * frees the text. Exits if memory runs out. */
char *value_text(const json_t *value);

/* Appends ", LOW to HIGH" to the text. A huge power of two is written as one. */
void append_range(char *text, size_t size, double low, double high);

/* Prints text and a newline, starting at `column` and wrapping back to it. */
void print_wrapped(const char *text, int column);

/* Flushes standard output, and fails if anything could not be written. */
int print_flush(struct error *err);
