#include <png.h>

#include "clients/ctl/formats.h"

/* zlib's usual level takes much longer, for a file that is little smaller. */
enum { COMPRESSION_LEVEL = 3 };

static void on_error(png_structp png, UNUSED png_const_charp message)
{
    png_longjmp(png, 1);
}

static void write_image(png_structp png, png_infop info, const struct grid *grid)
{
    bool cells = grid->type == cell_grid;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_set_IHDR(png, info, (png_uint_32)grid->width, (png_uint_32)grid->height, cells ? 1 : 8,
                 cells ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    if (cells) {
        png_set_packswap(png);
    } else {
        png_set_bgr(png);
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    }
    for (int y = 0; y < grid->height; y++)
        png_write_row(png, grid_row(grid, y));
    png_write_end(png, NULL);
}

static bool try_writing(png_structp png, png_infop info, FILE *file, const struct grid *grid)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, file);
    write_image(png, info, grid);
    return true;
}

bool write_png(FILE *file, const struct grid *grid, UNUSED json_t *reply)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, NULL);
    png_infop info = png_create_info_struct(png);
    bool written = info && try_writing(png, info, file, grid);
    png_destroy_write_struct(&png, &info);
    return written;
}
