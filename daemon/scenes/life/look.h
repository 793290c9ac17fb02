/* The colours of the Life scene, and when they must be dimmed. */
#pragma once

#include "daemon/life/interaction.h"
#include "daemon/scenes/life/keys.h"

/* Writes the entries of the colormap, as gpu/life/life.h lays them out for a view with a glow. */
void life_choose_colours(const struct life_settings *settings, uint32_t entries[COLORMAP_SIZE]);

/* Tells an interaction its colours, and what would flash with these settings. */
void life_prepare_dimming(const struct life_settings *settings,
                          const uint32_t colours[COLORMAP_SIZE], struct interaction *interaction);
