#include "daemon/life/tables/tree_builder.h"

struct builder {
    const struct tree_source *source;
    int states, depth;
    struct interner nodes;
    struct interner visited; /* levels and summaries */
    struct bytes results;    /* the node for each of those */
};

/* Returns where the node starts among the tree's entries. Recurses once for each level. */
// NOLINTNEXTLINE(misc-no-recursion)
static int build_node(struct builder *builder, int level, int summary)
{
    if (summary < 0 || level == builder->depth)
        return summary;
    int known = builder->visited.count;
    int visit =
        interner_add(&builder->visited, (uint32_t[]){ (uint32_t)level, (uint32_t)summary }, 2);
    if (visit < known)
        return visit < 0 ? visit : (int)words_of(&builder->results)[visit];
    if (append_word(&builder->results, 0) < 0)
        return -ENOMEM;

    const struct tree_source *source = builder->source;
    uint32_t children[LIFE_STATES_MAX];
    for (int state = 0; state < builder->states; state++) {
        int same = source->same_as ? source->same_as[level][state] : state;
        int child = same < state ? (int)children[same]
                                 : build_node(builder, level + 1,
                                              source->read(source->context, level, summary, state));
        if (child < 0)
            return child;
        children[state] = (uint32_t)child;
    }
    int node = interner_add(&builder->nodes, children, (size_t)builder->states);
    if (node < 0)
        return node;
    words_of(&builder->results)[visit] = (uint32_t)(node * builder->states);
    return node * builder->states;
}

int tree_build(struct rule_table *table, const struct tree_source *source,
               struct allowance *allowance)
{
    struct builder builder = { source, table->states, table->tree.depth, .nodes = { allowance },
                               .visited = { allowance } };
    int root = build_node(&builder, 0, source->first_summary);
    table->tree.root = (uint32_t)root;
    SWAP(table->nodes, builder.nodes.words);
    interner_finish(&builder.nodes);
    interner_finish(&builder.visited);
    bytes_finish(&builder.results);
    return MIN(root, 0);
}
