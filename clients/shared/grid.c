#include "clients/shared/grid.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static const struct grid_type types[] = {
    { "bgra", 32, "|u1" },   { "bits", 1, "|u1" },    { "uint8", 8, "|u1" },
    { "uint16", 16, "<u2" }, { "uint32", 32, "<u4" }, { "float64", 64, "<f8" },
    { "text", 8, "|u1" },
};

const struct grid_type *const pixel_grid = &types[0], *const cell_grid = &types[1],
                              *const real_grid = &types[5], *const text_grid = &types[6];

static const struct grid_type *find_type(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(types[i].name, name) == 0)
            return &types[i];
    return NULL;
}

int grid_map(struct grid *grid, json_t *description, int fd, struct error *err)
{
    const char *type = "";
    int stride = 0;
    *grid = (struct grid){ 0 };
    json_unpack(description, "{ss si si si}", "type", &type, "width", &grid->width, "height",
                &grid->height, "stride", &stride);
    grid->type = find_type(type);
    grid->stride_bytes = (size_t)MAX(stride, 0);

    struct stat status;
    size_t bytes = grid->stride_bytes * (size_t)grid->height;
    if (!grid->type || grid->width < 1 || grid->height < 1 ||
        grid->stride_bytes * 8 < (size_t)grid->width * grid->type->bits || fstat(fd, &status) < 0 ||
        (size_t)status.st_size < bytes)
        return FAIL(err, -EPROTO,
                    "the result did not arrive whole; connect to the daemon's own "
                    "socket, with a client of its version");

    const void *data = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, fd, 0);
    if (data == MAP_FAILED)
        return FAIL_ERRNO(err, "cannot map the result");
    grid->data = data;
    return 0;
}

void grid_finish(struct grid *grid)
{
    if (grid->data)
        munmap((void *)grid->data, grid->stride_bytes * (size_t)grid->height);
}

double grid_number(const struct grid *grid, int x)
{
    union {
        uint64_t whole;
        double real;
    } value = { 0 };
    size_t bytes = grid->type->bits / 8;
    memcpy(&value, grid->data + (size_t)x * bytes, bytes);
    return grid->type == real_grid ? value.real : (double)value.whole;
}
