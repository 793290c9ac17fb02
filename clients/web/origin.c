#include "clients/web/origin.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>

#include "common/text.h"

static bool is_this_machine(const char *host, const char *hostname)
{
    bool bracketed = *host == '[';
    host += bracketed;
    char name[NI_MAXHOST], local[NI_MAXHOST];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(host, bracketed ? "]" : ":"), host);
    snprintf(local, sizeof local, "%.*s.local", (int)strcspn(hostname, "."), hostname);
    struct in6_addr address;
    return inet_pton(bracketed ? AF_INET6 : AF_INET, name, &address) == 1 ||
           strcasecmp(name, "localhost") == 0 || strcasecmp(name, hostname) == 0 ||
           strcasecmp(name, local) == 0;
}

bool origin_is_own(const char *origin, const char *host, const char *hostname, const char *trusted)
{
    if (!origin || (trusted && strcasecmp(origin, trusted) == 0))
        return true;
    return host && text_starts_with(origin, "http://") &&
           strcasecmp(origin + strlen("http://"), host) == 0 && is_this_machine(host, hostname);
}
