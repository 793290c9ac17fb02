/* The trails of a window on the CPU. Unless the scale has changed, nearly every row is an old one
 * that has moved along, and most of that is empty space. */
#include "gpu/kernels/trail_window.h"
#include "gpu/cpu/isa/isa.h"

enum { CHUNK = 64, GRAIN_TEXELS = 1 << 16 };

static bool is_zero(const void *data, size_t bytes)
{
    uint8_t any = 0;
    for (size_t i = 0; i < bytes; i++)
        any |= ((const uint8_t *)data)[i];
    return any == 0;
}

static inline void update_chunk(const struct trail_update_pass *update, bool is_cell,
                                struct trail_texel *restrict texels,
                                const uint8_t *restrict brightness)
{
    for (int i = 0; i < CHUNK; i++)
        window_update_texel(update, is_cell, &texels[i], brightness[i]);
}

/* Returns false, having done nothing, unless the chunk was in view and is in the window. */
static bool carry_chunk(const struct trail_window_pass *pass, int column, int row)
{
    const struct trail_update_pass *update = &pass->update;
    int64_t old_column = column_before(pass, column), old_row = row_before(pass, row);
    int x = pass->x + column, y = pass->y + row;
    if (pass->from_step != 1 << WINDOW_FRACTION_BITS || column + CHUNK > update->layout.x.texels ||
        old_column < 0 || old_column + CHUNK > pass->from.x.texels || old_row < 0 ||
        old_row >= pass->from.y.texels || x < 0 || x + CHUNK > pass->width || y < 0 ||
        y >= pass->height)
        return false;

    struct trail_texel *texels = texel_at(&update->layout, column, row);
    const uint8_t *brightness = &pass->brightness[(size_t)y * (size_t)pass->width + (size_t)x];
    memcpy(texels, texel_at(&pass->from, (int)old_column, (int)old_row), CHUNK * sizeof *texels);
    if (is_zero(brightness, CHUNK) && is_zero(texels, CHUNK * sizeof *texels))
        return true;
    if (update->layout.span == SPAN_ONE)
        update_chunk(update, true, texels, brightness);
    else
        update_chunk(update, false, texels, brightness);
    return true;
}

static void update_rows(const struct kernel_call *call, int first_row, int rows)
{
    const struct trail_window_pass pass = *(const struct trail_window_pass *)call->pass;
    for (int row = first_row; row < first_row + rows; row++)
        for (int first = 0; first < call->width; first += CHUNK)
            if (!carry_chunk(&pass, first, row))
                for (int column = first; column < MIN(first + CHUNK, call->width); column++)
                    trail_window_cell(&pass, column, row);
}

void TUNED_KERNEL(trail_window)(const struct kernel_call *call)
{
    parallel_for(call, call->height, GRAIN_TEXELS / call->width, update_rows);
}
