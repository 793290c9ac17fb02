/* Numbers distinct keys from 0 up, within an allowance of time and memory. */
#pragma once

#include "common/bytes.h"

/* What is left for compiling one rule. A step is roughly a nanosecond or two. */
struct allowance {
    int64_t steps, words;
};

#define ALLOWANCE_FULL ((struct allowance){ .steps = 1 << 29, .words = 1 << 25 })

/* Returns 0, or -E2BIG once either has run out. */
static inline int allowance_spend(struct allowance *allowance, size_t steps, size_t words)
{
    allowance->steps -= (int64_t)steps;
    allowance->words -= (int64_t)words;
    return allowance->steps < 0 || allowance->words < 0 ? -E2BIG : 0;
}

/* Starts as zeros, but for the allowance. A key is an array of words. */
struct interner {
    struct allowance *allowance;
    struct bytes words; /* the keys, end to end in the order of their numbers */
    struct bytes ends;  /* of each key in `words` */
    struct bytes slots; /* a hash table of the numbers plus one */
    int count;
};

void interner_finish(struct interner *interner);

/* Returns the key's number, which is the old `count` if the key is new; or -E2BIG or -ENOMEM. */
int interner_add(struct interner *interner, const uint32_t *key, size_t length);

/* Returns the key's number, or -ENOENT or -E2BIG. */
int interner_find(const struct interner *interner, const uint32_t *key, size_t length);

/* The key is valid until another is added. */
const uint32_t *interner_key(const struct interner *interner, int number, size_t *length);

static inline uint32_t *words_of(const struct bytes *bytes)
{
    return (uint32_t *)(void *)bytes->data;
}

static inline size_t word_count(const struct bytes *bytes)
{
    return bytes->size / sizeof(uint32_t);
}

/* Returns 0 or -ENOMEM. */
static inline int append_word(struct bytes *bytes, uint32_t word)
{
    return bytes_append(bytes, &word, sizeof word);
}
