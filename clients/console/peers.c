#include "clients/console/peers.h"

#include <stdlib.h>
#include <string.h>

#include "clients/console/fetch.h"
#include "clients/console/json_answer.h"
#include "common/json_shape.h"
#include "common/number.h"

#define HEALTH_BYTES_MAX (64 * KIB)
/* An older shimmer-web does not shrink its snapshots. */
#define SNAPSHOT_BYTES_MAX (8 * MIB)

static json_t *parse_health(struct fetch *fetch)
{
    if (*fetch->failure.text)
        return NULL;
    json_t *health = NULL;
    if (fetch->body.data && json_check_shape(fetch->body.data, &fetch->failure) == 0)
        health = json_loads(fetch->body.data, 0, NULL);
    if (json_is_array(json_object_get(health, "streams")))
        return health;
    json_decref(health);
    error_set(&fetch->failure, "what answers there is not shimmer-web; check the list of peers");
    return NULL;
}

struct answer report_peers(struct request *request)
{
    const struct peer_list *list = &request->console->peers;
    struct fetch fetches[PEERS_MAX];
    for (int i = 0; i < list->count; i++) {
        fetches[i] = (struct fetch){ .bytes_max = HEALTH_BYTES_MAX };
        snprintf(fetches[i].url, FETCH_URL_SIZE, "%sstreams.json", list->kiosks[i].url);
    }
    if (list->count > 0)
        fetch_all(fetches, list->count);

    json_t *peers = json_array();
    for (int i = 0; i < list->count; i++) {
        const struct kiosk *kiosk = &list->kiosks[i];
        json_t *health = parse_health(&fetches[i]);
        json_array_append_new(peers, json_pack("{ss ss* so* ss*}", "url", kiosk->url, "name",
                                               *kiosk->name ? kiosk->name : NULL, "health", health,
                                               "away", health ? NULL : fetches[i].failure.text));
        bytes_finish(&fetches[i].body);
    }
    return json_answer(MHD_HTTP_OK, json_pack("{so}", "peers", peers));
}

struct answer relay_snapshot(struct request *request, const char *stream)
{
    const struct peer_list *list = &request->console->peers;
    const char *text = request_argument(request->connection, "peer");
    int64_t index;
    if (!scan_whole(&text, &index) || *text || index < 0 || index >= list->count)
        return refusal(MHD_HTTP_NOT_FOUND, "there is no such peer");
    struct fetch fetch = { .bytes_max = SNAPSHOT_BYTES_MAX };
    snprintf(fetch.url, sizeof fetch.url, "%ssnapshot/%s.jpg?size=small", list->kiosks[index].url,
             stream);
    fetch_all(&fetch, 1);
    if (!*fetch.failure.text &&
        (fetch.body.size < 3 || memcmp(fetch.body.data, "\xff\xd8\xff", 3) != 0))
        error_set(&fetch.failure, "its picture is no JPEG");
    struct answer answer = *fetch.failure.text ? error_answer(MHD_HTTP_BAD_GATEWAY, &fetch.failure)
                                               : bytes_answer(MHD_HTTP_OK, "image/jpeg",
                                                              fetch.body.data, fetch.body.size);
    bytes_finish(&fetch.body);
    return answer;
}
