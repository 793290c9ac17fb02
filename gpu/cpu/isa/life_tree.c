/* A rule tree on the CPU, which goes straight from one waking word to the next. */
#include "gpu/kernels/life_tree.h"
#include "gpu/cpu/isa/isa.h"

enum { TASK_WORDS = 4096 };

static void step_rows(const struct kernel_call *call, int first, int rows)
{
    const struct life_tree_pass pass = *(const struct life_tree_pass *)call->pass;
    int words = call->width;
    uint8_t *start = &pass.awake[(size_t)(pass.top + first) * (size_t)words];
    uint8_t *end = start + (size_t)rows * (size_t)words;
    if (pass.all_awake)
        memset(start, 1, (size_t)(end - start));
    for (int row = 0; pass.border_awake && row < rows; row++) {
        uint8_t *awake = start + (size_t)row * (size_t)words;
        int y = pass.top + first + row;
        memset(awake, 1, y == 0 || y == pass.height - 1 ? (size_t)words : 1);
        awake[words - 1] = 1;
    }
    for (uint8_t *awake = start; awake < end; awake++) {
        if (!*awake && !(awake = memchr(awake, 1, (size_t)(end - awake))))
            break;
        int index = (int)(awake - start);
        *awake = 0;
        tree_step_word(&pass, index % words, pass.top + first + index / words);
    }
}

void TUNED_KERNEL(life_tree)(const struct kernel_call *call)
{
    parallel_for(call, call->height, TASK_WORDS / call->width, step_rows);
}
