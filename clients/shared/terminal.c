#include "clients/shared/terminal.h"

#include <chafa.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { CELLS_MAX = 1000 };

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
    if (chafa_term_info_have_seq(info, CHAFA_TERM_SEQ_SET_COLOR_FGBG_16))
        return CHAFA_CANVAS_MODE_INDEXED_16;
    return CHAFA_CANVAS_MODE_FGBG;
}

static ChafaCanvas *create_canvas(const ChafaTermInfo *info, struct cells cells)
{
    ChafaCanvasMode mode = richest_mode(info);
    ChafaSymbolMap *symbols = chafa_symbol_map_new();
    chafa_symbol_map_add_by_tags(symbols, mode == CHAFA_CANVAS_MODE_FGBG
                                              ? CHAFA_SYMBOL_TAG_ASCII
                                              : CHAFA_SYMBOL_TAG_VHALF | CHAFA_SYMBOL_TAG_SPACE);
    ChafaCanvasConfig *config = chafa_canvas_config_new();
    chafa_canvas_config_set_canvas_mode(config, mode);
    chafa_canvas_config_set_geometry(config, cells.columns, cells.rows);
    chafa_canvas_config_set_symbol_map(config, symbols);
    chafa_canvas_config_set_work_factor(config, 0); /* half-blocks leave nothing to search for */

    ChafaCanvas *canvas = chafa_canvas_new(config);
    chafa_canvas_config_unref(config);
    chafa_symbol_map_unref(symbols);
    return canvas;
}

static void print(const struct picture *picture, struct cells cells)
{
    char **environment = g_get_environ();
    ChafaTermInfo *info = chafa_term_db_detect(chafa_term_db_get_default(), environment);
    g_strfreev(environment);

    ChafaCanvas *canvas = create_canvas(info, cells);
    chafa_canvas_draw_all_pixels(canvas, CHAFA_PIXEL_BGRA8_UNASSOCIATED,
                                 (const guint8 *)picture->pixels, picture->width, picture->height,
                                 (int)picture_bytes(picture->width, 1));
    GString *text = chafa_canvas_print(canvas, info);
    fwrite(text->str, 1, text->len, stdout);
    g_string_free(text, TRUE);
    chafa_canvas_unref(canvas);
    chafa_term_info_unref(info);
}

int terminal_draw(const uint32_t *pixels, int width, int height, struct cells cells,
                  struct error *err)
{
    /* chafa takes far longer over a large picture than shrinking it does. */
    struct picture small = { malloc(picture_bytes(cells.columns, 2 * cells.rows)), cells.columns,
                             2 * cells.rows };
    if (!small.pixels)
        return FAIL_MEMORY(err);
    picture_fit(&small, pixels, width, height);
    chafa_set_n_threads(1);
    print(&small, cells);
    free(small.pixels);
    return 0;
}
