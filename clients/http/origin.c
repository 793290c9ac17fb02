#include "clients/http/origin.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>

#include "common/cli.h"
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

void origin_check_flag(const char *origin)
{
    if (origin && (!(text_starts_with(origin, "http://") || text_starts_with(origin, "https://")) ||
                   strchr(strstr(origin, "//") + 2, '/')))
        cli_refuse("--origin: give the scheme, the host and any port, with no slash after them, "
                   "as in https://kiosk.example.org");
}

bool host_is_own(const struct site *site, const char *host)
{
    return host && (is_this_machine(host, site->hostname) ||
                    (site->origin && strcasecmp(host, strstr(site->origin, "//") + 2) == 0));
}

bool origin_is_own(const struct site *site, const char *origin, const char *host)
{
    if (!origin || (site->origin && strcasecmp(origin, site->origin) == 0))
        return true;
    return host && text_starts_with(origin, site->scheme) &&
           strcasecmp(origin + strlen(site->scheme), host) == 0 &&
           is_this_machine(host, site->hostname);
}
