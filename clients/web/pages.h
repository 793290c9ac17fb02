/* The HTML pages. Each is one document, with the shared style and script inside it. */
#pragma once

#include <stdio.h>

#include "clients/http/health.h"

void pages_print_overview(FILE *file);

/* The page finds its stream's name in its own URL. */
void pages_print_view(FILE *file);

/* The same page, which also sends its touches to the stream. */
void pages_print_touch_view(FILE *file);

/* Prints the page for a request for `url` that has failed: the message as text, and a link to each
 * stream. */
void pages_print_error(FILE *file, const char *url, const char *message,
                       const struct health *health);
