/* The table of Life's engines, with a row for each family of rules. */
#include "gpu/kernels/life_map.h"
#include "gpu/life/board.h"

static bool is_life_like(struct life_rule rule)
{
    return rule.dying_states == 0 && !rule.mapped;
}

static bool is_two_state(struct life_rule rule)
{
    return rule.dying_states == 0;
}

static void two_state_step(struct queue *queue, const struct life *life,
                           const struct life_step_pass *pass)
{
    if (!life->rule.mapped) {
        KERNEL_RUN_CUSTOM(life_step, queue, pass);
        return;
    }
    struct life_map_pass mapped = { .step = *pass };
    memcpy(mapped.map, life->rule.map, sizeof mapped.map);
    KERNEL_RUN(life_map, queue, &mapped, DIVIDE_UP(life->grid.width, 32), pass->rows);
}

static bool is_generations(struct life_rule rule)
{
    return rule.dying_states > 0;
}

/* Steps the live cells as a two-state rule would, then corrects them for the dying cells. */
static void generations_step(struct queue *queue, const struct life *life,
                             const struct life_step_pass *pass)
{
    struct life_decay_pass decay = { life->now, life->next, life_words_in(life, pass->top),
                                     life->rule.dying_states };
    two_state_step(queue, life, pass);
    KERNEL_RUN(life_decay, queue, &decay, (int)life_words_in(life, pass->rows), 1);
}

static bool is_tree(struct life_rule rule)
{
    return rule.tree;
}

static bool is_larger(struct life_rule rule)
{
    return rule.larger.range > 0;
}

/* Every rule must be handled by a row. The first such row is used. */
static const struct life_engine engines[] = {
    { is_tree, .step = life_tree_step, life_tree_bytes, life_tree_prepare },
    { is_larger, .step = life_larger_step, life_larger_bytes, life_larger_prepare },
    { is_life_like, .multi_generation = true, .step = two_state_step },
    { is_two_state, .step = two_state_step },
    { is_generations, .step = generations_step },
};

const struct life_engine *life_engine_for(struct life_rule rule)
{
    const struct life_engine *engine = engines;
    while (!engine->handles(rule))
        engine++;
    return engine;
}
