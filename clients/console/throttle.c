#include "clients/console/throttle.h"

#include "common/base.h"
#include "common/clock.h"

#define FORGET_NS (3600 * NS_PER_S)

enum { FREE_GUESSES = 3, WAIT_SECONDS_MAX = 300 };

struct guesser *throttle_find(struct throttle *throttle, const struct in6_addr *address,
                              int64_t now_ns)
{
    struct guesser *shared = &throttle->guessers[THROTTLE_ADDRESSES_MAX], *place = shared;
    for (struct guesser *guesser = throttle->guessers; guesser <= shared; guesser++) {
        if (now_ns > guesser->failed_ns + FORGET_NS)
            guesser->failures = 0;
        if (guesser->failures == 0)
            place = MIN(place, guesser);
        else if (IN6_ARE_ADDR_EQUAL(&guesser->address, address))
            return guesser;
    }
    place->address = *address;
    return place;
}

int guesser_wait_seconds(const struct guesser *guesser, int64_t now_ns)
{
    if (guesser->failures < FREE_GUESSES)
        return 0;
    int64_t seconds = MIN(1 << MIN(guesser->failures - FREE_GUESSES, 16), WAIT_SECONDS_MAX);
    return (int)DIVIDE_UP(MAX(guesser->failed_ns + seconds * NS_PER_S - now_ns, 0), NS_PER_S);
}
