/* The command that lists the built-in palettes. It needs no daemon. */
#include "common/schema/palettes.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "clients/ctl/commands.h"

static const struct built_in_palette palettes[] = { BUILT_IN_PALETTES(BUILT_IN_PALETTE_ROW) };

static json_t *list_palettes(UNUSED const struct request *request)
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

static int print_palettes(UNUSED const struct request *request, UNUSED const struct reply *reply,
                          UNUSED struct error *err)
{
    const char *no_colour = getenv("NO_COLOR");
    bool has_swatches = isatty(STDOUT_FILENO) && !(no_colour && *no_colour);
    for (size_t i = 0; i < COUNT_OF(palettes); i++) {
        printf("%-8s ", palettes[i].name);
        for (int stop = 0; stop < BUILT_IN_STOPS; stop++) {
            uint32_t colour = palettes[i].stops[stop];
            if (has_swatches)
                printf("\033[48;2;%u;%u;%um      \033[0m", colour >> 16, colour >> 8 & 255,
                       colour & 255);
            else
                printf("%s#%06x", stop > 0 ? "," : "", colour);
        }
        puts(palettes[i].colour_blind_safe ? "  colour-blind safe" : "");
    }
    return 0;
}

const struct command palettes_command = {
    "palettes",
    NULL,
    "show the built-in palettes, and which suit colour-blind viewers",
    .own_fields = (const struct param[]){ { 0 } },
    .answer = list_palettes,
    .print = print_palettes,
};
