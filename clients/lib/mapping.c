#include "clients/lib/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/names.h"

enum { SIDE_MAX = 1 << 16 };

/* Checks that the header describes slots that lie within the mapping. It divides rather than
 * multiplies, so that no field can make a check overflow. */
static bool fits(const struct shimmer_ring *ring, size_t bytes)
{
    return ring->width > 0 && ring->width <= SIDE_MAX && ring->height > 0 &&
           ring->height <= SIDE_MAX && ring->stride_bytes >= ring->width * sizeof(uint32_t) &&
           ring->stride_bytes <= ring->slot_bytes / ring->height &&
           ring->pixels_offset >= sizeof *ring && ring->pixels_offset <= bytes &&
           ring->slot_bytes <= (bytes - ring->pixels_offset) / SHIMMER_RING_SLOTS &&
           (ring->pixels_offset | ring->slot_bytes | ring->stride_bytes) % sizeof(uint32_t) == 0;
}

static bool is_stale(const struct mapping *mapping)
{
    int64_t beat_ns = __atomic_load_n(&mapping->ring->heartbeat_ns, __ATOMIC_RELAXED);
    return beat_ns < monotonic_ns() - SHIMMER_HEARTBEAT_LIMIT_MS * NS_PER_MS;
}

static int check(struct mapping *mapping)
{
    uint32_t magic = __atomic_load_n(&mapping->ring->magic, __ATOMIC_ACQUIRE);
    if (magic == 0)
        return -ENOENT; /* the writer has not finished the header */
    memcpy(&mapping->checked, mapping->ring, offsetof(struct shimmer_ring, futex));
    if (magic != SHIMMER_RING_MAGIC || mapping->checked.version != SHIMMER_RING_VERSION ||
        !fits(&mapping->checked, mapping->bytes))
        return -EPROTO;
    if (__atomic_load_n(&mapping->ring->state, __ATOMIC_ACQUIRE) == SHIMMER_RETIRED)
        return -ENOENT;
    return is_stale(mapping) ? -ESTALE : 0;
}

static int map(struct mapping *mapping, int fd)
{
    struct stat status;
    if (fstat(fd, &status) < 0)
        return -errno;
    if (!S_ISREG(status.st_mode) || status.st_size < (off_t)sizeof(struct shimmer_ring))
        return -EPROTO;
    const void *memory = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        return -errno;
    mapping->ring = memory;
    mapping->bytes = (size_t)status.st_size;
    return check(mapping);
}

int shimmer_mapping_open(struct mapping *mapping, const char *instance, const char *stream)
{
    *mapping = (struct mapping){ 0 };
    char name[SHM_NAME_SIZE];
    ring_name(name, instance, stream);
    int fd = shm_open(name, O_RDONLY | O_NONBLOCK, 0); /* or a FIFO of that name would block */
    if (fd < 0)
        return -errno;
    int r = map(mapping, fd);
    close(fd);
    if (r < 0)
        shimmer_mapping_close(mapping);
    return r;
}

void shimmer_mapping_close(struct mapping *mapping)
{
    if (mapping->ring)
        munmap((void *)mapping->ring, mapping->bytes);
    mapping->ring = NULL;
}

enum shimmer_state shimmer_mapping_state(const struct mapping *mapping)
{
    if (is_stale(mapping))
        return SHIMMER_RETIRED;
    return __atomic_load_n(&mapping->ring->state, __ATOMIC_ACQUIRE);
}

void shimmer_mapping_describe(const struct mapping *mapping, struct shimmer_stream *stream)
{
    const struct shimmer_ring *ring = mapping->ring;
    *stream = (struct shimmer_stream){
        .width = mapping->checked.width,
        .height = mapping->checked.height,
        .state = shimmer_mapping_state(mapping),
        .index = __atomic_load_n(&ring->index, __ATOMIC_RELAXED),
        .fps = __atomic_load_n(&ring->millifps, __ATOMIC_RELAXED) / 1e3,
        .frames = __atomic_load_n(&ring->frames, __ATOMIC_RELAXED),
        .missed = __atomic_load_n(&ring->missed, __ATOMIC_RELAXED),
        .touch = __atomic_load_n(&ring->touch, __ATOMIC_RELAXED),
    };
    memcpy(stream->backend, mapping->checked.backend, sizeof stream->backend - 1);
}
