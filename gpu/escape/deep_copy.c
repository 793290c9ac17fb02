#include "gpu/escape/deep_copy.h"

static struct deep_section section_for(const struct deep_orbit *orbit,
                                       const struct fractal *fractal, uint32_t first_point,
                                       uint32_t first_bla)
{
    uint32_t last = deep_orbit_length_for(orbit, fractal);
    int top_level = 0;
    while (1U << top_level < last - 1)
        top_level++;
    return (struct deep_section){ first_point + 1, first_point + last, first_bla,
                                  first_bla + bla_count(last - 1), MAX(top_level, BLA_LEVEL_MIN) };
}

static void plan_pieces(struct deep_copy *copy, const struct deep_orbit *orbit,
                        const struct deep_section *section, const size_t starts[DEEP_ARRAYS],
                        int which)
{
    uint32_t points = section->last - section->first + 2;
    deep_orbit_tails(orbit, points - 1, copy->tails[which].matrices, copy->tails[which].scales);
    for (int array = 0; array < DEEP_ARRAYS; array++) {
        size_t item = deep_array_item_bytes(array, orbit->single);
        bool of_blas = array >= DEEP_BLA_MATRICES;
        copy->pieces[copy->piece_count++] = (struct deep_piece){
            orbit->arrays[array].data,
            starts[array] + item * (of_blas ? section->first_bla : section->first - 1),
            item * (of_blas ? section->first_tail - section->first_bla : points),
        };
        if (of_blas)
            copy->pieces[copy->piece_count++] = (struct deep_piece){
                array == DEEP_BLA_MATRICES ? (const char *)copy->tails[which].matrices
                                           : (const char *)copy->tails[which].scales,
                starts[array] + item * section->first_tail,
                item * BLA_LEVELS,
            };
    }
}

bool deep_copy_init(struct deep_copy *copy, struct queue *queue, const struct fractal *fractal,
                    struct deep_tables *tables)
{
    tables->start = tables->critical = section_for(fractal->critical_orbit, fractal, 0, 0);
    if (fractal->start_orbit)
        tables->start = section_for(fractal->start_orbit, fractal, tables->critical.last + 1,
                                    tables->critical.first_tail + BLA_LEVELS);

    size_t starts[DEEP_ARRAYS + 1] = { 0 };
    for (int array = 0; array < DEEP_ARRAYS; array++) {
        size_t count = array < DEEP_BLA_MATRICES ? tables->start.last + 1
                                                 : tables->start.first_tail + BLA_LEVELS;
        starts[array + 1] =
            starts[array] +
            ROUND_UP(count * deep_array_item_bytes(array, fractal->critical_orbit->single), 64);
    }
    if (!buffer_init(queue, &copy->buffer, starts[DEEP_ARRAYS], false))
        return false;
    const char *memory = buffer_address(&copy->buffer);
    tables->points = memory + starts[DEEP_POINTS];
    tables->point_scales = (const void *)(memory + starts[DEEP_POINT_SCALES]);
    tables->bla_matrices = memory + starts[DEEP_BLA_MATRICES];
    tables->bla_scales = (const void *)(memory + starts[DEEP_BLA_SCALES]);

    plan_pieces(copy, fractal->critical_orbit, &tables->critical, starts, 0);
    if (fractal->start_orbit)
        plan_pieces(copy, fractal->start_orbit, &tables->start, starts, 1);
    return true;
}

void deep_copy_finish(struct deep_copy *copy)
{
    buffer_finish(&copy->buffer);
}

bool deep_copy_advance(struct deep_copy *copy)
{
    for (size_t room = FETCH_BYTES_MAX; copy->piece_count > 0 && room > 0;) {
        struct deep_piece *piece = &copy->pieces[copy->piece_count - 1];
        size_t bytes = MIN(piece->bytes, room);
        piece->bytes -= bytes;
        if (bytes > 0)
            buffer_write(copy->buffer.queue, &copy->buffer, piece->offset + piece->bytes,
                         piece->host + piece->bytes, bytes);
        copy->piece_count -= piece->bytes == 0;
        room -= bytes;
    }
    return copy->piece_count == 0;
}
