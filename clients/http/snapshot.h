/* The answer to a request for a stream's newest frame. */
#pragma once

#include "clients/http/answer.h"
#include "clients/http/server.h"

bool stream_is_live(const struct server *server, const char *stream);

/* Makes a JPEG, or a 304 if the request's If-None-Match names the newest frame. The URL's argument
 * `size`, "small" or "medium", shrinks a large frame. Returns false if the stream has no frame. */
bool snapshot_answer(struct server *server, struct MHD_Connection *connection, const char *stream,
                     struct answer *answer);
