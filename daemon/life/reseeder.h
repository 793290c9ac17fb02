/* Keeps a board lively, by adding small soups where it has gone quiet. What it does depends on the
 * settings and the generation, and not on the time or the frame rate. */
#pragma once

#include "daemon/life/board.h"

enum {
    RESEEDER_LAGS = 24, /* the longest cycle that is detected, in checks */
    RESEEDER_CLUSTERS_MAX = 48,
};

/* Round soups that are added near one place, between two checks. Lengths are in cells. */
struct soup_cluster {
    double x, y, spread;
    double diameter; /* of each soup */
    int soups;
    int delay; /* in steps, of the first soup */
};

/* Starts as zeros. */
struct reseeder {
    const struct board_config *config;
    struct life *life;
    struct buffer *memory;

    uint64_t step_generations;
    uint64_t next_generation; /* at which reseeder_step() is due */

    uint64_t checks;
    double activities[RESEEDER_LAGS]; /* the share of the cells that had changed, at each check */
    int repeats[RESEEDER_LAGS];       /* for each lag, how many checks in a row have matched */
    int quiet_checks;                 /* in a row */
    bool has_settled;
    double effort; /* from 0 to 1; it rises for as long as the board is too quiet */

    int cluster_count;
    struct soup_cluster clusters[RESEEDER_CLUSTERS_MAX];
};

/* Starts watching a board that runs at `speed` generations a second. `memory` has
 * life_changes_bytes(). The caller keeps ownership of all three objects. */
void reseeder_watch(struct reseeder *reseeder, const struct board_config *config, struct life *life,
                    struct buffer *memory, double speed);

/* Call this when the board is at `next_generation`. */
void reseeder_step(struct queue *queue, struct reseeder *reseeder);
