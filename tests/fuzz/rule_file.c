/* Any bytes are a .rule file whose every walk ends in one of its states, or are refused with a
 * reason. */
#include "daemon/life/tables/rule_file.h"
#include "tests/fuzz/fuzz.h"

static void check(const struct rule_table *table)
{
    const struct life_tree *tree = &table->tree;
    uint32_t states = (uint32_t)table->states;
    REQUIRE(states >= 2 && states <= LIFE_STATES_MAX && tree->depth <= LIFE_TREE_DEPTH_MAX);
    bool *reached = calloc(tree->size + states, sizeof *reached);
    reached[tree->root] = true;
    for (int level = 0; level < tree->depth; level++) {
        bool *next = calloc(tree->size + states, sizeof *next);
        REQUIRE(tree->places[level] < 9);
        for (size_t node = 0; node < tree->size; node++) {
            for (size_t i = node; reached[node] && i < node + states; i++) {
                REQUIRE(i < tree->size);
                REQUIRE(tree->nodes[i] < (level == tree->depth - 1 ? states : tree->size));
                next[tree->nodes[i]] = true;
            }
        }
        free(reached);
        reached = next;
    }
    free(reached);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes file_param = file_param_of(data, size);
    struct rule_table *table = NULL;
    struct error err = { 0 };
    if (rule_file_acquire(file_param.data, &table, &err) == 0)
        check(table);
    else
        REQUIRE(*err.text);
    rule_table_release(table);
    bytes_finish(&file_param);
    return 0;
}
