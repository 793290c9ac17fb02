/* The names of the built-in Life patterns. daemon/life/collection.c has their cells. */
#pragma once

#define BUILT_IN_PATTERNS(X)            \
    X(glider, "glider")                 \
    X(lwss, "lwss")                     \
    X(copperhead, "copperhead")         \
    X(pulsar, "pulsar")                 \
    X(pentadecathlon, "pentadecathlon") \
    X(r_pentomino, "r-pentomino")       \
    X(diehard, "diehard")               \
    X(acorn, "acorn")                   \
    X(rabbits, "rabbits")               \
    X(gosper_gun, "gosper-gun")         \
    X(simkin_gun, "simkin-gun")         \
    X(puffer_train, "puffer-train")     \
    X(space_rake, "space-rake")         \
    X(switch_engine, "switch-engine")   \
    X(breeder, "breeder")               \
    X(spacefiller, "spacefiller")       \
    X(replicator, "replicator")         \
    X(persian_rug, "persian-rug")       \
    X(snowflake, "snowflake")           \
    X(rule_30, "rule-30")

#define BUILT_IN_PATTERN_NAME(identifier, name) name,
