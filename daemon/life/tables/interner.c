#include "daemon/life/tables/interner.h"

#include <string.h>

enum {
    SLOTS_MIN = 64,
    PROBE_STEPS = 24,   /* a probe may miss the cache */
    OVERHEAD_WORDS = 4, /* for a key's end and its share of the slots */
};

void interner_finish(struct interner *interner)
{
    bytes_finish(&interner->words);
    bytes_finish(&interner->ends);
    bytes_finish(&interner->slots);
}

const uint32_t *interner_key(const struct interner *interner, int number, size_t *length)
{
    uint32_t start = number > 0 ? words_of(&interner->ends)[number - 1] : 0;
    *length = words_of(&interner->ends)[number] - start;
    return words_of(&interner->words) + start;
}

/* The slot that holds the key, or else the empty one where it belongs. Each probe is paid for, so
 * keys that were chosen to collide only use up the allowance, and then the result is NULL. */
static uint32_t *find_slot(const struct interner *interner, const uint32_t *key, size_t length)
{
    uint64_t hash = length;
    for (size_t i = 0; i < length; i++)
        hash = ((hash << 23 | hash >> 41) ^ key[i]) * UINT64_C(0x9e3779b97f4a7c15);
    size_t mask = word_count(&interner->slots) - 1;
    for (size_t at = hash >> 32; allowance_spend(interner->allowance, PROBE_STEPS + length, 0) == 0;
         at++) {
        uint32_t *slot = &words_of(&interner->slots)[at & mask];
        if (*slot == 0)
            return slot;
        size_t other_length;
        const uint32_t *other = interner_key(interner, (int)*slot - 1, &other_length);
        if (other_length == length && memcmp(other, key, length * sizeof *key) == 0)
            return slot;
    }
    return NULL;
}

static int grow_slots(struct interner *interner)
{
    size_t size = MAX(2 * interner->slots.size, SLOTS_MIN * sizeof(uint32_t));
    bytes_finish(&interner->slots);
    if (!bytes_extend(&interner->slots, size))
        return -ENOMEM;
    memset(interner->slots.data, 0, size);
    for (int number = 0; number < interner->count; number++) {
        size_t length;
        const uint32_t *key = interner_key(interner, number, &length);
        uint32_t *slot = find_slot(interner, key, length);
        if (!slot)
            return -E2BIG;
        *slot = (uint32_t)number + 1;
    }
    return 0;
}

int interner_find(const struct interner *interner, const uint32_t *key, size_t length)
{
    if (interner->count == 0)
        return -ENOENT;
    const uint32_t *slot = find_slot(interner, key, length);
    return !slot ? -E2BIG : *slot ? (int)*slot - 1 : -ENOENT;
}

int interner_add(struct interner *interner, const uint32_t *key, size_t length)
{
    int r = 2 * (size_t)interner->count >= word_count(&interner->slots) ? grow_slots(interner) : 0;
    if (r < 0)
        return r;
    uint32_t *slot = find_slot(interner, key, length);
    if (slot && *slot)
        return (int)*slot - 1;
    if (!slot || allowance_spend(interner->allowance, 0, length + OVERHEAD_WORDS) < 0)
        return -E2BIG;
    if (bytes_append(&interner->words, key, length * sizeof *key) < 0 ||
        append_word(&interner->ends, (uint32_t)word_count(&interner->words)) < 0)
        return -ENOMEM;
    *slot = (uint32_t)++interner->count;
    return interner->count - 1;
}
