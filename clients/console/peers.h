/* The health and the pictures of other kiosks, fetched from their shimmer-web when a page asks. */
#pragma once

#include "clients/console/console.h"

/* Answers { "peers" }. Each has "url", perhaps "name", and either "health", which is its
 * /streams.json as it came, or "away" with the reason why there is none. */
struct answer report_peers(struct request *request);

/* Answers with a small picture of a stream, from the peer whose place in the list, counted from 0,
 * is the URL's argument `peer`. */
struct answer relay_snapshot(struct request *request, const char *stream);
