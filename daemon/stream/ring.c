#include "daemon/stream/ring.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/clock.h"
#include "daemon/stream/racing.h"

/* No stream's name has a dot, so readers pass over a ring whose name ends like this. */
#define UNANNOUNCED ".new"

static void wake_readers(struct shimmer_ring *header)
{
    __atomic_fetch_add(&header->futex, 1, __ATOMIC_RELEASE);
    syscall(SYS_futex, &header->futex, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

static void set_state(struct shimmer_ring *header, enum shimmer_state state)
{
    __atomic_store_n(&header->state, state, __ATOMIC_RELEASE);
    wake_readers(header);
}

enum { SIZE_TEXT_SIZE = 32 };

static const char *spell_size(size_t bytes, char text[SIZE_TEXT_SIZE])
{
    if (bytes < 1000000)
        snprintf(text, SIZE_TEXT_SIZE, "%zu kB", DIVIDE_UP(bytes, 1000));
    else
        snprintf(text, SIZE_TEXT_SIZE, "%.1f MB", (double)bytes / 1e6);
    return text;
}

static int refuse_for_space(size_t bytes, struct error *err)
{
    char needed[SIZE_TEXT_SIZE], left[SIZE_TEXT_SIZE];
    struct statvfs space = { 0 };
    statvfs(SHM_DIRECTORY, &space);
    return FAIL(err, -ENOSPC,
                "its frames need %s of " SHM_DIRECTORY ", which has %s left; make the streams "
                "smaller or " SHM_DIRECTORY " larger (in Docker, --shm-size)",
                spell_size(bytes, needed), spell_size(space.f_bavail * space.f_frsize, left));
}

/* Refuses early what would make ring_announce() fail. SHM_DIRECTORY is sticky, so only root may
 * replace another user's file there. */
static int check_name_is_available(const char *name, struct error *err)
{
    char path[RING_PATH_SIZE];
    struct stat status;
    snprintf(path, sizeof path, SHM_DIRECTORY "%s", name);
    if (lstat(path, &status) < 0 ||
        (!S_ISDIR(status.st_mode) && (status.st_uid == geteuid() || geteuid() == 0)))
        return 0;
    return FAIL(err, -EEXIST,
                "cannot replace %s, which is %s; remove it or choose another --instance", path,
                S_ISDIR(status.st_mode) ? "a directory" : "another user's");
}

static int map_object(struct ring *ring, int fd, gid_t group, struct error *err)
{
    struct stat status;
    if (fstat(fd, &status) < 0)
        return FAIL_ERRNO(err, "cannot examine %s", ring->path);
    ring->inode = status.st_ino;
    if (fchown(fd, (uid_t)-1, group) < 0)
        return FAIL(err, -EPERM,
                    "cannot give its frames to ring_group; add the daemon's user to it");
    if (fchmod(fd, 0640) < 0) /* The umask must not narrow it. */
        return FAIL_ERRNO(err, "cannot set the mode of %s", ring->path);

    /* ftruncate() would reserve nothing, and a full /dev/shm would end in SIGBUS. */
    errno = posix_fallocate(fd, 0, (off_t)ring->bytes);
    if (errno == ENOSPC)
        return refuse_for_space(ring->bytes, err);
    if (errno != 0)
        return FAIL_ERRNO(err, "cannot reserve %s", ring->path);

    void *memory =
        mmap(NULL, ring->bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd, 0);
    if (memory == MAP_FAILED)
        return FAIL_ERRNO(err, "cannot map %s", ring->path);
    ring->header = memory;
    return 0;
}

static uint64_t fresh_id(void)
{
    uint64_t id;
    /* Early in a boot there may be no randomness yet, and the time is as unique. */
    if (getrandom(&id, sizeof id, GRND_NONBLOCK) != sizeof id)
        id = (uint64_t)clock_ns(CLOCK_REALTIME) << 1;
    return id | 1;
}

int ring_create(const struct ring_spec *spec, struct ring **out, struct error *err)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    struct shimmer_ring header = {
        .version = SHIMMER_RING_VERSION,
        .id = fresh_id(),
        .width = (uint32_t)spec->width,
        .height = (uint32_t)spec->height,
        .stride_bytes = picture_bytes(spec->width, 1),
        .pixels_offset = ROUND_UP(sizeof header, page),
        .slot_bytes = ROUND_UP(picture_bytes(spec->width, spec->height), page),
        .state = SHIMMER_RUNNING,
    };
    snprintf(header.backend, sizeof header.backend, "%s", spec->backend);

    char name[SHM_NAME_SIZE];
    ring_name(name, spec->instance, spec->stream);
    if (check_name_is_available(name, err) < 0)
        return -EEXIST;
    struct ring *ring = calloc(1, sizeof *ring);
    if (!ring)
        return FAIL_MEMORY(err);
    ring->bytes = header.pixels_offset + SHIMMER_RING_SLOTS * header.slot_bytes;
    snprintf(ring->path, sizeof ring->path, SHM_DIRECTORY "%.80s" UNANNOUNCED, name);

    int fd = shm_open(ring->path + strlen(SHM_DIRECTORY), O_RDWR | O_CREAT | O_EXCL, 0600);
    int r = fd < 0 ? FAIL_ERRNO(err, "cannot create %s", ring->path)
                   : map_object(ring, fd, spec->group, err);
    if (fd >= 0)
        close(fd);
    if (r < 0) {
        ring_destroy(ring);
        return r;
    }
    *ring->header = header;
    __atomic_store_n(&ring->header->magic, SHIMMER_RING_MAGIC, __ATOMIC_RELEASE);
    *out = ring;
    return 0;
}

bool ring_is_findable(const struct ring *ring)
{
    struct stat status;
    return lstat(ring->path, &status) == 0 && status.st_ino == ring->inode;
}

static void remove_path(const struct ring *ring)
{
    if (ring_is_findable(ring))
        unlink(ring->path);
}

int ring_announce(struct ring *ring, struct error *err)
{
    char path[RING_PATH_SIZE];
    memcpy(path, ring->path, sizeof path);
    path[strlen(path) - strlen(UNANNOUNCED)] = '\0';
    if (rename(ring->path, path) < 0) {
        int r = FAIL(err, -EIO,
                     "viewers cannot find it, since %s cannot be replaced: %m; remove that", path);
        remove_path(ring);
        return r;
    }
    memcpy(ring->path, path, sizeof path);
    return 0;
}

void ring_destroy(struct ring *ring)
{
    if (!ring)
        return;
    remove_path(ring);
    if (ring->header) {
        set_state(ring->header, SHIMMER_RETIRED);
        munmap(ring->header, ring->bytes);
    }
    free(ring);
}

static uint32_t *slot_pixels(const struct ring *ring, uint64_t frame)
{
    struct shimmer_ring *header = ring->header;
    return (void *)((char *)header + header->pixels_offset +
                    frame % SHIMMER_RING_SLOTS * header->slot_bytes);
}

struct picture ring_begin_frame(struct ring *ring)
{
    struct shimmer_ring *header = ring->header;
    uint64_t frame = header->frames + 1;
    __atomic_fetch_add(&header->slots[frame % SHIMMER_RING_SLOTS].sequence, 1, __ATOMIC_RELAXED);
    /* A reader that sees any new pixel, even one from the GPU, also sees the odd number. */
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return (struct picture){ slot_pixels(ring, frame), (int)header->width, (int)header->height };
}

struct picture ring_newest_picture(const struct ring *ring)
{
    const struct shimmer_ring *header = ring->header;
    return (struct picture){ slot_pixels(ring, header->frames), (int)header->width,
                             (int)header->height };
}

void ring_end_frame(struct ring *ring, const char *scene, double step)
{
    struct shimmer_ring *header = ring->header;
    uint64_t frame = header->frames + 1;
    struct shimmer_slot *slot = &header->slots[frame % SHIMMER_RING_SLOTS];
    slot->frame = frame;
    slot->published_ns = monotonic_ns();
    slot->step = step;
    snprintf(slot->scene, sizeof slot->scene, "%s", scene);

    /* Release: a reader that acquires either number also sees the pixels. */
    __atomic_fetch_add(&slot->sequence, 1, __ATOMIC_RELEASE);
    __atomic_store_n(&header->heartbeat_ns, slot->published_ns, __ATOMIC_RELAXED);
    __atomic_store_n(&header->frames, frame, __ATOMIC_RELEASE);
    wake_readers(header);
}

void ring_beat(struct ring *ring)
{
    __atomic_store_n(&ring->header->heartbeat_ns, monotonic_ns(), __ATOMIC_RELAXED);
}

void ring_set_state(struct ring *ring, enum shimmer_state state)
{
    set_state(ring->header, state);
}

void ring_set_index(struct ring *ring, uint32_t index)
{
    __atomic_store_n(&ring->header->index, index, __ATOMIC_RELAXED);
}

void ring_set_fps(struct ring *ring, uint32_t millifps)
{
    __atomic_store_n(&ring->header->millifps, millifps, __ATOMIC_RELAXED);
}

void ring_set_touch(struct ring *ring, bool touch)
{
    __atomic_store_n(&ring->header->touch, touch, __ATOMIC_RELAXED);
}

void ring_add_missed(struct ring *ring, uint64_t missed)
{
    __atomic_fetch_add(&ring->header->missed, missed, __ATOMIC_RELAXED);
}

enum shimmer_state ring_state(const struct ring *ring)
{
    return __atomic_load_n(&ring->header->state, __ATOMIC_RELAXED);
}

int64_t ring_heartbeat_ns(const struct ring *ring)
{
    return __atomic_load_n(&ring->header->heartbeat_ns, __ATOMIC_RELAXED);
}

uint64_t ring_missed(const struct ring *ring)
{
    return __atomic_load_n(&ring->header->missed, __ATOMIC_RELAXED);
}

bool ring_peek(const struct ring *ring, struct shimmer_slot *slot, void *pixels)
{
    const struct shimmer_ring *header = ring->header;
    uint64_t frame = __atomic_load_n(&header->frames, __ATOMIC_ACQUIRE);
    const struct shimmer_slot *shared = &header->slots[frame % SHIMMER_RING_SLOTS];
    uint64_t sequence = __atomic_load_n(&shared->sequence, __ATOMIC_ACQUIRE);
    BEGIN_RACING_READS();
    *slot = *shared;
    if (pixels)
        memcpy(pixels, slot_pixels(ring, frame), header->stride_bytes * header->height);
    END_RACING_READS();
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return sequence % 2 == 0 && __atomic_load_n(&shared->sequence, __ATOMIC_RELAXED) == sequence;
}

static void retire_orphan(int fd)
{
    struct stat status;
    if (fstat(fd, &status) < 0 || status.st_uid != geteuid() ||
        status.st_size < (off_t)sizeof(struct shimmer_ring))
        return;
    struct shimmer_ring *header =
        mmap(NULL, sizeof *header, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (header == MAP_FAILED)
        return;
    if (header->magic == SHIMMER_RING_MAGIC)
        set_state(header, SHIMMER_RETIRED);
    munmap(header, sizeof *header);
}

void ring_sweep(const char *instance)
{
    DIR *directory = opendir(SHM_DIRECTORY);
    if (!directory)
        return;
    for (const char *stream; (stream = next_ring_entry(directory, instance));) {
        char name[SHM_NAME_SIZE];
        ring_name(name, instance, stream);
        int fd = shm_open(name, O_RDWR | O_NONBLOCK, 0);
        shm_unlink(name);
        if (fd >= 0) {
            retire_orphan(fd);
            close(fd);
        }
    }
    closedir(directory);
}
