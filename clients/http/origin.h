/* Telling a server's own pages from another site's, which a browser lets send requests to any
 * server. */
#pragma once

#include <stdbool.h>

/* The addresses by which a browser may know the server. */
struct site {
    const char *scheme;   /* "http://" or "https://" */
    const char *hostname; /* the machine's */
    const char *origin;   /* one more origin, or NULL */
};

/* Exits unless `origin`, the value of --origin, is NULL or one that a browser could send. */
void origin_check_flag(const char *origin);

/* Whether a request's Host header, which may be NULL, is a number, localhost, the machine's name or
 * that of the further origin. Another site can point any other name at this machine. */
bool host_is_own(const struct site *site, const char *host);

/* Whether a request's Origin header is the further origin, or else the address that the request was
 * sent to, on this machine. A request with no origin does not come from a page, and is accepted. */
bool origin_is_own(const struct site *site, const char *origin, const char *host);
