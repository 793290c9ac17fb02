#include "clients/kms/cursor.h"

#include <math.h>

/* The picture is this many pixels square, and every cursor plane is at least as large. */
enum { SIDE = 64, CENTRE = SIDE / 2 };

/* How much of a pixel a band covers, given the pixel's distance from the band's middle. */
static double coverage(double distance, double width)
{
    return CLAMP(width / 2 + 0.5 - distance, 0, 1);
}

/* A white ring with a dark edge shows on any picture, and is upright at any rotation. The colours
 * are premultiplied by alpha. */
static void draw_ring(const struct dumb_buffer *buffer, double radius)
{
    for (int y = 0; y < SIDE; y++) {
        uint32_t *row = (uint32_t *)(buffer->pixels + (size_t)y * buffer->stride_bytes);
        for (int x = 0; x < SIDE; x++) {
            double distance = fabs(hypot(x - CENTRE, y - CENTRE) - radius);
            uint32_t alpha = (uint32_t)lround(255 * coverage(distance, radius / 2)),
                     white = (uint32_t)lround(255 * coverage(distance, radius / 4));
            row[x] = alpha << 24 | white * 0x010101;
        }
    }
}

/* Some cards take a cursor only in the size that they name. */
static int make_buffer(struct cursor *cursor, const struct display_pipe *pipe, struct error *err)
{
    uint64_t width = SIDE, height = SIDE;
    drmGetCap(pipe->card, DRM_CAP_CURSOR_WIDTH, &width);
    drmGetCap(pipe->card, DRM_CAP_CURSOR_HEIGHT, &height);
    dumb_buffer_finish(&cursor->buffer, pipe->card);
    int r = dumb_buffer_init(&cursor->buffer, pipe->card,
                             (struct size){ MAX((int)width, SIDE), MAX((int)height, SIDE) }, err);
    if (r == 0)
        draw_ring(&cursor->buffer, CLAMP(pipe->mode.vdisplay / 90.0, 8, 24));
    return r;
}

int cursor_show(struct cursor *cursor, const struct display_pipe *pipe, struct position position,
                struct error *err)
{
    if (cursor->shown && position.x == cursor->position.x && position.y == cursor->position.y)
        return 0;
    const struct dumb_buffer *buffer = &cursor->buffer;
    int r = buffer->pixels ? 0 : make_buffer(cursor, pipe, err);
    if (r < 0)
        return r;
    r = drmModeMoveCursor(pipe->card, pipe->crtc, position.x - CENTRE, position.y - CENTRE);
    if (r == 0 && !cursor->shown)
        r = drmModeSetCursor2(pipe->card, pipe->crtc, buffer->handle, (uint32_t)buffer->size.width,
                              (uint32_t)buffer->size.height, CENTRE, CENTRE);
    if (r < 0)
        return FAIL_CODE(err, r, "the card cannot show the mouse's pointer");
    cursor->shown = true;
    cursor->position = position;
    return 0;
}

void cursor_hide(struct cursor *cursor, const struct display_pipe *pipe)
{
    if (cursor->shown)
        drmModeSetCursor2(pipe->card, pipe->crtc, 0, 0, 0, 0, 0);
    cursor->shown = false;
}

void cursor_finish(struct cursor *cursor, const struct display_pipe *pipe)
{
    cursor_hide(cursor, pipe);
    dumb_buffer_finish(&cursor->buffer, pipe->card);
}
