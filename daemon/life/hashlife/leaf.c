#include "daemon/life/hashlife/leaf.h"

#include <string.h>

#include "common/base.h"

enum {
    MARGIN = LEAF_SIDE / 2, /* around the middle of four leaves, in cells and in generations */
    BLOCK_CELLS = 9,
};

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

#define PARITY(a, b, c) ((a) ^ (b) ^ (c))
#define MAJORITY(a, b, c) (((a) & (b)) | (((a) ^ (b)) & (c)))
#define SELECT(a, b, c) ((c) ^ ((a) & ((b) ^ (c))))
/* Whether 2 a + 2 b + 4 c is two, and whether it is four. */
#define MAKE_TWO(a, b, c) (((a) ^ (b)) & ~(c))
#define MAKE_FOUR(a, b, c) (~((a) ^ (b)) & ((a) ^ (c)))

#define FOUR_FROM(first) (first), (first) + 1, (first) + 2, (first) + 3
#define EIGHT_FROM(first) FOUR_FROM(first), FOUR_FROM((first) + 4)

#define NAME(name) name##_baseline
#define TARGET
#define LANES 4
#define LANES_FROM FOUR_FROM
#define LOGIC(f, a, b, c) f(a, b, c)
#define WIDEN(rows) __builtin_convertvector(rows, rows_baseline)
#include "daemon/life/hashlife/leaf_lanes.h"

#ifdef __x86_64__
#include <immintrin.h>

#define NAME(name) name##_avx2
#define TARGET __attribute__((target("avx2")))
#define LANES 8
#define LANES_FROM EIGHT_FROM
#define LOGIC(f, a, b, c) f(a, b, c)
#define WIDEN(rows) ((rows_avx2)_mm256_cvtepu16_epi32((__m128i)(rows)))
#include "daemon/life/hashlife/leaf_lanes.h"

#define NAME(name) name##_avx512
#define TARGET __attribute__((target("avx512f,avx512bw")))
#define LANES 16
#define LANES_FROM(first) EIGHT_FROM(first), EIGHT_FROM((first) + 8)
#define LOGIC(f, a, b, c)                                                             \
    ((rows_avx512)_mm512_ternarylogic_epi32((__m512i)(a), (__m512i)(b), (__m512i)(c), \
                                            f(0xf0, 0xcc, 0xaa) & 0xff))
#define WIDEN(rows) ((rows_avx512)_mm512_cvtepu16_epi32((__m256i)(rows)))
#include "daemon/life/hashlife/leaf_lanes.h"
#endif

static const struct {
    __typeof__(step_conway_baseline) *conway, *any;
} steps[] = {
    [LEAF_ISA_BASELINE] = { step_conway_baseline, step_any_baseline },
#ifdef __x86_64__
    [LEAF_ISA_AVX2] = { step_conway_avx2, step_any_avx2 },
    [LEAF_ISA_AVX512] = { step_conway_avx512, step_any_avx512 },
#endif
};

enum leaf_isa leaf_best_isa(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw"))
        return LEAF_ISA_AVX512;
    if (__builtin_cpu_supports("avx2"))
        return LEAF_ISA_AVX2;
#endif
    return LEAF_ISA_BASELINE;
}

/* Returns the value of a decision, which is added unless it is needless or already there. */
static uint8_t decide(struct leaf_rule *compiled, struct decision decision)
{
    if (decision.if_dead == decision.if_alive)
        return decision.if_dead;
    int n = 0;
    while (n < compiled->decision_count &&
           memcmp(&compiled->decisions[n], &decision, sizeof decision) != 0)
        n++;
    if (n == compiled->decision_count)
        compiled->decisions[compiled->decision_count++] = decision;
    return (uint8_t)(VALUE_FIRST_DECISION + n);
}

void leaf_rule_compile(struct leaf_rule *compiled, const struct life_rule *rule, enum leaf_isa isa)
{
    uint8_t values[LIFE_BLOCKS];
    bool is_conway = true;
    for (unsigned block = 0; block < LIFE_BLOCKS; block++) {
        values[block] = life_rule_next(rule, block) ? VALUE_ALIVE : VALUE_DEAD;
        is_conway &= life_rule_next(rule, block) == life_rule_next(&LIFE_CONWAY, block);
    }
    *compiled = (struct leaf_rule){ .step = is_conway ? steps[isa].conway : steps[isa].any };
    /* Each round halves the table, by deciding on the cell that is its lowest bit. */
    for (size_t cell = 0; cell < BLOCK_CELLS; cell++)
        for (size_t i = 0; i < (size_t)LIFE_BLOCKS >> (cell + 1); i++)
            values[i] = decide(
                compiled, (struct decision){ (uint8_t)cell, values[2 * i], values[2 * i + 1] });
    compiled->outcome = values[0];
}
