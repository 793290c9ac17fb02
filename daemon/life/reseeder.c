#include "daemon/life/reseeder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/kernels/soup.h"

enum {
    /* Steps from one check to the next. Nearly all common oscillators' periods divide it, so they
     * count as no change. */
    CHECK_STEPS = 12,
    QUIET_CHECKS = 3,
    REPEATED_CHECKS = 5,
    TILE_SIDE_MIN = 12,
    TILES_ALONG_MAX = 32,
    SOUP_SIDE_MIN = 6,
    CANDIDATES = 4, /* tiles, of which the quietest gets a cluster */
    CLUSTER_SOUPS_MAX = 4 * CHECK_STEPS,
    DRIFT_CHECKS = 400, /* for the busy parts of a large board to move by a wavelength */
};

_Static_assert(LIFE_TILES_MAX >= TILES_ALONG_MAX * TILES_ALONG_MAX, "the tiles fit");

/* Activity is the share of the cells that change from one check to the next. That of Conway's Life
 * is about 0.25 where it seethes. */
#define WANTED_ACTIVITY 0.11
#define SETTLED_ACTIVITY 0.001

struct activity_map {
    struct size tiles;
    float shares[LIFE_TILES_MAX];
};

void reseeder_watch(struct reseeder *reseeder, const struct board_config *config, struct life *life,
                    struct buffer *memory, double speed)
{
    /* About one check a second is enough, however fast the board runs. */
    uint64_t step = (uint64_t)MAX(ceil(speed / CHECK_STEPS), 1);
    *reseeder = (struct reseeder){
        .config = config,
        .life = life,
        .memory = memory,
        .step_generations = step,
        .next_generation = ROUND_UP(life_generation(life) + 1, step),
        .has_settled = reseeder->has_settled,
        .effort = reseeder->effort,
    };
}

static struct size tiles_of(const struct rectangle *region)
{
    int side = MAX(DIVIDE_UP(MAX(region->width, region->height), TILES_ALONG_MAX), TILE_SIDE_MIN);
    return (struct size){ MAX(region->width / side, 1), MAX(region->height / side, 1) };
}

/* Whether the activity is periodic, as with spaceships on a torus or unusual oscillators. */
static bool repeats_itself(struct reseeder *reseeder, double activity)
{
    bool repeating = false;
    for (uint64_t lag = 1; lag <= MIN(reseeder->checks, RESEEDER_LAGS); lag++) {
        int *repeats = &reseeder->repeats[lag - 1];
        double earlier = reseeder->activities[(reseeder->checks - lag) % RESEEDER_LAGS];
        *repeats = fabs(earlier - activity) < 1e-7 ? *repeats + 1 : 0;
        repeating |= *repeats >= REPEATED_CHECKS;
    }
    reseeder->activities[reseeder->checks++ % RESEEDER_LAGS] = activity;
    return repeating;
}

/* The activity of a tile and its eight neighbours, with its own counted twice. */
static float activity_around(const struct activity_map *map, int column, int row)
{
    struct size tiles = map->tiles;
    float sum = map->shares[row * tiles.width + column];
    for (int y = row - 1; y <= row + 1; y++)
        for (int x = column - 1; x <= column + 1; x++)
            sum += map->shares[wrap(y, tiles.height) * tiles.width + wrap(x, tiles.width)];
    return sum;
}

/* From -1 to 1: slow waves over the region, whose sides are 1 long here. Reseeding favours their
 * crests. A large board would otherwise be equally busy everywhere, and look like noise. */
static double fertility(double x, double y, uint64_t checks)
{
    double drift = (double)checks / DRIFT_CHECKS;
    return (sin(2 * M_PI * (2 * x + y + drift)) + sin(2 * M_PI * (x - 2 * y + 0.77 * drift)) +
            sin(2 * M_PI * (4 * x - y - 1.31 * drift))) /
           3;
}

/* On a small board a cluster is one soup, hardly larger than a glider. On a large one, such a soup
 * would not be seen, so many are scattered over a few tiles. */
static struct soup_cluster plan_cluster(const struct reseeder *reseeder,
                                        const struct activity_map *map, unsigned short random[3])
{
    const struct rectangle *region = &reseeder->config->region;
    double tile = (double)MAX(region->width, region->height) / TILES_ALONG_MAX;
    double largeness = CLAMP(tile / TILE_SIDE_MIN - 1, 0, 1), least = INFINITY;
    uint64_t checks = life_generation(reseeder->life) / reseeder->step_generations / CHECK_STEPS;
    struct soup_cluster cluster = { .spread = 1.5 * largeness * tile };
    for (int i = 0; i < CANDIDATES; i++) {
        double x = erand48(random), y = erand48(random);
        double cost =
            activity_around(map, (int)(x * map->tiles.width), (int)(y * map->tiles.height)) -
            3 * largeness * fertility(x, y, checks);
        if (cost < least) {
            least = cost;
            cluster.x = x * region->width;
            cluster.y = y * region->height;
        }
    }
    cluster.diameter = MAX(tile / 10, SOUP_SIDE_MIN) * (1 + reseeder->effort * erand48(random));
    cluster.soups = (int)CLAMP(pow(tile / (1.5 * SOUP_SIDE_MIN), 2), 1, CLUSTER_SOUPS_MAX);
    cluster.delay = (int)(erand48(random) * CHECK_STEPS);
    return cluster;
}

/* Measures the board, and plans the clusters of the steps up to the next check. */
static void check(struct queue *queue, struct reseeder *reseeder, unsigned short random[3])
{
    const struct board_config *config = reseeder->config;
    struct activity_map map = { .tiles = tiles_of(&config->region) };
    life_measure_changes(queue, reseeder->life, reseeder->memory, config->region, map.tiles,
                         map.shares);
    int tiles = map.tiles.width * map.tiles.height;
    double activity = 0;
    for (int i = 0; i < tiles; i++)
        activity += (double)map.shares[i] / tiles;

    reseeder->cluster_count = 0;
    bool repeats = repeats_itself(reseeder, activity);
    reseeder->quiet_checks = activity * tiles < SETTLED_ACTIVITY ? reseeder->quiet_checks + 1 : 0;
    reseeder->has_settled |= repeats || reseeder->quiet_checks >= QUIET_CHECKS;
    /* The first check has nothing to compare with. A pattern is left to run its course. */
    if (reseeder->checks == 1 || (config->pattern.loaded && !reseeder->has_settled))
        return;

    double shortfall = repeats ? 1 : 1 - activity / WANTED_ACTIVITY;
    reseeder->effort = CLAMP(reseeder->effort + 0.1 * shortfall, 0, 1);
    double wanted = tiles * 0.04 * (CLAMP(2 * shortfall, 0, 1) + reseeder->effort);
    reseeder->cluster_count = (int)MIN(ceil(wanted), RESEEDER_CLUSTERS_MAX);
    for (int i = 0; i < reseeder->cluster_count; i++)
        reseeder->clusters[i] = plan_cluster(reseeder, &map, random);
}

static void add_soup(struct queue *queue, const struct reseeder *reseeder,
                     const struct soup_cluster *cluster, unsigned short random[3])
{
    const struct board_config *config = reseeder->config;
    const struct rectangle *region = &config->region;
    double angle = 2 * M_PI * erand48(random), distance = cluster->spread * erand48(random);
    int width = MIN((int)cluster->diameter, region->width);
    int height = MIN((int)cluster->diameter, region->height);
    int x = wrap((int)(cluster->x + distance * cos(angle)), region->width) - width / 2;
    int y = wrap((int)(cluster->y + distance * sin(angle)), region->height) - height / 2;
    struct rectangle area = { region->x + CLAMP(x, 0, region->width - width),
                              region->y + CLAMP(y, 0, region->height - height), width, height };
    life_fill_random(queue, reseeder->life,
                     &(struct life_soup){ (uint64_t)nrand48(random), config->density, area, true });
}

void reseeder_step(struct queue *queue, struct reseeder *reseeder)
{
    uint64_t seed =
        soup_mix(soup_mix((uint64_t)reseeder->config->seed) + reseeder->next_generation);
    unsigned short random[3] = { (uint16_t)seed, (uint16_t)(seed >> 16), (uint16_t)(seed >> 32) };
    int step = (int)(reseeder->next_generation / reseeder->step_generations % CHECK_STEPS);
    reseeder->next_generation += reseeder->step_generations;
    if (step == 0)
        check(queue, reseeder, random);
    for (int i = 0; i < reseeder->cluster_count; i++) {
        const struct soup_cluster *cluster = &reseeder->clusters[i];
        for (int soup = wrap(step - cluster->delay, CHECK_STEPS); soup < cluster->soups;
             soup += CHECK_STEPS)
            add_soup(queue, reseeder, cluster, random);
    }
}
