#include "daemon/film/frame_ring.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/film_ring.h"
#include "gpu/kernels/film.h"

/* A job that has found the ring full looks again some milliseconds later, so the ring holds enough
 * for a quick client to be busy that long. */
#define WANTED_BYTES (48 * MIB)
enum { SLOTS_MIN = 3, SLOTS_MAX = 32 };

static size_t ring_bytes(const struct frame_ring *ring)
{
    return FILM_RING_HEADER_BYTES + (size_t)ring->slots * ring->slot_bytes;
}

size_t frame_ring_lay_out(struct frame_ring *ring, struct size size, int64_t frames)
{
    ring->size = size;
    ring->slot_bytes = ROUND_UP(yuv_frame_bytes(size), FILM_RING_HEADER_BYTES);
    ring->slots = (int)CLAMP(WANTED_BYTES / ring->slot_bytes, SLOTS_MIN, SLOTS_MAX);
    ring->slots = (int)MIN(ring->slots, frames);
    return ring_bytes(ring) + ring->slot_bytes; /* a staged target has a slot of its own */
}

int frame_ring_allocate(struct frame_ring *ring, struct queue *queue, struct error *err)
{
    int fd = memfd_create("shimmer-film", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *memory = MAP_FAILED;
    /* The seals keep a client from taking pages away from under the daemon. */
    if (fd >= 0 && ftruncate(fd, (off_t)ring_bytes(ring)) == 0 &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
        memory = mmap(NULL, ring_bytes(ring), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED) {
        int r = FAIL_ERRNO(err, "cannot make room for %zu MiB of frames", ring_bytes(ring) / MIB);
        if (fd >= 0)
            close(fd);
        return r;
    }
    ring->memory = memory;
    ring->fd = fd;
    ring->target = target_create(queue, memory, ring_bytes(ring), ring->slot_bytes);
    return ring->target ? 0 : FAIL_MEMORY(err);
}

void frame_ring_finish(struct frame_ring *ring)
{
    if (!ring->memory)
        return;
    target_destroy(ring->target);
    munmap(ring->memory, ring_bytes(ring));
    close(ring->fd);
    ring->memory = NULL;
}

int64_t frame_ring_pending(const struct frame_ring *ring)
{
    const struct film_ring_header *header = (const void *)ring->memory;
    /* Acquire: the client has read a frame before it counts it. It may store any number here. */
    uint64_t taken = __atomic_load_n(&header->taken, __ATOMIC_ACQUIRE);
    return ring->written - (int64_t)MIN(taken, (uint64_t)ring->written);
}

static struct yuv_factors factors_of(double scale, double red, double green, double blue)
{
    scale *= 65536.0 / 255;
    return (struct yuv_factors){ (int)lround(scale * red), (int)lround(scale * green),
                                 (int)lround(scale * blue) };
}

void frame_ring_write(struct frame_ring *ring, struct queue *queue, const struct texture *picture,
                      enum yuv_matrix matrix)
{
    double red = matrix == YUV_BT709 ? 0.2126 : 0.299, blue = matrix == YUV_BT709 ? 0.0722 : 0.114;
    double green = 1 - red - blue;
    struct yuv_pass pass = {
        .pixels = texture_address(picture),
        .width = ring->size.width,
        .height = ring->size.height,
        .y = factors_of(219, red, green, blue),
        .cb = factors_of(112 / (1 - blue), -red, -green, 1 - blue),
        .cr = factors_of(112 / (1 - red), 1 - red, -green, -blue),
    };
    char *slot = ring->memory + FILM_RING_HEADER_BYTES +
                 (size_t)(ring->written % ring->slots) * ring->slot_bytes;
    int words = (int)DIVIDE_UP(yuv_frame_bytes(ring->size), sizeof(uint32_t));
    struct frame frame = { queue, ring->target, { (uint32_t *)(void *)slot, words, 1 } };
    KERNEL_DRAW(yuv, &pass, &frame);
    queue_wait(queue);
    ring->written++;
}
