#include "daemon/life/board_state.h"

#include <stdlib.h>

json_t *board_describe_start(const struct board_config *config)
{
    struct topology topology = board_topology(config);
    char rule[RULE_TEXT_SIZE], suffix[TOPOLOGY_TEXT_SIZE];
    rule_format(config->rule.counts, rule);
    topology_format(&topology, suffix);
    const struct rectangle *region = &config->region;
    json_t *start =
        config->pattern.loaded
            ? json_pack("{so so}", "pattern",
                        json_sprintf("%08x", pattern_checksum(&config->pattern)), "at",
                        json_sprintf("%d,%d", config->at.x, config->at.y))
            : json_pack(
                  "{sn so sf so}", "pattern", "seed", json_sprintf("%lld", (long long)config->seed),
                  "density", config->density, "region",
                  json_sprintf("%d,%d,%dx%d", region->x, region->y, region->width, region->height));
    json_t *board = json_pack(
        "{so ss ss}", "board", json_sprintf("%dx%d", config->board.width, config->board.height),
        "rule", rule, "edges", topology_is_plain(&topology) ? edges_name(topology.edges) : suffix);
    const struct rule_table *table = rule_table_of(&config->rule.counts);
    if (json_object_update(board, start) < 0 ||
        (table && table->checksum &&
         json_object_set_new(board, "rule_file", json_sprintf("%08x", table->checksum)) < 0)) {
        json_decref(board);
        board = NULL;
    }
    json_decref(start);
    return board;
}

/* Rows pass through memory a band at a time. In the file they lack the back ends' padding. */
struct band {
    uint8_t *bits;
    int rows_max;
    size_t stride_bytes, file_row_bytes;
};

/* The caller frees `bits`, which is NULL if memory has run out. */
static struct band allocate_band(const struct life *life)
{
    int width = life_size(life).width, rows = life_band_rows(life);
    return (struct band){ calloc((size_t)rows, life_row_bytes(width)), rows, life_row_bytes(width),
                          DIVIDE_UP((size_t)width, 8) };
}

int board_save(struct queue *queue, struct life *life, json_t *parts, FILE *file)
{
    struct size size = life_size(life);
    int planes = life_plane_count(life_rule_of(life));
    if (json_array_append_new(parts, json_pack("{si si si sI}", "width", size.width, "height",
                                               size.height, "planes", planes, "generation",
                                               (json_int_t)life_generation(life))) < 0)
        return -ENOMEM;
    if (!file)
        return 0;

    struct band band = allocate_band(life);
    if (!band.bits)
        return -ENOMEM;
    for (int plane = 0; plane < planes; plane++) {
        for (int top = 0; top < size.height && !ferror(file); top += band.rows_max) {
            int rows = MIN(band.rows_max, size.height - top);
            life_read_rows(queue, life, plane, top, rows, band.bits);
            for (size_t y = 0; y < (size_t)rows; y++)
                fwrite(band.bits + y * band.stride_bytes, 1, band.file_row_bytes, file);
        }
    }
    free(band.bits);
    return 0;
}

static int read_plane(struct queue *queue, struct life *life, int plane, struct band band,
                      FILE *file, struct error *err)
{
    struct size size = life_size(life);
    uint8_t last_byte_mask = (uint8_t)(0xff >> (-size.width & 7));
    for (int top = 0; top < size.height; top += band.rows_max) {
        int rows = MIN(band.rows_max, size.height - top);
        for (size_t y = 0; y < (size_t)rows; y++) {
            uint8_t *row = band.bits + y * band.stride_bytes;
            if (fread(row, band.file_row_bytes, 1, file) != 1)
                return ferror(file) ? FAIL_ERRNO(err, "cannot read it")
                                    : FAIL(err, -EBADMSG, "its cells are cut short");
            row[band.file_row_bytes - 1] &= last_byte_mask;
        }
        life_write_rows(queue, life, plane, top, rows, band.bits);
    }
    return 0;
}

int board_load(struct queue *queue, struct life *life, json_t *parts, FILE *file, struct error *err)
{
    struct size stored, size = life_size(life);
    int planes;
    json_int_t generation;
    if (json_unpack(json_array_get(parts, 0), "{si si si sI}", "width", &stored.width, "height",
                    &stored.height, "planes", &planes, "generation", &generation) < 0)
        return FAIL(err, -ESTALE, "it has fewer boards than the configuration");
    json_array_remove(parts, 0);
    if (!size_equal(stored, size))
        return FAIL(err, -ESTALE, "its board is %dx%d, and the configuration gives %dx%d",
                    stored.width, stored.height, size.width, size.height);
    if (planes != life_plane_count(life_rule_of(life)))
        return FAIL(err, -ESTALE, "its rule has another number of states than the configuration's");

    struct band band = allocate_band(life);
    int r = band.bits ? 0 : FAIL_MEMORY(err);
    for (int plane = 0; r == 0 && plane < planes; plane++)
        r = read_plane(queue, life, plane, band, file, err);
    free(band.bits);
    life_set_generation(life, (uint64_t)generation);
    return r;
}
