/* Takes each request from its headers to its answer. */
#pragma once

#include <microhttpd.h>

/* libmicrohttpd's request handler, and its callback for the end of a request. `console` is the
 * struct console. They run on the connection's own thread, and may block. */
enum MHD_Result routes_answer(void *console, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_bytes, void **state);
void routes_complete(void *console, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode reason);
