/* The kernel harness: every check runs on every back end and instruction set. It needs nothing but
 * libc, so that it can be built for other processors. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/backend.h"

struct check {
    const char *name; /* NULL ends a list */
    void (*run)(struct queue *queue);
};

extern const struct check ripple_checks[], life_table_checks[], life_checks[], trail_checks[],
    escape_checks[], lattice_checks[], picture_checks[], generic_checks[], water_checks[],
    film_checks[], stamp_checks[], life_edge_checks[], hexagon_checks[], life_window_checks[],
    life_program_checks[];

/* Fails the running check, which carries on. */
#define EXPECT(condition, ...) ((condition) ? (void)0 : record_failure(__VA_ARGS__))
void record_failure(const char *format, ...) PRINTF_LIKE(1);

/* Ends the harness if memory has run out. */
void *must(void *pointer);

/* A random number from the harness's seed. The sequence restarts for each check. */
uint32_t random_below(uint32_t limit);

/* Opens a table of tests/data, past its heading. */
FILE *open_known(const char *name);

/* Memory that is filled with a poison byte, between guards of the same. Freeing it fails the
 * running check if a guard has been written. */
void *guarded_create(size_t bytes);
void guarded_destroy(void *memory, size_t bytes);

/* A guarded frame, and a colormap whose colour at each index is that index. */
struct fixture {
    struct frame frame;
    struct colormap *colormap;
};

struct fixture fixture_create(struct queue *queue, int width, int height);
void fixture_destroy(struct fixture *fixture);

/* Makes a second target for memory that has one. CUDA refuses to map memory twice, just as older
 * Jetsons refuse to map it once. The CPU never refuses, so here it is made to. */
struct target *unmapped_target(struct queue *queue, const struct picture *picture);
