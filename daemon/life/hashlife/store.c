#include "daemon/life/hashlife/store.h"

#include <sys/mman.h>

enum { SLOTS_PER_NODE = 2, PREFETCH_NODES = 16 };

static void measure_mappings(size_t capacity, size_t bytes[MAP_COUNT])
{
    size_t words = DIVIDE_UP(capacity, 64);
    bytes[MAP_ENTRIES] = capacity * sizeof(union entry);
    bytes[MAP_SLOTS] = capacity * SLOTS_PER_NODE * sizeof(uint32_t);
    bytes[MAP_LEAF_BITS] = bytes[MAP_MARKS] = words * sizeof(uint64_t);
    bytes[MAP_RANKS] = words * sizeof(uint32_t);
}

size_t store_bytes(size_t capacity)
{
    size_t bytes[MAP_COUNT], sum = sizeof(struct store);
    measure_mappings(capacity, bytes);
    for (int i = 0; i < MAP_COUNT; i++)
        sum += bytes[i];
    return sum;
}

/* Huge pages matter, since nearly every look-up lands on another page. */
static bool enlarge(struct mapping *mapping, size_t bytes)
{
    if (bytes <= mapping->bytes)
        return true;
    void *data = mapping->data ? mremap(mapping->data, mapping->bytes, bytes, MREMAP_MAYMOVE)
                               : mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return false;
    madvise(data, bytes, MADV_HUGEPAGE);
    *mapping = (struct mapping){ data, bytes };
    return true;
}

bool store_resize(struct store *store, size_t capacity)
{
    size_t bytes[MAP_COUNT];
    measure_mappings(capacity, bytes);
    bool enlarged = true;
    for (int i = 0; enlarged && i < MAP_COUNT; i++)
        enlarged = enlarge(&store->mappings[i], bytes[i]);
    store->entries = store->mappings[MAP_ENTRIES].data;
    store->slots = store->mappings[MAP_SLOTS].data;
    store->leaf_bits = store->mappings[MAP_LEAF_BITS].data;
    store->marks = store->mappings[MAP_MARKS].data;
    store->ranks = store->mappings[MAP_RANKS].data;
    if (!enlarged)
        return false;

    store->capacity = (uint32_t)capacity;
    store->slot_count = (uint32_t)(capacity * SLOTS_PER_NODE);
    store->index_mask = UINT32_MAX >> __builtin_clz(store->capacity - 1);
    store_truncate(store, MAX(store->count, EMPTY_NODE + 1));
    return true;
}

void store_finish(struct store *store)
{
    for (int i = 0; i < MAP_COUNT; i++)
        if (store->mappings[i].data)
            munmap(store->mappings[i].data, store->mappings[i].bytes);
}

void store_truncate(struct store *store, uint32_t count)
{
    uint64_t *word = &store->leaf_bits[count / 64];
    if (count < store->count) {
        *word &= (UINT64_C(1) << count % 64) - 1;
        memset(word + 1, 0, ((store->count - 1) / 64 - count / 64) * sizeof *word);
    }
    store->count = count;
    /* The pages come back as zeros when they are next used, which spreads the cost over slices. */
    madvise(store->slots, store->mappings[MAP_SLOTS].bytes, MADV_DONTNEED);
}

void store_rehash(struct store *store, node_id first, node_id end)
{
    for (; first < end; first += PREFETCH_NODES) {
        struct probe probes[PREFETCH_NODES];
        uint32_t count = MIN(end - first, PREFETCH_NODES);
        for (uint32_t i = 0; i < count; i++) {
            probes[i] = bit_at(store->leaf_bits, first + i)
                            ? leaf_probe(store, store_leaf(store, first + i))
                            : quad_probe(store, store_quad(store, first + i));
            __builtin_prefetch(&store->slots[probes[i].slot], 1);
        }
        for (uint32_t i = 0; i < count; i++) {
            uint32_t slot = probes[i].slot;
            while (store->slots[slot])
                slot = next_slot(store, slot);
            store->slots[slot] = probes[i].tag | (first + i);
        }
    }
}

node_id store_middle(struct store *store, node_id nw, node_id ne, node_id sw, node_id se, int level)
{
    if (level > LEAF_LEVEL)
        return store_join(
            store,
            quad_of(store_node(store, nw)->quadrants[SE], store_node(store, ne)->quadrants[SW],
                    store_node(store, sw)->quadrants[NE], store_node(store, se)->quadrants[NW]),
            level);

    const uint64_t low_bytes = UINT64_C(0x00ff00ff00ff00ff);
    union leaf middle;
    for (int i = 0; i < 4; i++) {
        uint64_t west = store_leaf(store, i < 2 ? nw : sw)->words[i ^ 2];
        uint64_t east = store_leaf(store, i < 2 ? ne : se)->words[i ^ 2];
        middle.words[i] = (west >> 8 & low_bytes) | (east & low_bytes) << 8;
    }
    return store_add_leaf(store, &middle);
}
