/* The order in which screens take their places in a wall. */
#include <string.h>

#include "clients/kms/kiosk.h"

/* The order does not depend on which card came first. Screens that may not be real come last, so
 * that they never move the others. */
static bool comes_before(const struct screen *a, const struct screen *b)
{
    if (a->card->kind != b->card->kind)
        return a->card->kind < b->card->kind;
    if (a->undetected != b->undetected)
        return b->undetected;
    if (a->card != b->card)
        return strcmp(a->card_address, b->card_address) < 0;
    return a->connector_id < b->connector_id;
}

/* Named outputs come first, in the order of their naming. */
int64_t kiosk_tile_of(const struct kiosk *kiosk, const struct screen *screen)
{
    const struct kms_config *config = kiosk->config;
    const struct output_config *wanted = screen->config;
    if (wanted->transform.tile)
        return wanted->transform.tile;
    int64_t tile = 1;
    for (int i = 0; i < config->named_count && &config->named[i] != wanted; i++)
        tile += outputs_share_a_wall(&config->named[i], wanted);
    FOR_EACH_SCREEN(other, kiosk)
        tile +=
            wanted == &config->defaults && other->config == wanted && comes_before(other, screen);
    return tile;
}
