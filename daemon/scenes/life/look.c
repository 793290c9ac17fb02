#include "daemon/scenes/life/look.h"

#include "daemon/render/figure_colours.h"

enum { SAFE_SPEED = 6 }; /* generations a second at which a cell can flash only three times */

/* Whether random cells can turn on and off more than three times a second. A trail smooths that
 * over, unless it is short, or the rule itself takes cells through cycles. */
static bool cells_flash(const struct life_settings *settings)
{
    struct life_rule rule = settings->config.rule.counts;
    return settings->speed > SAFE_SPEED &&
           (settings->trail < 1 || rule.dying_states || rule.tree || life_rule_has_b0(&rule));
}

static void choose_state_colours(const struct life_settings *settings,
                                 uint32_t entries[COLORMAP_SIZE])
{
    const struct rule_table *table = rule_table_of(&settings->config.rule.counts);
    uint32_t background = settings->background ? settings->background : table->colours[0];
    for (int i = 0; i < COLORMAP_SIZE; i++) {
        int state = i / LIFE_STATE_SHADES;
        double shade = i % LIFE_STATE_SHADES / (LIFE_STATE_SHADES - 1.0);
        entries[i] = state > 0 && state < table->states
                         ? levels_pixel(blend_levels(levels_of_pixel(background),
                                                     levels_of_pixel(table->colours[state]), shade))
                         : background;
    }
}

void life_choose_colours(const struct life_settings *settings, uint32_t entries[COLORMAP_SIZE])
{
    if (settings->shows_states) {
        choose_state_colours(settings, entries);
        return;
    }
    struct figure_colours colours = figure_colours_of(&settings->palette, settings->background);
    for (int i = 0; i < COLORMAP_SIZE; i++) {
        double place = i / (COLORMAP_SIZE - 1.0);
        if (settings->glow == 0)
            entries[i] = figure_colour_over_background(&colours, place);
        else if (i < GLOW_HAZE_ENTRIES)
            entries[i] = figure_haze_colour(&colours, (double)i / GLOW_HAZE_ENTRIES);
        else
            entries[i] = figure_colour(&colours, place);
    }
}

void life_prepare_dimming(const struct life_settings *settings,
                          const uint32_t colours[COLORMAP_SIZE], struct interaction *interaction)
{
    interaction->cells_flash = cells_flash(settings);
    dimmed_palette_init(&interaction->palette, colours);
    interaction->large_cells_flash =
        settings->speed > SAFE_SPEED && dimmed_palette_is_steep(&interaction->palette);
}
