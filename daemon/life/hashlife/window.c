#include "daemon/life/hashlife/window.h"

#include <float.h>
#include <math.h>

enum { RECENT_TILES = 4096 };

/* The tree is first painted as the logarithms of its densities, with 0 for no cells. These then
 * become brightness, on a scale that suits what is in view. */
enum { STEP_BITS = 3, CODE_FULL = UINT8_MAX }; /* there are 2^STEP_BITS codes to a doubling */

/* However few its cells are, a block that has any is this bright, so a far glider still shows. */
#define BRIGHTNESS_MIN 0.5
/* The density that is brightest, unless all that is in view is much thinner. */
#define DENSITY_BRIGHTEST 0.5
#define HEADROOM 1.8 /* of that density, over a typical one */

struct painter {
    const struct store *store;
    const struct life_window *window;
    uint8_t *brightness;
    /* Tiles that have been painted. A pattern that is large enough to matter repeats itself. */
    struct {
        node_id id;
        uint32_t offset;
    } recent[RECENT_TILES];
};

/* The share of its cells that are alive, but never 0 if any is. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the limit on levels
static float density_of(const struct store *store, node_id id, int level)
{
    if (level == LEAF_LEVEL)
        return (float)leaf_population(store_leaf(store, id)) / (LEAF_SIDE * LEAF_SIDE);
    struct node *node = store_node(store, id);
    if (node->density == 0 && id != EMPTY_NODE) {
        float sum = 0;
        for (int i = NW; i <= SE; i++)
            sum += density_of(store, node->quadrants[i], level - 1);
        node->density = MAX(sum / 4, 4 * FLT_MIN);
    }
    return node->density;
}

/* The bits of a float are close to its logarithm. */
static int32_t float_steps(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> (FLT_MANT_DIG - 1 - STEP_BITS);
}

static uint8_t code_of(float density)
{
    return (uint8_t)MAX(CODE_FULL + float_steps(density) - float_steps(1), 1);
}

/* For a window whose texels are smaller than a leaf. */
static void paint_leaf(const struct painter *painter, const union leaf *leaf, uint8_t *corner)
{
    int level = painter->window->level, side = 1 << level;
    for (int y = 0; y < LEAF_SIDE; y += side, corner += painter->window->width) {
        unsigned left = 0;
        uint8_t counts[LEAF_SIDE] = { 0 };
        for (int row = y; row < y + side; row++) {
            for (unsigned cells = leaf->rows[row]; cells; cells &= cells - 1) {
                int texel = __builtin_ctz(cells) >> level;
                counts[texel]++;
                left |= 1U << texel;
            }
        }
        for (; left; left &= left - 1) {
            int texel = __builtin_ctz(left);
            corner[texel] = code_of((float)counts[texel] / (float)(side * side));
        }
    }
}

/* For a node that is wholly in the window, and no smaller than a texel. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than WINDOW_TILE_LEVEL
static void paint_whole(const struct painter *painter, node_id id, int level, uint8_t *corner)
{
    const struct life_window *window = painter->window;
    if (level == window->level) {
        *corner = code_of(density_of(painter->store, id, level));
    } else if (level == LEAF_LEVEL) {
        paint_leaf(painter, store_leaf(painter->store, id), corner);
    } else {
        const node_id *quadrants = store_node(painter->store, id)->quadrants;
        ptrdiff_t half = (ptrdiff_t)1 << (level - 1 - window->level);
        for (int i = NW; i <= SE; i++)
            if (quadrants[i] != EMPTY_NODE)
                paint_whole(painter, quadrants[i], level - 1,
                            corner + half * (i / 2 * window->width + i % 2));
    }
}

static void paint_tile(struct painter *painter, node_id id, int level, uint32_t offset)
{
    size_t width = (size_t)painter->window->width;
    __typeof__(&painter->recent[0]) recent = &painter->recent[id % RECENT_TILES];
    if (recent->id != id) {
        paint_whole(painter, id, level, painter->brightness + offset);
        recent->id = id;
        recent->offset = offset;
        return;
    }
    for (size_t row = 0; row < WINDOW_TILE_SIDE; row++)
        memcpy(painter->brightness + offset + row * width,
               painter->brightness + recent->offset + row * width, WINDOW_TILE_SIDE);
}

/* The node starts at x, y in texels. Places that are near the window are exact, since they are
 * multiples of the node's side. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the limit on levels
static void paint_node(struct painter *painter, node_id id, int level, double x, double y,
                       double side)
{
    const struct life_window *window = painter->window;
    if (id == EMPTY_NODE || x >= window->left + window->width || x + side <= window->left ||
        y >= window->top + window->height || y + side <= window->top)
        return;
    if (side > WINDOW_TILE_SIDE) {
        const node_id *quadrants = store_node(painter->store, id)->quadrants;
        for (int i = NW; i <= SE; i++)
            paint_node(painter, quadrants[i], level - 1, x + (i & 1 ? side / 2 : 0),
                       y + (i & 2 ? side / 2 : 0), side / 2);
        return;
    }
    uint32_t offset =
        (uint32_t)((floor(y) - window->top) * window->width + floor(x) - window->left);
    if (side == WINDOW_TILE_SIDE)
        paint_tile(painter, id, level, offset);
    else if (side >= 1)
        paint_whole(painter, id, level, painter->brightness + offset);
    else
        painter->brightness[offset] =
            code_of(density_of(painter->store, id, level) * (float)(side * side));
}

static bool are_dark(const uint8_t *texels)
{
    static const uint8_t dark[WINDOW_TILE_SIDE];
    return memcmp(texels, dark, sizeof dark) == 0;
}

/* The density around the average live cell. */
static double typical_density(const uint8_t *codes, size_t count, const double *densities)
{
    uint32_t counts[WINDOW_TILE_SIDE / 4][CODE_FULL + 1] = { 0 }; /* several, so as not to stall */
    for (size_t first = 0; first < count; first += WINDOW_TILE_SIDE)
        if (!are_dark(&codes[first]))
            for (size_t i = 0; i < WINDOW_TILE_SIDE; i++)
                counts[i % COUNT_OF(counts)][codes[first + i]]++;
    double cells = DBL_MIN, weighted = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        for (int code = 1; code <= CODE_FULL; code++) {
            cells += counts[i][code] * densities[code];
            weighted += counts[i][code] * densities[code] * densities[code];
        }
    }
    return weighted / cells;
}

static void expose(uint8_t *texels, size_t count)
{
    double densities[CODE_FULL + 1];
    for (int code = 1; code <= CODE_FULL; code++)
        densities[code] = exp2((double)(code - CODE_FULL) / (1 << STEP_BITS));
    double brightest =
        CLAMP(HEADROOM * typical_density(texels, count, densities), DBL_MIN, DENSITY_BRIGHTEST);
    uint8_t brightness[CODE_FULL + 1] = { 0 };
    for (int code = 1; code <= CODE_FULL; code++) {
        double share = MIN(densities[code] / brightest, 1);
        brightness[code] = (uint8_t)(UINT8_MAX * (1 - (1 - BRIGHTNESS_MIN) * (1 - share)));
    }
    for (size_t first = 0; first < count; first += WINDOW_TILE_SIDE)
        if (!are_dark(&texels[first]))
            for (size_t i = first; i < first + WINDOW_TILE_SIDE; i++)
                texels[i] = brightness[texels[i]];
}

void universe_paint(struct universe *universe, const struct life_window *window,
                    uint8_t *brightness)
{
    struct painter painter = { &universe->store, window, brightness, { { 0 } } };
    size_t texels = (size_t)window->width * (size_t)window->height;
    memset(brightness, 0, texels);
    /* The root itself does not start at a multiple of its side, and its quadrants do. */
    const node_id *quadrants = store_node(painter.store, universe_root(universe))->quadrants;
    double side = ldexp(1, universe->level - 1 - window->level);
    for (int i = NW; i <= SE; i++)
        paint_node(&painter, quadrants[i], universe->level - 1, i & 1 ? 0 : -side,
                   i & 2 ? 0 : -side, side);
    if (window->level > 0)
        expose(brightness, texels);
}
