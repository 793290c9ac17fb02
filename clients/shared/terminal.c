#include "clients/shared/terminal.h"

#include <chafa.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { CELLS_MAX = 1000, UPPER_HALF_BLOCK = 0x2580 };

struct cells terminal_size(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) < 0 || size.ws_col == 0 || size.ws_row == 0)
        return (struct cells){ 80, 24 };
    return (struct cells){ MIN(size.ws_col, CELLS_MAX), MIN(size.ws_row, CELLS_MAX) };
}

static ChafaCanvasMode richest_mode(const ChafaTermInfo *info)
{
    if (chafa_term_info_have_seq(info, CHAFA_TERM_SEQ_SET_COLOR_FGBG_DIRECT))
        return CHAFA_CANVAS_MODE_TRUECOLOR;
    if (chafa_term_info_have_seq(info, CHAFA_TERM_SEQ_SET_COLOR_FGBG_256))
        return CHAFA_CANVAS_MODE_INDEXED_240;
    return CHAFA_CANVAS_MODE_INDEXED_16;
}

void terminal_finish(struct terminal *terminal)
{
    g_clear_pointer(&terminal->canvas, chafa_canvas_unref);
    g_clear_pointer(&terminal->info, chafa_term_info_unref);
    free(terminal->halves.pixels);
    terminal->halves = (struct picture){ 0 };
}

static void set_up(struct terminal *terminal, struct cells cells)
{
    char **environment = g_get_environ();
    terminal->info = chafa_term_db_detect(chafa_term_db_get_default(), environment);
    g_strfreev(environment);

    ChafaCanvasConfig *config = chafa_canvas_config_new();
    chafa_canvas_config_set_canvas_mode(config, richest_mode(terminal->info));
    chafa_canvas_config_set_geometry(config, cells.columns, cells.rows);
    chafa_canvas_config_set_work_factor(config, 0);
    terminal->canvas = chafa_canvas_new(config);
    chafa_canvas_config_unref(config);
    /* Until it has been drawn on, a canvas prints as blank, whatever its cells are set to. */
    chafa_canvas_draw_all_pixels(terminal->canvas, CHAFA_PIXEL_RGB8, (const guint8[4]){ 0 }, 1, 1,
                                 4);

    terminal->halves = picture_allocate(cells.columns, 2 * cells.rows);
}

/* chafa's own scaling and matching would blur each pixel into its neighbours, and take many times
 * as long. */
static void paint(ChafaCanvas *canvas, const struct picture *halves)
{
    for (int row = 0; row < halves->height / 2; row++) {
        const uint32_t *upper = halves->pixels + 2 * row * halves->width;
        const uint32_t *lower = upper + halves->width;
        for (int x = 0; x < halves->width; x++) {
            chafa_canvas_set_char_at(canvas, x, row, UPPER_HALF_BLOCK);
            chafa_canvas_set_colors_at(canvas, x, row, (int)(upper[x] & ~OPAQUE_BLACK),
                                       (int)(lower[x] & ~OPAQUE_BLACK));
        }
    }
}

int terminal_draw(struct terminal *terminal, const uint32_t *pixels, int width, int height,
                  struct cells cells, struct error *err)
{
    const struct picture *halves = &terminal->halves;
    if (halves->width != cells.columns || halves->height != 2 * cells.rows) {
        terminal_finish(terminal);
        set_up(terminal, cells);
    }
    if (!halves->pixels)
        return FAIL_MEMORY(err);
    picture_fit(halves, pixels, width, height);
    paint(terminal->canvas, halves);

    GString *text = chafa_canvas_print(terminal->canvas, terminal->info);
    fwrite(text->str, 1, text->len, stdout);
    g_string_free(text, TRUE);
    return 0;
}
