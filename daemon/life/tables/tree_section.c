/* The @TREE section: three numbers, then a line for each node, with the root last. */
#include <string.h>

#include "daemon/life/tables/interner.h"
#include "daemon/life/tables/sections.h"

enum { NODES_MAX = 1 << 22 };

struct tree_reader {
    struct rule_table *table;
    int neighbours, node_count;
    struct bytes depths; /* a byte for each node so far */
};

static int read_node(struct tree_reader *reader, char *line, struct error *err)
{
    struct rule_table *table = reader->table;
    if (!table->states || !reader->neighbours || !reader->node_count)
        return FAIL(err, -EINVAL, "num_states, num_neighbors and num_nodes must come first");
    char *rest;
    int depth =
        section_number(strtok_r(line, " \t", &rest), "a depth", 1, reader->neighbours + 1, err);
    if (depth < 0)
        return depth;
    for (int state = 0; state <= table->states; state++) {
        const char *word = strtok_r(NULL, " \t", &rest);
        if (!word != (state == table->states))
            return FAIL(err, -EINVAL, "a node should be its depth and %d more numbers",
                        table->states);
        if (!word)
            break;
        int child = depth == 1 ? section_number(word, "a state", 0, table->states - 1, err)
                               : section_number(word, "a node", 0, reader->node_count - 1, err);
        if (child < 0)
            return child;
        if (depth > 1 &&
            ((size_t)child >= reader->depths.size || reader->depths.data[child] != depth - 1))
            return FAIL(err, -EINVAL, "node %d is not an earlier one of depth %d", child,
                        depth - 1);
        if (append_word(&table->nodes, (uint32_t)(depth > 1 ? child * table->states : child)) < 0)
            return FAIL_MEMORY(err);
    }
    return bytes_append(&reader->depths, &(char){ (char)depth }, 1) < 0 ? FAIL_MEMORY(err) : 0;
}

static int read_line(struct tree_reader *reader, char *line, struct error *err)
{
    const struct {
        const char *key;
        int *value, least, most;
    } numbers[] = { { "num_states", &reader->table->states, 2, LIFE_STATES_MAX },
                    { "num_neighbors", &reader->neighbours, 4, 8 },
                    { "num_nodes", &reader->node_count, 1, NODES_MAX } };
    for (size_t i = 0; reader->depths.size == 0 && i < COUNT_OF(numbers); i++) {
        const char *text = section_value(line, numbers[i].key);
        if (!text)
            continue;
        int number = section_number(text, numbers[i].key, numbers[i].least, numbers[i].most, err);
        *numbers[i].value = MAX(number, 0);
        return reader->neighbours % 4 ? FAIL(err, -EINVAL, "num_neighbors should be 4 or 8")
                                      : MIN(number, 0);
    }
    return read_node(reader, line, err);
}

static int set_root(const struct tree_reader *reader, struct error *err)
{
    /* The corners, then north, west, east, south and the centre. */
    static const uint8_t places[LIFE_TREE_DEPTH_MAX] = { 0, 2, 6, 8, 1, 3, 5, 7, 4 };
    struct rule_table *table = reader->table;
    int count = (int)reader->depths.size, depth = reader->neighbours + 1;
    if (count == 0 || count != reader->node_count)
        return FAIL(err, -EINVAL, "the tree has %d nodes, and num_nodes is %d; is it cut short?",
                    count, reader->node_count);
    if (reader->depths.data[count - 1] != depth)
        return FAIL(err, -EINVAL, "the last node is the root, so its depth should be %d", depth);
    table->neighbourhood = reader->neighbours == 4 ? LIFE_VON_NEUMANN : LIFE_MOORE;
    table->tree.root = (uint32_t)((count - 1) * table->states);
    table->tree.depth = depth;
    memcpy(table->tree.places, places + COUNT_OF(places) - depth, (size_t)depth);
    return 0;
}

int read_tree_section(struct section *section, struct rule_table *table, struct error *err)
{
    struct tree_reader reader = { .table = table };
    int r = 0;
    for (char *line; r == 0 && (line = section_next_line(section));)
        r = read_line(&reader, line, err);
    if (r == 0)
        r = set_root(&reader, err);
    bytes_finish(&reader.depths);
    return r;
}
