/* The command that lists the built-in palettes. It needs no daemon. */
#include "common/schema/palettes.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "clients/ctl/commands.h"
#include "clients/shared/palette_list.h"

static const struct built_in_palette palettes[] = { BUILT_IN_PALETTES(BUILT_IN_PALETTE_ROW) };

static json_t *list_palettes(UNUSED const struct request *request)
{
    return palette_list();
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
