/* The list of kernels, from which both back ends build their tables. A row is X(name, kind, cpu).
 *
 * A kernel's arguments are a `struct NAME_pass`, which any header directly in this folder may
 * define. The kind says what else that header provides:
 *
 *   FRAME   PORTABLE uint32_t NAME_pixel(const struct NAME_pass *pass, int x, int y)
 *           returns the colour of one pixel. KERNEL_DRAW() runs the kernel.
 *   GRID    PORTABLE void NAME_cell(const struct NAME_pass *pass, int x, int y)
 *           updates one cell in the back end's memory. Cells are updated in parallel, so none may
 *           read what another writes. KERNEL_RUN() runs the kernel.
 *   CUSTOM  Nothing. gpu/cuda/ defines cuda_NAME(), and the CPU's version must be TUNED.
 *
 * The last column says which code the CPU runs:
 *
 *   GENERIC  A vectorised loop over that function, on the queue's threads.
 *   TUNED    TUNED_KERNEL(NAME), which a file in gpu/cpu/isa/ defines. */
#pragma once

#define KERNELS(X)                   \
    X(ripple, FRAME, TUNED)          \
    X(wave_step, GRID, TUNED)        \
    X(wave_dent, GRID, GENERIC)      \
    X(surface_heights, GRID, TUNED)  \
    X(surface_slopes, GRID, GENERIC) \
    X(surface_stretch, GRID, TUNED)  \
    X(caustic_clear, GRID, GENERIC)  \
    X(caustic_rays, GRID, TUNED)     \
    X(caustic_rows, GRID, GENERIC)   \
    X(caustic_map, GRID, GENERIC)    \
    X(tiles, GRID, GENERIC)          \
    X(water, FRAME, TUNED)           \
    X(layers, FRAME, TUNED)          \
    X(reproject, FRAME, TUNED)       \
    X(warp, FRAME, GENERIC)          \
    X(julia, FRAME, TUNED)           \
    X(shrink, GRID, GENERIC)         \
    X(yuv, FRAME, GENERIC)           \
    X(poster, FRAME, TUNED)          \
    X(stamp, GRID, TUNED)            \
    X(trail, FRAME, TUNED)           \
    X(trail_update, GRID, GENERIC)   \
    X(trail_move, GRID, GENERIC)     \
    X(trail_window, GRID, TUNED)     \
    X(trail_zoom, FRAME, TUNED)      \
    X(glow_sample, GRID, GENERIC)    \
    X(glow_blur, GRID, GENERIC)      \
    X(glow, FRAME, TUNED)            \
    X(hexagon_sample, GRID, GENERIC) \
    X(hexagons, FRAME, TUNED)        \
    X(life_changes, GRID, GENERIC)   \
    X(life_margin, GRID, GENERIC)    \
    X(fill_random, GRID, GENERIC)    \
    X(stroke, GRID, GENERIC)         \
    X(life_step, CUSTOM, TUNED)      \
    X(life_map, GRID, GENERIC)       \
    X(life_border, GRID, GENERIC)    \
    X(life_decay, GRID, TUNED)       \
    X(life_tree, GRID, TUNED)        \
    X(life_states, GRID, GENERIC)    \
    X(larger_rows, GRID, GENERIC)    \
    X(larger_sums, GRID, TUNED)      \
    X(larger_step, GRID, TUNED)      \
    X(life_count, CUSTOM, TUNED)     \
    X(escape, CUSTOM, TUNED)         \
    X(contrast, GRID, GENERIC)       \
    X(resolve, GRID, TUNED)          \
    X(lattice, CUSTOM, TUNED)
