/* Maps each URL to its response. */
#pragma once

#include <microhttpd.h>

/* libmicrohttpd's request handler. `context` is the struct web. It runs on the connection's own
 * thread, and may block. */
enum MHD_Result routes_answer(void *context, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_bytes, void **state);
