/* The operator's list of other kiosks. The console fetches from no other address. */
#pragma once

#include "common/error.h"

enum { PEERS_MAX = 64, PEER_URL_SIZE = 256, PEER_NAME_SIZE = 128 };

struct kiosk {
    char url[PEER_URL_SIZE];   /* of its shimmer-web, ending in a slash */
    char name[PEER_NAME_SIZE]; /* empty if the list gives none */
};

struct peer_list {
    struct kiosk kiosks[PEERS_MAX];
    int count;
};

/* Each line of the file is an address, and perhaps a name after it. "#" starts a comment line. An
 * address with no scheme is taken as http, and if it has no port either, as on port 8080. */
int peer_list_parse(struct peer_list *list, const char *file_param, struct error *err);
int peer_list_read(struct peer_list *list, const char *path, struct error *err);
