/* Steps a square of 32 x 32 cells, with a row in each lane of a vector. leaf.c includes this once
 * for each instruction set, having defined:
 *
 *   NAME(name)            the name with the instruction set's suffix
 *   TARGET                the attribute that enables it
 *   LANES                 the rows in a vector
 *   LANES_FROM(first)     the LANES numbers that count up from `first`
 *   LOGIC(f, a, b, c)     f(a, b, c), for a macro f of bitwise operators
 *   WIDEN(rows)           a vector of 16-bit rows as one of 32-bit rows
 *
 * Each generation leaves the new row n + 1 in place of row n. That needs rows from below only, and
 * the rows that are still right stay at the top, so that fewer vectors are needed as it goes. */

#define VECTORS (2 * LEAF_SIDE / LANES)
#define ROWS NAME(rows)
#define HALF_ROWS NAME(half_rows)

typedef uint32_t ROWS __attribute__((vector_size(4 * LANES)));
typedef uint16_t HALF_ROWS __attribute__((vector_size(2 * LANES)));

#ifdef __clang__
#define ROWS_FROM(first, upper, lower) __builtin_shufflevector(upper, lower, LANES_FROM(first))
#else
#define ROWS_FROM(first, upper, lower) __builtin_shuffle(upper, lower, (ROWS){ LANES_FROM(first) })
#endif

TARGET ALWAYS_INLINE void NAME(load)(const union leaf *const quadrants[4], ROWS rows[VECTORS])
{
    UNROLLED
    for (int i = 0; i < VECTORS; i++) {
        int top = i * LANES, half = top / LEAF_SIDE * 2;
        HALF_ROWS west, east;
        memcpy(&west, &quadrants[half]->rows[top % LEAF_SIDE], sizeof west);
        memcpy(&east, &quadrants[half + 1]->rows[top % LEAF_SIDE], sizeof east);
        rows[i] = WIDEN(west) | WIDEN(east) << LEAF_SIDE;
    }
}

TARGET ALWAYS_INLINE void NAME(store)(const ROWS rows[VECTORS], int generations, union leaf *middle)
{
    HALF_ROWS narrow[VECTORS];
    UNROLLED
    for (int i = 0; i < VECTORS; i++)
        narrow[i] = __builtin_convertvector(rows[i] >> MARGIN, HALF_ROWS);
    memcpy(middle, (const uint16_t *)narrow + MARGIN - generations, sizeof *middle);
}

TARGET ALWAYS_INLINE ROWS NAME(conway_rows)(ROWS above, ROWS centre, ROWS below)
{
    ROWS low = LOGIC(PARITY, above, centre, below), high = LOGIC(MAJORITY, above, centre, below);
    /* The nine cells of each block add up to ones + 2 carries + 2 twos + 4 fours. */
    ROWS ones = LOGIC(PARITY, low << 1, low, low >> 1);
    ROWS carries = LOGIC(MAJORITY, low << 1, low, low >> 1);
    ROWS twos = LOGIC(PARITY, high << 1, high, high >> 1);
    ROWS fours = LOGIC(MAJORITY, high << 1, high, high >> 1);
    return LOGIC(SELECT, ones, LOGIC(MAKE_TWO, carries, twos, fours),
                 LOGIC(MAKE_FOUR, carries, twos, fours) & centre);
}

TARGET static void NAME(step_conway)(UNUSED const struct leaf_rule *rule,
                                     const union leaf *const quadrants[4], int generations,
                                     union leaf *middle)
{
    ROWS rows[VECTORS];
    NAME(load)(quadrants, rows);
    UNROLLED
    for (int done = 0; done < MARGIN; done++) {
        if (done == generations)
            break;
        UNROLLED
        for (int i = 0; i < VECTORS; i++) {
            ROWS next = rows[(i + 1) % VECTORS];
            if (i * LANES < 2 * (LEAF_SIDE - done - 1))
                rows[i] = NAME(conway_rows)(rows[i], ROWS_FROM(1, rows[i], next),
                                            ROWS_FROM(2, rows[i], next));
        }
    }
    NAME(store)(rows, generations, middle);
}

TARGET static void NAME(step_any)(const struct leaf_rule *rule,
                                  const union leaf *const quadrants[4], int generations,
                                  union leaf *middle)
{
    ROWS rows[VECTORS], cells[BLOCK_CELLS][VECTORS];
    ROWS values[VALUE_FIRST_DECISION + DECISIONS_MAX][VECTORS];
    memset(values[VALUE_DEAD], 0, sizeof rows);
    memset(values[VALUE_ALIVE], 0xff, sizeof rows);
    NAME(load)(quadrants, rows);
    for (int done = 0; done < generations; done++) {
        UNROLLED
        for (int i = 0; i < VECTORS; i++) {
            ROWS next = rows[(i + 1) % VECTORS];
            ROWS upwards[3] = { ROWS_FROM(2, rows[i], next), ROWS_FROM(1, rows[i], next), rows[i] };
            UNROLLED
            for (size_t row = 0; row < 3; row++) {
                cells[3 * row][i] = upwards[row] >> 1;
                cells[3 * row + 1][i] = upwards[row];
                cells[3 * row + 2][i] = upwards[row] << 1;
            }
        }
        for (int n = 0; n < rule->decision_count; n++) {
            struct decision decision = rule->decisions[n];
            UNROLLED
            for (int i = 0; i < VECTORS; i++)
                values[VALUE_FIRST_DECISION + n][i] =
                    LOGIC(SELECT, cells[decision.cell][i], values[decision.if_alive][i],
                          values[decision.if_dead][i]);
        }
        memcpy(rows, values[rule->outcome], sizeof rows);
    }
    NAME(store)(rows, generations, middle);
}

#undef VECTORS
#undef ROWS
#undef HALF_ROWS
#undef ROWS_FROM
#undef NAME
#undef TARGET
#undef LANES
#undef LANES_FROM
#undef LOGIC
#undef WIDEN
