/* Setting up a Life board from its keys, and reading its cells out. Streams and jobs share this. */
#pragma once

#include "daemon/base/result_buffer.h"
#include "daemon/life/pattern_cache.h"

struct board_config {
    struct pattern pattern; /* with none, the board is a soup */
    struct rule rule;
    struct rule_table *rule_file; /* or NULL */
    bool history;                 /* the pattern's odd states are alive, and the others dead */
    int edges;                    /* enum edges */
    struct topology suffix;       /* of the rule, or else of the pattern's rule */
    struct size board;
    struct position at;
    double density;
    int64_t seed;
    struct rectangle region;
};

extern const struct param board_params[];

/* Works out the rule and the edges, and the size if a rule gives one. A key that was given
 * overrides what the pattern says. A side stays 0 if nothing sets it. */
int board_validate_rule(struct board_config *config, const json_t *given, struct error *err);

/* Once the board has a size: places the pattern or the soup on it. */
int board_validate_cells(struct board_config *config, const json_t *given, struct error *err);

/* The memory that the parsed pattern and rule hold. */
size_t board_parsed_bytes(const struct board_config *config);

/* Whether two configs put the same cells on the same board. */
bool board_starts_alike(const struct board_config *a, const struct board_config *b);

struct topology board_topology(const struct board_config *config);

/* Returns false, having changed nothing, if memory runs out. */
bool board_apply_rule(const struct board_config *config, struct life *life);

/* Compiles the rule, if that is worth it for so many generations. The result may be NULL. */
struct life_program *board_program(struct queue *queue, const struct board_config *config,
                                   double generations);

/* The state that a cell starts in, if the pattern gives it this one. */
int board_state_of(const struct board_config *config, int state);

/* Puts the first cells into some rows of an empty board with its rule. Returns 0 or -ENOMEM. */
int board_fill(struct queue *queue, const struct board_config *config, struct life *life, int top,
               int rows);

/* The shape of the cells as a result: a bit each, or a byte if they have more than two states. */
struct result_buffer board_buffer(const struct board_config *config);

/* Copies some rows into such a result buffer, which starts as zeros. Returns 0 or -ENOMEM. */
int board_read(struct queue *queue, const struct board_config *config, struct life *life, int top,
               int rows, const struct result_buffer *buffer);

/* The fields of a reply that describe a board. */
json_t *board_report(const struct board_config *config, const struct life *life,
                     uint64_t population);
