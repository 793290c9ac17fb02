/* The nodes of HashLife's quadtrees. Equal squares of cells are one node, which is found by hashing
 * and named by its index. A node is always stored after its quadrants. */
#pragma once

#include <string.h>

#include "common/base.h"
#include "daemon/life/hashlife/leaf.h"

/* A node at level n is a square of 2^n cells a side. */
enum { LEVEL_MAX = 1023 };

typedef uint32_t node_id;

#define EMPTY_NODE ((node_id)0) /* at every level; all its fields are zero */
#define UNKNOWN_NODE UINT32_MAX

enum quadrant { NW, NE, SW, SE };

struct node {
    node_id quadrants[4];
    /* The middle of the square, half as wide, after 2^(level - 2) generations; and after the fewer
     * 2^short_exponent. Each is UNKNOWN_NODE until it has been computed. */
    node_id result, short_result;
    uint16_t level, short_exponent;
    float density; /* 0 until it is needed */
};

union entry {
    struct node node;
    union leaf leaf;
};

/* Asks whether the store may hold so many bytes in all. */
struct store_allowance {
    bool (*allows)(struct store_allowance *allowance, size_t bytes, bool is_essential);
};

/* A step that is cut short keeps at most this many nodes at each level. */
enum { ROOTS_PER_LEVEL = 28, ROOTS_MAX = ROOTS_PER_LEVEL * (LEVEL_MAX + 1) };

struct mapping {
    void *data;
    size_t bytes;
};

enum { MAP_ENTRIES, MAP_SLOTS, MAP_LEAF_BITS, MAP_MARKS, MAP_RANKS, MAP_COUNT };

struct store {
    union entry *entries;
    uint32_t count, capacity;

    /* A hash table with linear probing. A slot is 0, or has a node's index under `index_mask`, and
     * above that some bits of its hash. The top bit is set for a leaf. */
    uint32_t *slots;
    uint32_t slot_count, index_mask;

    uint64_t *leaf_bits; /* one for each entry */
    uint64_t *marks;     /* likewise, for marker.h */
    uint32_t *ranks;     /* for each word of `marks` */
    struct mapping mappings[MAP_COUNT];

    /* What a collection keeps, and renumbers. The first is the universe. */
    node_id roots[ROOTS_MAX];
    int root_count;
};

/* The memory that a store of this capacity takes. */
size_t store_bytes(size_t capacity);

/* Enlarges a store, which starts as zeros, and empties its hash table. Returns false if memory runs
 * out, having kept the nodes and the table. */
bool store_resize(struct store *store, size_t capacity);
void store_finish(struct store *store);

/* Drops the nodes from `count` on, and empties the hash table. */
void store_truncate(struct store *store, uint32_t count);

/* Enters some of the nodes into the hash table. */
void store_rehash(struct store *store, node_id first, node_id end);

static inline bool bit_at(const uint64_t *bits, uint32_t index)
{
    return bits[index / 64] >> index % 64 & 1;
}

static inline void set_bit_at(uint64_t *bits, uint32_t index, bool value)
{
    bits[index / 64] = (bits[index / 64] & ~(UINT64_C(1) << index % 64)) | (uint64_t)value
                                                                               << index % 64;
}

static inline struct node *store_node(const struct store *store, node_id id)
{
    return &store->entries[id].node;
}

static inline const union leaf *store_leaf(const struct store *store, node_id id)
{
    return &store->entries[id].leaf;
}

/* Hashing */

#define SLOT_LEAF (UINT32_C(1) << 31)

/* Where the search for a node starts, and what its slot holds besides the index. */
struct probe {
    uint32_t slot, tag;
};

static inline uint64_t mix_words(uint64_t a, uint64_t b, uint64_t key)
{
    uint128_t product = (uint128_t)(a ^ key) * (b ^ UINT64_C(0xe7037ed1a0b428db));
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline struct probe probe_of(const struct store *store, uint64_t hash, uint32_t kind)
{
    return (struct probe){ (uint32_t)((hash >> 32) * store->slot_count >> 32),
                           ((uint32_t)hash & ~(store->index_mask | SLOT_LEAF)) | kind };
}

/* The quadrants of a node as two words, which stay in registers. */
struct quad {
    uint64_t north, south;
};

static inline struct quad quad_of(node_id nw, node_id ne, node_id sw, node_id se)
{
    return (struct quad){ nw | (uint64_t)ne << 32, sw | (uint64_t)se << 32 };
}

static inline struct quad store_quad(const struct store *store, node_id id)
{
    const uint64_t *words = store_leaf(store, id)->words;
    return (struct quad){ words[0], words[1] };
}

static inline struct probe quad_probe(const struct store *store, struct quad quad)
{
    return probe_of(store, mix_words(quad.north, quad.south, UINT64_C(0xa0761d6478bd642f)), 0);
}

static inline struct probe leaf_probe(const struct store *store, const union leaf *leaf)
{
    const uint64_t *words = leaf->words;
    uint64_t upper = mix_words(words[0], words[1], UINT64_C(0xa0761d6478bd642f));
    uint64_t lower = mix_words(words[2], words[3], UINT64_C(0x8ebc6af09c88c6e3));
    return probe_of(store, upper + lower, SLOT_LEAF);
}

static inline uint32_t next_slot(const struct store *store, uint32_t slot)
{
    return slot + 1 == store->slot_count ? 0 : slot + 1;
}

/* The functions below find a node or add it. The caller has made sure that there is room. */

static inline node_id store_join_at(struct store *store, struct quad quad, struct probe probe,
                                    int level)
{
    if (!(quad.north | quad.south))
        return EMPTY_NODE;
    uint32_t slot = probe.slot;
    for (; store->slots[slot]; slot = next_slot(store, slot)) {
        node_id id = store->slots[slot] ^ probe.tag;
        if (id > store->index_mask)
            continue;
        struct quad found = store_quad(store, id);
        if (!((found.north ^ quad.north) | (found.south ^ quad.south)))
            return id;
    }
    node_id id = store->count++;
    store->slots[slot] = probe.tag | id;
    store->entries[id].node = (struct node){
        { (node_id)quad.north, (node_id)(quad.north >> 32), (node_id)quad.south,
          (node_id)(quad.south >> 32) },
        UNKNOWN_NODE,
        UNKNOWN_NODE,
        .level = (uint16_t)level,
    };
    return id;
}

static inline node_id store_join(struct store *store, struct quad quad, int level)
{
    return store_join_at(store, quad, quad_probe(store, quad), level);
}

static inline node_id store_add_leaf(struct store *store, const union leaf *leaf)
{
    if (!(leaf->words[0] | leaf->words[1] | leaf->words[2] | leaf->words[3]))
        return EMPTY_NODE;
    struct probe probe = leaf_probe(store, leaf);
    uint32_t slot = probe.slot;
    for (; store->slots[slot]; slot = next_slot(store, slot)) {
        node_id id = store->slots[slot] ^ probe.tag;
        if (id <= store->index_mask && memcmp(store_leaf(store, id), leaf, sizeof *leaf) == 0)
            return id;
    }
    node_id id = store->count++;
    store->slots[slot] = probe.tag | id;
    store->entries[id].leaf = *leaf;
    set_bit_at(store->leaf_bits, id, true);
    return id;
}

/* The middle of the square that four nodes of this level form, which has their level. */
node_id store_middle(struct store *store, node_id nw, node_id ne, node_id sw, node_id se,
                     int level);
