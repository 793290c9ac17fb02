/* Slows the guessing of the password. After three wrong guesses an address must wait a second, and
 * twice as long after each further one, up to five minutes. */
#pragma once

#include <netinet/in.h>
#include <stdint.h>

enum { THROTTLE_ADDRESSES_MAX = 64 };

struct guesser {
    struct in6_addr address;
    int failures;
    int64_t failed_ns;
};

/* Starts as zeros. Addresses that find no place share the last, so that a client gains nothing by
 * using ever more of them. */
struct throttle {
    struct guesser guessers[THROTTLE_ADDRESSES_MAX + 1];
};

/* Returns the record of an address. An hour after its last wrong guess, that starts afresh. */
struct guesser *throttle_find(struct throttle *throttle, const struct in6_addr *address,
                              int64_t now_ns);

/* The whole seconds until it may guess again, or 0 if it may now. */
int guesser_wait_seconds(const struct guesser *guesser, int64_t now_ns);
