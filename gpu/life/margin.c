/* Measures the empty space along the edges of a Life board. */
#include "gpu/kernels/life_margin.h"
#include "gpu/life/board.h"

size_t life_margin_bytes(struct size board)
{
    return (size_t)board.height * sizeof(int);
}

int life_measure_margin(struct queue *queue, const struct life *life, struct buffer *memory,
                        bool across, bool down)
{
    struct life_margin_pass pass = {
        .board = life->now,
        .width = life->grid.width,
        .height = life->grid.height,
        .words = life->grid.words,
        .across = across,
        .down = down,
        .most = LIFE_MARGIN_MAX,
        .margins = buffer_address(memory),
    };
    KERNEL_RUN(life_margin, queue, &pass, pass.height, 1);
    int margins[8192], least = pass.most;
    for (size_t top = 0; top < (size_t)pass.height; top += COUNT_OF(margins)) {
        size_t rows = MIN((size_t)pass.height - top, COUNT_OF(margins));
        buffer_read(queue, memory, top * sizeof *margins, margins, rows * sizeof *margins);
        for (size_t row = 0; row < rows; row++)
            least = MIN(least, margins[row]);
    }
    return least;
}
