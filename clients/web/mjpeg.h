/* An MJPEG response: one JPEG after another. */
#pragma once

#include <microhttpd.h>

#include "clients/http/jpeg_cache.h"

#define MJPEG_TYPE "multipart/x-mixed-replace; boundary=frame"

/* If `after` is NULL, the response lasts for as long as the client stays. Otherwise the response is
 * a short segment, in which each part has an entity tag and no frame is repeated; `after` is the
 * tag of the frame that the client already has, or empty. Returns NULL if memory runs out. */
struct MHD_Response *mjpeg_create(struct server *server, const char *stream, const char *after);
