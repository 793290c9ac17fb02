#include "daemon/life/tables/built_in.h"

#include <stdio.h>
#include <string.h>

#include "daemon/life/tables/rule_file.h"
#include "daemon/life/tables/tree_builder.h"
#include "daemon/life/tables/von_neumann.h"

/* An electron's head (1) becomes its tail (2), and then wire (3). Wire becomes a head if one or two
 * of its neighbours are heads. */
static const char wireworld[] = "@RULE WireWorld\n"
                                "@TABLE\n"
                                "n_states:4\n"
                                "neighborhood:Moore\n"
                                "symmetries:permute\n"
                                "var a={0,1,2,3}\n"
                                "var b={a}\nvar c={a}\nvar d={a}\nvar e={a}\n"
                                "var f={a}\nvar g={a}\nvar h={a}\n"
                                "1,a,b,c,d,e,f,g,h,2\n"
                                "2,a,b,c,d,e,f,g,h,3\n"
                                "3,1,1,1,d,e,f,g,h,3\n"
                                "3,1,b,c,d,e,f,g,h,1\n"
                                "@COLORS\n"
                                "0 6 8 14\n"
                                "1 225 245 255\n"
                                "2 50 140 255\n"
                                "3 150 84 20\n";

/* The references that this takes are never released. */
int built_in_table(const char *name, const struct rule_table **table, struct error *err)
{
    struct rule_table *found = NULL;
    int r = strcasecmp(name, "WireWorld") == 0 ? rule_file_acquire(wireworld, &found, err)
                                               : von_neumann_acquire(name, &found, err);
    *table = found;
    return r;
}

/* A summary is the live cells so far, as a block, with these flags. The cells are read in the order
 * of a block's bits. */
enum { NEAR_BOUNDARY = LIFE_BLOCKS, IS_BOUNDARY = 2 * LIFE_BLOCKS, CENTRE_PLACE = 4 };

static int read_history_cell(void *context, int level, int summary, int state)
{
    if (state == HISTORY_BOUNDARY)
        summary |= level == CENTRE_PLACE ? IS_BOUNDARY : NEAR_BOUNDARY;
    summary |= (state == 1) << (LIFE_TREE_DEPTH_MAX - 1 - level);
    if (level < LIFE_TREE_DEPTH_MAX - 1)
        return summary;
    if (summary & IS_BOUNDARY)
        return HISTORY_BOUNDARY;
    /* A cell can be born beside a boundary, but cannot survive there. */
    bool killed = summary & NEAR_BOUNDARY && summary & LIFE_BLOCK_CENTRE;
    return !killed && life_rule_next(context, (unsigned)summary % LIFE_BLOCKS);
}

static void name_history(const struct life_rule *rule, char name[RULE_NAME_SIZE])
{
    char base[RULE_STRING_SIZE];
    rule_string_format(rule, base);
    snprintf(name, RULE_NAME_SIZE, "%sHistory", strcmp(base, "B3/S23") == 0 ? "Life" : base);
}

static int make_history(const void *context, struct rule_table *table, struct error *err)
{
    struct life_rule rule = *(const struct life_rule *)context;
    name_history(&rule, table->name);
    table->states = HISTORY_BOUNDARY + 1;
    table->neighbourhood = rule.neighbourhood;
    table->tree = (struct life_tree){ .depth = LIFE_TREE_DEPTH_MAX,
                                      .places = { 0, 1, 2, 3, 4, 5, 6, 7, 8 },
                                      .counts_only_live = true };
    struct tree_source source = { read_history_cell, .context = &rule };
    return tree_build(table, &source, &ALLOWANCE_FULL) < 0 ? FAIL_MEMORY(err) : 0;
}

int history_table_acquire(const struct life_rule *rule, struct rule_table **table,
                          struct error *err)
{
    char name[RULE_NAME_SIZE];
    name_history(rule, name);
    return rule_table_acquire(name, make_history, rule, table, err);
}
