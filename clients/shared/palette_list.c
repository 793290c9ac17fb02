#include "clients/shared/palette_list.h"

#include "common/base.h"
#include "common/schema/palettes.h"

static const struct built_in_palette palettes[] = { BUILT_IN_PALETTES(BUILT_IN_PALETTE_ROW) };

json_t *palette_list(void)
{
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(palettes); i++) {
        json_t *colours = json_array();
        for (int stop = 0; stop < BUILT_IN_STOPS; stop++)
            json_array_append_new(colours, json_sprintf("#%06x", palettes[i].stops[stop]));
        json_array_append_new(list,
                              json_pack("{ss so sb}", "name", palettes[i].name, "colours", colours,
                                        "colour_blind_safe", palettes[i].colour_blind_safe));
    }
    return json_pack("{so}", "palettes", list);
}
