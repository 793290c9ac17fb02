#include "daemon/life/tables/rule_table.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/life/tables/interner.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the list and `users` */
static LIST_HEAD(, rule_table) tables;

static void destroy_table(struct rule_table *table)
{
    bytes_finish(&table->source);
    bytes_finish(&table->nodes);
    free(table);
}

static void complete_tree(struct rule_table *table)
{
    struct life_tree *tree = &table->tree;
    tree->nodes = words_of(&table->nodes);
    tree->size = word_count(&table->nodes);
    tree->after_empty = tree->root;
    for (int level = 0; level < tree->depth; level++)
        tree->after_empty = tree->nodes[tree->after_empty];
}

static int make_table(const char *source, rule_table_maker make, const void *context,
                      struct rule_table **out, struct error *err)
{
    struct rule_table *table = calloc(1, sizeof *table);
    if (!table)
        return FAIL_MEMORY(err);
    int r = make(context, table, err);
    if (r == 0 && bytes_append(&table->source, source, strlen(source)) < 0)
        r = FAIL_MEMORY(err);
    if (r < 0) {
        destroy_table(table);
        return r;
    }
    complete_tree(table);
    table->users = 1;
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&tables, table, link);
    pthread_mutex_unlock(&lock);
    *out = table;
    return 0;
}

int rule_table_acquire(const char *source, rule_table_maker make, const void *context,
                       struct rule_table **table, struct error *err)
{
    pthread_mutex_lock(&lock);
    LIST_FOREACH(*table, &tables, link)
    {
        if (strcmp((*table)->source.data, source) == 0) {
            (*table)->users++;
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    return *table ? 0 : make_table(source, make, context, table, err);
}

void rule_table_release(struct rule_table *table)
{
    pthread_mutex_lock(&lock);
    bool unused = table && --table->users == 0;
    if (unused)
        LIST_REMOVE(table, link);
    pthread_mutex_unlock(&lock);
    if (unused)
        destroy_table(table);
}

size_t rule_table_memory_bytes(const struct rule_table *table)
{
    return table ? table->source.size + table->nodes.size : 0;
}

struct life_rule rule_table_rule(const struct rule_table *table)
{
    return (struct life_rule){ .tree = &table->tree,
                               .dying_states = (uint16_t)(table->states - 2),
                               .neighbourhood = table->neighbourhood };
}
