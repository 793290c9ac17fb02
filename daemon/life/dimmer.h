/* Lowers the contrast of a palette while a picture would otherwise flash. No two of the dimmed
 * colours differ by enough to make a general or a red flash as WCAG 2.3.1 defines them, so the
 * picture may then change in any way and still stay sharp. */
#pragma once

#include "daemon/render/palette.h"

enum flash_risk {
    RISK_NONE,
    RISK_SOON, /* there is time to dim gently */
    RISK_NOW,
};

/* Starts as zeros. */
struct dimmer {
    double amount; /* from 0 to 1 */
    double hold_seconds;
};

/* Dims at once, and brightens only after a pause, so that the dimming is no flash itself. */
void dimmer_step(struct dimmer *dimmer, enum flash_risk risk, double elapsed);

struct dimmed_palette {
    uint32_t full[COLORMAP_SIZE], dim[COLORMAP_SIZE];
    uint32_t loaded_weight;
};

/* `colours` are those of a colormap, whose first is the background. */
void dimmed_palette_init(struct dimmed_palette *dimmed, const uint32_t colours[COLORMAP_SIZE]);

/* Whether the colours of a cell that blinks, smoothed by its trail, are still enough to flash. */
bool dimmed_palette_is_steep(const struct dimmed_palette *dimmed);

/* Brings a colormap, which at first holds the whole palette, up to date with the dimmer. */
void dimmed_palette_load(struct queue *queue, struct dimmed_palette *dimmed,
                         const struct dimmer *dimmer, struct colormap *colormap);
