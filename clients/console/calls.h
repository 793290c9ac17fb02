/* Passing the page's calls on to the daemon, which checks every value. */
#pragma once

#include "clients/console/console.h"

/* Calls a method of the daemon, with the request's body as its fields, and answers with the reply.
 * A picture comes as a JPEG in base64, under "jpeg", with its "location" as a file parameter. A
 * file comes as the whole answer. */
struct answer call_method(struct request *request, const char *name);

/* Answers with all that the page shows: the health, and either "away" with the reason why the
 * daemon does not answer, or its "status", "streams" and "jobs". */
struct answer report_state(struct request *request);
