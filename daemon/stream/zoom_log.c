#include "daemon/stream/zoom_log.h"

#include "daemon/stream/racing.h"

void zoom_log_write(struct zoom_log *log, uint64_t frame, const struct zoom_frame *zoom)
{
    size_t slot = frame % SHIMMER_RING_SLOTS;
    __atomic_store_n(&log->frames[slot], 0, __ATOMIC_RELAXED);
    /* A reader that sees any of the new entry also sees that its frame has gone. */
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    log->entries[slot].has_zoom = zoom != NULL;
    if (zoom)
        log->entries[slot].zoom = *zoom;
    __atomic_store_n(&log->frames[slot], frame, __ATOMIC_RELEASE);
}

bool zoom_log_read(const struct zoom_log *log, uint64_t frame, struct zoom_entry *entry)
{
    size_t slot = frame % SHIMMER_RING_SLOTS;
    if (__atomic_load_n(&log->frames[slot], __ATOMIC_ACQUIRE) != frame)
        return false;
    BEGIN_RACING_READS();
    *entry = log->entries[slot];
    END_RACING_READS();
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return __atomic_load_n(&log->frames[slot], __ATOMIC_RELAXED) == frame;
}
