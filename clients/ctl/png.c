/* Writes a PNG on every core. The picture is cut into bands of rows, which are compressed apart.
 * Each ends on a byte boundary with a block that is not final, so that they join into one zlib
 * stream. libpng cannot do this. */
#include <endian.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "clients/ctl/formats.h"
#include "clients/ctl/png_rows.h"
#include "clients/shared/fields.h"
#include "common/file_param.h"
#include "common/thread_pool.h"

enum {
    /* zlib's higher levels take much longer, for a file that is little smaller. */
    COMPRESSION_LEVEL = 2,
    MEMORY_LEVEL = 8,
    BAND_BYTES = 256 * 1024, /* before compression, unless one row is longer */
    THREADS_MAX = 32,
    BANDS_AHEAD_MAX = 2 * THREADS_MAX, /* that are compressed but not yet written */
};

enum { COLOUR_GRAY = 0, COLOUR_RGB = 2, COLOUR_PALETTE = 3, PALETTE_MAX = 256 };

static const uint8_t zlib_header[] = { 0x78, 0x5e };

struct band {
    uint8_t *data; /* compressed; NULL until the band is ready */
    size_t size, raw_size;
    uLong adler;
};

struct encoder {
    FILE *file;
    const struct grid *grid;
    int band_rows, band_count;

    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t progress;
    int taken, written; /* counts of bands */
    bool writing;       /* a thread is using the file */
    int error;          /* the first errno */
    uLong adler;        /* of the bands that are written */
    struct band bands[BANDS_AHEAD_MAX];
};

static void write_number(FILE *file, size_t number)
{
    fwrite(&(uint32_t){ htobe32((uint32_t)number) }, sizeof(uint32_t), 1, file);
}

static void write_chunk(FILE *file, const char *type, const void *data, size_t size)
{
    write_number(file, size);
    fputs(type, file);
    fwrite(data, 1, size, file);
    write_number(file, crc32_z(crc32_z(0, (const Bytef *)type, strlen(type)), data, size));
}

/* Dead is black and alive white, and the dying states fade. */
static void write_state_greys(FILE *file, int states)
{
    uint8_t greys[PALETTE_MAX][3] = { { 0, 0, 0 }, { 255, 255, 255 } };
    states = CLAMP(states, 2, PALETTE_MAX);
    for (int state = 2; state < states; state++)
        memset(greys[state], 32 + 128 * (states - state) / (states - 2), sizeof *greys);
    write_chunk(file, "PLTE", greys, (size_t)states * sizeof *greys);
}

/* Returns false if the rule has no colours of its own. */
static bool write_state_colours(FILE *file, const json_t *names)
{
    uint8_t colours[PALETTE_MAX][3];
    size_t count = MIN(json_array_size(names), PALETTE_MAX);
    for (size_t state = 0; state < count; state++) {
        const char *name = json_string_value(json_array_get(names, state));
        unsigned long colour = name && *name ? strtoul(name + 1, NULL, 16) : 0;
        for (int i = 0; i < 3; i++)
            colours[state][i] = (uint8_t)(colour >> (16 - 8 * i));
    }
    if (count > 0)
        write_chunk(file, "PLTE", colours, count * sizeof *colours);
    return count > 0;
}

static void write_header(FILE *file, const struct grid *grid, const json_t *reply)
{
    bool bits = grid->type == cell_grid, pixels = grid->type == pixel_grid;
    const json_t *colours = json_object_get(reply, "colours");
    struct __attribute__((packed)) {
        uint32_t width, height;
        uint8_t depth, colour, compression, filter, interlace;
    } header = {
        .width = htobe32((uint32_t)grid->width),
        .height = htobe32((uint32_t)grid->height),
        .depth = bits ? 1 : 8,
        .colour = pixels             ? COLOUR_RGB
                  : bits && !colours ? COLOUR_GRAY
                                     : COLOUR_PALETTE,
    };
    fputs("\x89PNG\r\n\x1a\n", file);
    write_chunk(file, "IHDR", &header, sizeof header);
    write_chunk(file, "sRGB", &(uint8_t){ 0 }, 1); /* the perceptual intent */
    if (header.colour == COLOUR_PALETTE && !write_state_colours(file, colours))
        write_state_greys(file, (int)whole_field(reply, "states"));
}

static bool write_request(FILE *file, const json_t *reply)
{
    char *request = json_dumps(json_object_get(reply, "request"), JSON_ENSURE_ASCII), *text;
    if (!request)
        return true;
    int size = asprintf(&text, PNG_REQUEST_KEYWORD "%c%s", '\0', request);
    free(request);
    if (size < 0)
        return false;
    write_chunk(file, "tEXt", text, (size_t)size);
    free(text);
    return true;
}

/* `lines` has room for a band's scanlines, and then for the filters' scratch. The band's data is
 * NULL if memory runs out. */
static struct band compress_band(const struct encoder *encoder, int index, z_stream *stream,
                                 uint8_t *lines)
{
    int first = index * encoder->band_rows;
    int count = MIN(encoder->band_rows, encoder->grid->height - first);
    struct band band = { .raw_size = (size_t)count * png_line_bytes(encoder->grid) };
    png_filter_rows(encoder->grid, first, count, lines + band.raw_size, lines);
    band.adler = adler32_z(1, lines, band.raw_size);

    deflateReset(stream);
    /* The bound leaves out the empty block with which a flush ends. */
    size_t room = deflateBound(stream, band.raw_size) + 16;
    size_t header_size = index == 0 ? sizeof zlib_header : 0;
    band.data = malloc(header_size + room);
    if (!band.data)
        return band;
    memcpy(band.data, zlib_header, header_size);
    stream->next_in = lines;
    stream->avail_in = (uInt)band.raw_size;
    stream->next_out = band.data + header_size;
    stream->avail_out = (uInt)room;
    deflate(stream, index == encoder->band_count - 1 ? Z_FINISH : Z_SYNC_FLUSH);
    band.size = header_size + stream->total_out;
    return band;
}

/* Returns 0 or an errno. The disk starts on the band at once, which shortens the final fsync(). */
static int write_band(FILE *file, const struct band *band)
{
    write_chunk(file, "IDAT", band->data, band->size);
    if (ferror(file))
        return errno;
    off_t end = ftello(file) & ~(off_t)(BAND_BYTES - 1);
    if (end > ftello(file) - (off_t)band->size)
        sync_file_range(fileno(file), 0, end, SYNC_FILE_RANGE_WRITE);
    return 0;
}

/* Writes the bands that are ready and next in turn, unless another thread is doing so. The caller
 * holds the lock, which this releases while it writes. */
static void write_ready_bands(struct encoder *encoder)
{
    while (!encoder->writing && !encoder->error) {
        struct band *band = &encoder->bands[encoder->written % BANDS_AHEAD_MAX];
        if (!band->data)
            return;
        encoder->writing = true;
        pthread_mutex_unlock(&encoder->lock);
        int error = write_band(encoder->file, band);
        pthread_mutex_lock(&encoder->lock);
        encoder->writing = false;
        encoder->error = encoder->error ? encoder->error : error;
        encoder->adler = adler32_combine(encoder->adler, band->adler, (z_off_t)band->raw_size);
        encoder->written++;
        free(band->data);
        band->data = NULL;
        pthread_cond_broadcast(&encoder->progress);
    }
}

/* Each thread runs this once, and takes bands until none is left. */
static void encode_bands(void *context, UNUSED int task)
{
    struct encoder *encoder = context;
    z_stream stream = { 0 };
    uint8_t *lines = malloc((size_t)encoder->band_rows * png_line_bytes(encoder->grid) +
                            png_scratch_bytes(encoder->grid));
    bool has_memory = lines && deflateInit2(&stream, COMPRESSION_LEVEL, Z_DEFLATED, -MAX_WBITS,
                                            MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
    pthread_mutex_lock(&encoder->lock);
    while (has_memory && !encoder->error && encoder->taken < encoder->band_count) {
        if (encoder->taken - encoder->written == BANDS_AHEAD_MAX) {
            pthread_cond_wait(&encoder->progress, &encoder->lock);
            continue;
        }
        int index = encoder->taken++;
        pthread_mutex_unlock(&encoder->lock);
        struct band band = compress_band(encoder, index, &stream, lines);
        pthread_mutex_lock(&encoder->lock);
        has_memory = band.data != NULL;
        encoder->bands[index % BANDS_AHEAD_MAX] = band;
        write_ready_bands(encoder);
    }
    if (!has_memory)
        encoder->error = ENOMEM;
    pthread_cond_broadcast(&encoder->progress);
    pthread_mutex_unlock(&encoder->lock);
    deflateEnd(&stream);
    free(lines);
}

static bool write_image(FILE *file, const struct grid *grid)
{
    int band_rows = (int)MAX(BAND_BYTES / png_line_bytes(grid), 1);
    struct encoder encoder = {
        .file = file,
        .grid = grid,
        .band_rows = band_rows,
        .band_count = (grid->height - 1) / band_rows + 1,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .progress = PTHREAD_COND_INITIALIZER,
        .adler = 1,
    };
    int threads = CLAMP(usable_cores(), 1, MIN(encoder.band_count, THREADS_MAX));
    struct thread_pool *pool = thread_pool_create(threads - 1);
    if (!pool)
        return false;
    thread_pool_run(pool, threads, encode_bands, &encoder);
    thread_pool_destroy(pool);
    for (int i = 0; i < BANDS_AHEAD_MAX; i++)
        free(encoder.bands[i].data);
    errno = encoder.error;
    if (encoder.error)
        return false;
    write_chunk(file, "IDAT", &(uint32_t){ htobe32((uint32_t)encoder.adler) }, sizeof(uint32_t));
    return true;
}

bool write_png(FILE *file, const struct grid *grid, json_t *reply)
{
    write_header(file, grid, reply);
    if (!write_request(file, reply) || !write_image(file, grid))
        return false;
    write_chunk(file, "IEND", "", 0);
    return true;
}
