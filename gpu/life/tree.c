/* The engine for rule trees. Its workspace holds the tree's nodes, then two planes of flags, which
 * take turns to say which words are awake. */
#include "gpu/kernels/life_tree.h"
#include "gpu/life/board.h"

/* The planes can hold states that the rule lacks, if a checkpoint is damaged. Zeros after the last
 * node keep the walk within the tree even then. */
static size_t node_bytes(const struct life_tree *tree)
{
    return (tree->size + LIFE_STATES_MAX) * sizeof *tree->nodes;
}

static size_t flag_bytes(struct size board)
{
    return DIVIDE_UP((size_t)board.width, 32) * (size_t)board.height;
}

size_t life_tree_bytes(struct life_rule rule, struct size board)
{
    return node_bytes(rule.tree) + 2 * flag_bytes(board);
}

void life_tree_prepare(struct life *life)
{
    const struct life_tree *tree = life->rule.tree;
    buffer_write(life->queue, &life->workspace, 0, tree->nodes, tree->size * sizeof *tree->nodes);
}

void life_tree_step(struct queue *queue, const struct life *life, const struct life_step_pass *step)
{
    uint8_t *flags = (uint8_t *)buffer_address(&life->workspace) + node_bytes(life->rule.tree);
    size_t bytes = flag_bytes(life_size(life)), turn = life->unedited_steps % 2;
    struct life_tree_pass pass = {
        .from = life->now,
        .to = life->next,
        .edges = life->edges,
        .width = life->grid.width,
        .height = life->grid.height,
        .words = life->grid.words,
        .top = step->top,
        .tree = *life->rule.tree,
        .awake = flags + turn * bytes,
        .woken = flags + (1 - turn) * bytes,
        /* The step during which cells were edited may have been partly done by then. */
        .all_awake = life->unedited_steps < 2,
        .border_awake = life->has_seams,
    };
    pass.tree.nodes = buffer_address(&life->workspace);
    for (uint8_t *place = pass.tree.places; place < pass.tree.places + pass.tree.depth; place++)
        *place = (uint8_t)(*place / 3 * TREE_ROW + TREE_MARGIN + *place % 3 - 1);
    KERNEL_RUN(life_tree, queue, &pass, DIVIDE_UP(pass.width, 32), step->rows);
}
