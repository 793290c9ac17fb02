#include "daemon/fractal/explorer.h"

#include "daemon/fractal/detail_probe.h"
#include "daemon/fractal/minibrot.h"
#include "daemon/water/random.h"

/* A depth counts the doublings from a span of 1. */
enum {
    START_DEPTH = -1,
    FINAL_DEPTH_MIN = 333, /* a span of 1e-100 */
    FINAL_DEPTH_MAX = 400,
    SHALLOW_DEPTH = 9, /* a view above this may be mostly the set itself, or empty */
    STEP_DEPTH = 3,
    MORPH_DEPTH_MIN = 17,
    CHECK_DEPTH = 4,   /* between the views that are judged on the way to a minibrot */
    ARRIVAL_DEPTH = 8, /* from where the last minibrot is in sight */
    BITS = FINAL_DEPTH_MAX + 128,

    SPOTS = 4,       /* that are tried at each step */
    FIRST_SPOTS = 8, /* likewise, for the steps that set the character of all the rest */
    STEPS_BETWEEN_MORPHS = 2,
    MORPHS_MIN = 2,
    FAILURES_MAX = 4, /* of one descent */
    PERIOD_MAX = 8000,
    ITERATIONS_PER_PERIOD = 100,
};

#define SPOT_REACH 0.35      /* from the view's middle, in view heights */
#define SPOT_GRADIENT_MIN 60 /* so that the set's edge is within the next view */
#define SPREAD_MIN 20.0
#define SPREAD_MAX 60.0
#define SPREAD_WEIGHT 0.7
#define MORPH_CHANCE 0.4
#define SCORE_MIN 0.25
#define SCORE_RELAXATION 0.004 /* for each descent that has failed, so that one must succeed */

struct explorer {
    const struct formula *formula;
    int power;
    const atomic_bool *cancelled;
    uint64_t random;
    double score_min, spread;

    struct exact_point center, spot;
    int depth, morphs;
    struct detail view, trial; /* at the centre and depth, and wherever was last tried */
    struct minibrot_search *search;
    bool out_of_memory;
    struct detail_probe probe;
};

static bool is_stopped(const struct explorer *explorer)
{
    return *explorer->cancelled || explorer->out_of_memory;
}

/* From about 1 for a view that is full of shapes, down to 0 or less for a flat or noisy one. */
static double score_of(const struct detail *detail)
{
    return detail->shapes - 2 * detail->noise - 2 * detail->inside - detail->stretched;
}

/* Patience for a view that follows the present one. */
static uint32_t patience(const struct detail *before)
{
    return 2 * before->lowest_count + 1000;
}

/* Steering */

static bool is_spot(const struct detail_sample *sample)
{
    double steepness = fabs(sample->gradient.re) + fabs(sample->gradient.im);
    return sample->escaped && steepness > SPOT_GRADIENT_MIN &&
           MAX(fabs(sample->offset.re), fabs(sample->offset.im)) < SPOT_REACH;
}

/* Counts that spread widely over a view mean dense spirals, and a narrow spread means bare
 * branches. Each descent aims at a spread of its own, so that they differ, and so that its period
 * stays low. */
static double appeal_of(const struct explorer *explorer, const struct detail *detail)
{
    double spread = detail->median_count - detail->lowest_count;
    double score = MIN(score_of(detail), 0.7);
    if (explorer->depth + STEP_DEPTH < SHALLOW_DEPTH)
        score += 2 * MIN(detail->inside, 0.3) + detail->noise;
    return score - SPREAD_WEIGHT * fabs(spread - explorer->spread) / (spread + explorer->spread);
}

/* Moves one step deeper, to the best of a few spots. Returns false if none is good enough. */
static bool steer(struct explorer *explorer)
{
    struct point spots[DETAIL_SAMPLES], best_spot = { 0, 0 };
    int count = 0, depth = explorer->depth + STEP_DEPTH;
    for (int i = 0; i < DETAIL_SAMPLES; i++)
        if (is_spot(&explorer->view.samples[i]))
            spots[count++] = explorer->view.samples[i].offset;

    struct detail best;
    double best_appeal = -INFINITY;
    for (int i = 0;
         i < (depth < MORPH_DEPTH_MIN ? FIRST_SPOTS : SPOTS) && count > 0 && !is_stopped(explorer);
         i++) {
        struct point *spot = &spots[(int)(random_share(&explorer->random) * count)];
        exact_point_set(&explorer->spot, &explorer->center, BITS);
        exact_point_move(&explorer->spot, *spot, -explorer->depth);
        detail_probe_aim(&explorer->probe, &explorer->spot, 0);
        detail_probe_measure(&explorer->probe, -depth, patience(&explorer->view), &explorer->trial);
        double appeal = appeal_of(explorer, &explorer->trial);
        if (appeal > best_appeal) {
            best_appeal = appeal;
            best_spot = *spot;
            best = explorer->trial;
        }
        *spot = spots[--count];
    }
    if (best_appeal == -INFINITY)
        return false;
    if (depth >= SHALLOW_DEPTH && score_of(&best) < explorer->score_min)
        return false;
    exact_point_move(&explorer->center, best_spot, -explorer->depth);
    explorer->depth = depth;
    explorer->view = best;
    return true;
}

/* Heading for a minibrot */

/* Returns the one of the lowest period near the view's middle, or NULL. */
static const struct minibrot_result *find_minibrot(struct explorer *explorer)
{
    minibrot_search_destroy(explorer->search);
    explorer->search = minibrot_search_create(&(struct minibrot_query){
        .formula = explorer->formula,
        .power = explorer->power,
        .center = &explorer->center,
        .span = magnitude_of(2 * SPOT_REACH, -explorer->depth),
        .transform = { 1, 0, 0, 1 },
        .period_max = PERIOD_MAX,
    });
    explorer->out_of_memory |= !explorer->search;
    enum minibrot_status status = MINIBROT_SEARCHING;
    while (status == MINIBROT_SEARCHING && !is_stopped(explorer))
        status = minibrot_search_advance(explorer->search);
    return status == MINIBROT_FOUND ? minibrot_search_result(explorer->search) : NULL;
}

/* Judges the views of a zoom towards a minibrot, down to `depth`, and leaves the last in `trial`.
 */
static bool is_good_approach(struct explorer *explorer, const struct minibrot_result *minibrot,
                             int depth)
{
    struct detail *trial = &explorer->trial;
    trial->lowest_count = minibrot->period;
    detail_probe_aim(&explorer->probe, &minibrot->nucleus, minibrot->period);
    double before = 1;
    for (int left = (depth - explorer->depth - 1) / CHECK_DEPTH; left >= 0; left--) {
        detail_probe_measure(&explorer->probe, left * CHECK_DEPTH - depth, patience(trial), trial);
        double score = score_of(trial);
        if (is_stopped(explorer) || MAX(score, before) < explorer->score_min)
            return false;
        before = score;
    }
    return true;
}

/* Where the present view appears again, repeated `power` times about the minibrot. */
static int morph_depth(const struct explorer *explorer, int minibrot_depth)
{
    return minibrot_depth - (minibrot_depth - explorer->depth) / explorer->power;
}

/* How deep the minibrots in view are, roughly. */
static int expected_minibrot_depth(const struct explorer *explorer, int depth)
{
    return depth * explorer->power / (explorer->power - 1);
}

static bool morph(struct explorer *explorer)
{
    const struct minibrot_result *minibrot = find_minibrot(explorer);
    int depth = minibrot ? morph_depth(explorer, -minibrot->span.exponent) : 0;
    if (depth < explorer->depth + CHECK_DEPTH || !is_good_approach(explorer, minibrot, depth))
        return false;
    exact_point_set(&explorer->center, &minibrot->nucleus, BITS);
    explorer->depth = depth;
    explorer->view = explorer->trial;
    explorer->morphs++;
    return true;
}

static bool has_room_to_morph(const struct explorer *explorer)
{
    int depth = morph_depth(explorer, expected_minibrot_depth(explorer, explorer->depth));
    return explorer->depth >= MORPH_DEPTH_MIN &&
           expected_minibrot_depth(explorer, depth + STEPS_BETWEEN_MORPHS * STEP_DEPTH) <
               FINAL_DEPTH_MIN &&
           explorer->view.median_count * (uint32_t)explorer->power < PERIOD_MAX / 2;
}

/* One descent from the whole set. Returns the minibrot at its end, or NULL if it has gone astray.
 */
static const struct minibrot_result *descend(struct explorer *explorer)
{
    explorer->depth = START_DEPTH;
    explorer->morphs = 0;
    explorer->spread = SPREAD_MIN + (SPREAD_MAX - SPREAD_MIN) * random_share(&explorer->random);
    mpfr_set_d(explorer->center.re, explorer->formula->center.re, MPFR_RNDN);
    mpfr_set_d(explorer->center.im, explorer->formula->center.im, MPFR_RNDN);
    struct point shift = { random_share(&explorer->random) - 0.5,
                           random_share(&explorer->random) - 0.5 };
    exact_point_move(&explorer->center, shift, 0);
    detail_probe_aim(&explorer->probe, &explorer->center, 0);
    detail_probe_measure(&explorer->probe, -START_DEPTH, 500, &explorer->view);

    for (int steps = 0, failures = 0; failures < FAILURES_MAX && !is_stopped(explorer);) {
        if (!steer(explorer)) {
            failures++;
        } else if (explorer->view.lowest_count > PERIOD_MAX) {
            break;
        } else if (expected_minibrot_depth(explorer, explorer->depth) >= FINAL_DEPTH_MIN) {
            const struct minibrot_result *minibrot = find_minibrot(explorer);
            int depth = minibrot ? -minibrot->span.exponent : 0;
            if (explorer->morphs < MORPHS_MIN || depth > FINAL_DEPTH_MAX)
                break;
            if (depth >= FINAL_DEPTH_MIN &&
                is_good_approach(explorer, minibrot, depth - ARRIVAL_DEPTH))
                return minibrot;
            failures++;
        } else if (++steps >= STEPS_BETWEEN_MORPHS && has_room_to_morph(explorer) &&
                   (explorer->morphs < MORPHS_MIN ||
                    random_share(&explorer->random) < MORPH_CHANCE) &&
                   morph(explorer)) {
            steps = 0;
        }
    }
    return NULL;
}

size_t explorer_memory_bytes(void)
{
    return sizeof(struct explorer) + minibrot_search_memory_bytes();
}

json_t *explorer_find(const struct formula *formula, uint64_t seed, uint64_t index,
                      const atomic_bool *cancelled)
{
    struct explorer *explorer = calloc(1, sizeof *explorer);
    if (!explorer)
        return NULL;
    explorer->formula = formula;
    explorer->power = (int)formula->power;
    explorer->cancelled = cancelled;
    explorer->random = random_start(seed, index);
    explorer->score_min = SCORE_MIN;
    exact_point_init(&explorer->center, BITS);
    exact_point_init(&explorer->spot, BITS);
    detail_probe_init(&explorer->probe, formula, explorer->power);

    const struct minibrot_result *minibrot;
    while (!(minibrot = descend(explorer)) && !is_stopped(explorer))
        explorer->score_min -= SCORE_RELAXATION;
    json_t *place = minibrot ? minibrot_describe(minibrot, formula, explorer->power) : NULL;
    if (place)
        json_object_set_new(
            place, "iterations",
            json_integer(MIN(ITERATIONS_PER_PERIOD * minibrot->period, EXPLORER_ITERATIONS_MAX)));
    if (place && formula->fold) /* which puts the Burning Ship's masts at the top */
        json_object_set_new(place, "flip", json_true());

    minibrot_search_destroy(explorer->search);
    detail_probe_finish(&explorer->probe);
    exact_point_finish(&explorer->center);
    exact_point_finish(&explorer->spot);
    free(explorer);
    return place;
}
