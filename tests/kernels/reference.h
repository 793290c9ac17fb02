/* Each result as its definition gives it, with no thought for speed and no shipped code. */
#pragma once

#include "gpu/life/life.h"

/* The wave's height at a pixel, from -1 to 1. */
double reference_ripple(const struct ripple *ripple, int width, int height, int x, int y);

/* A byte a cell, in reading order. */
struct plain_board {
    int width, height;
    struct life_rule rule;
    bool torus;
    uint8_t *cells;
};

/* Writes the next generation to `next`. */
void reference_life(const struct plain_board *board, uint8_t *next);

/* To and from the planes that the back ends take. Unpacking starts with plane 0. */
void reference_pack(const struct plain_board *board, int plane, uint8_t *bits);
void reference_unpack(const struct plain_board *board, int plane, const uint8_t *bits);

/* The count, rounding in the documented order, so that whole powers must agree exactly. */
uint32_t reference_count(const struct fractal *fractal, int x, int y);

/* The count by the C library's complex functions, which round otherwise. */
uint32_t textbook_count(const struct fractal *fractal, int x, int y);

/* Counts the lattice points in a circle, column by column. */
uint128_t reference_lattice(int64_t radius);
