/* The baseline of saving.py: copies a PNG through libpng at zlib's level 3, and prints how many
 * milliseconds the writing took.
 *
 * Usage: bench-libpng FROM TO */
#include <png.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/clock.h"

int main(int argc, char **argv)
{
    FILE *from = argc == 3 ? fopen(argv[1], "r") : NULL, *to = from ? fopen(argv[2], "w") : NULL;
    if (!to)
        abort();
    png_structp reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(reader);
    png_init_io(reader, from);
    png_read_png(reader, info, PNG_TRANSFORM_IDENTITY, NULL);

    int64_t start_ns = monotonic_ns();
    png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_init_io(writer, to);
    png_set_compression_level(writer, 3);
    png_write_png(writer, info, PNG_TRANSFORM_IDENTITY, NULL);
    fflush(to);
    fsync(fileno(to));
    printf("%.1f\n", (double)(monotonic_ns() - start_ns) / 1e6);

    png_destroy_write_struct(&writer, NULL);
    png_destroy_read_struct(&reader, &info, NULL);
    fclose(from);
    return fclose(to) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
