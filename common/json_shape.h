/* A limit on JSON text from outside, checked before the parser runs, in which each value takes far
 * more memory than its text does. */
#pragma once

#include "common/error.h"

/* Refuses text that nests too deep or has too many values. It need not be valid JSON. */
int json_check_shape(const char *text, struct error *err);

/* Returns the quote that closes the string which opens at `text`, or else the end of the text. */
const char *json_string_end(const char *text);
