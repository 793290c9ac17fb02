/* docs/life.md says what each pattern does, and who found it. */
#include "daemon/life/collection.h"

#include <string.h>

#include "common/base.h"
#include "common/schema/patterns.h"

/* A pattern names its rule, so that loading it into a stream replaces any other. */
#define RULE(rule) "x = 0, y = 0, rule = " rule "\n"
#define LIFE RULE("B3/S23")

static const char glider[] = LIFE "bo$2bo$3o!";
static const char lwss[] = LIFE "o2bo$4bo$o3bo$b4o!";
static const char copperhead[] =
    LIFE "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!";

static const char pulsar[] = LIFE "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$"
                                  "2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!";
static const char pentadecathlon[] = LIFE "2bo4bo$2ob4ob2o$2bo4bo!";

static const char r_pentomino[] = LIFE "b2o$2o$bo!";
static const char diehard[] = LIFE "6bo$2o$bo3b3o!";
static const char acorn[] = LIFE "bo$3bo$2o2b3o!";
static const char rabbits[] = LIFE "o3b3o$3o2bo$bo!";

static const char gosper_gun[] = LIFE "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$"
                                      "2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
static const char simkin_gun[] = LIFE "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$"
                                      "21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!";

static const char puffer_train[] = LIFE "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!";
static const char space_rake[] = LIFE "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$"
                                      "6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$"
                                      "18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
static const char switch_engine[] = LIFE "6bo$4bob2o$4bobo$4bo$2bo$obo!";

static const char breeder[] = LIFE "133bo$134bo$130bo3bo$131b4o3$130bo$131bo$132bo$132bo$131b2o4$"
                                   "133bo$134bo$130bo3bo$131b4o9$96bo$97bo$93bo3bo$94b4o8$"
                                   "3bo$4bo$o3bo$b4o!";
static const char spacefiller[] =
    LIFE "18bo$17b3o$12b3o4b2o$11bo2b3o2bob2o$10bo3bobo2bobo$10bo4bobobobob2o$"
         "12bo4bobo3b2o$4o5bobo4bo3bob3o$o3b2obob3ob2o9b2o$o5b2o5bo$bo2b2obo2bo2bob2o$"
         "7bobobobobobo5b4o$bo2b2obo2bo2bo2b2obob2o3bo$o5b2o3bobobo3b2o5bo$"
         "o3b2obob2o2bo2bo2bob2o2bo$4o5bobobobobobo$10b2obo2bo2bob2o2bo$13bo5b2o5bo$"
         "b2o9b2ob3obob2o3bo$2b3obo3bo4bobo5b4o$2b2o3bobo4bo$2b2obobobobo4bo$"
         "5bobo2bobo3bo$4b2obo2b3o2bo$6b2o4b3o$7b3o$8bo!";

static const char replicator[] = RULE("HighLife") "2b3o$bo2bo$o3bo$o2bo$3o!";
static const char persian_rug[] = RULE("Serviettes") "2o$2o!";
static const char snowflake[] = RULE("B1/S0123456H") "o!";
static const char rule_30[] = RULE("W30") "o!";

#define ROW(identifier, name) { name, identifier },

static const struct {
    const char *name, *rle;
} patterns[] = { BUILT_IN_PATTERNS(ROW) };

const char *collection_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (strcmp(name, patterns[i].name) == 0)
            return patterns[i].rle;
    return NULL;
}
