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

static int two_state_planes(UNUSED struct life_rule rule)
{
    return 1;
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

/* One plane for the live cells, and one for each binary digit of a dying cell's age. */
static int generations_planes(struct life_rule rule)
{
    return 1 + (32 - __builtin_clz(rule.dying_states));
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

static int state_planes(struct life_rule rule)
{
    return rule.dying_states ? generations_planes(rule) : 1;
}

/* Every rule must be handled by a row. The first such row is used. */
static const struct life_engine engines[] = {
    { is_tree, state_planes, .step = life_tree_step, .workspace_bytes = life_tree_bytes,
      life_tree_prepare },
    { is_larger, state_planes, .step = life_larger_step, .workspace_bytes = life_larger_bytes,
      life_larger_prepare },
    { is_life_like, two_state_planes, .multi_generation = true, two_state_step, .compiles = true },
    { is_two_state, two_state_planes, .multi_generation = false, two_state_step, .compiles = true },
    { is_generations, generations_planes, .multi_generation = false, generations_step,
      .compiles = true },
};

const struct life_engine *life_engine_for(struct life_rule rule)
{
    const struct life_engine *engine = engines;
    while (!engine->handles(rule))
        engine++;
    return engine;
}
