#include "daemon/fractal/explorer.h"

#include "daemon/fractal/detail_probe.h"
#include "daemon/fractal/minibrot.h"
#include "daemon/water/random.h"

/* A depth counts the doublings from a span of 1. */
enum {
    START_DEPTH = -1,
    FINAL_DEPTH_MIN = 333, /* a span of 1e-100 */
    FINAL_DEPTH_MAX = 400,
    SHALLOW_DEPTH = 8, /* a view above this may be mostly the set itself, or empty */
    STEP_DEPTH = 3,
    MORPH_DEPTH_MIN = 17,
    CHECK_DEPTH = 4,   /* between the views that are judged on the way to a minibrot */
    ARRIVAL_DEPTH = 8, /* from where the last minibrot is in sight */
    BITS = FINAL_DEPTH_MAX + 128,

    SPOTS = 4,        /* that are tried at each step */
    FIRST_SPOTS = 16, /* likewise, for the steps that set the character of all the rest */
    STEPS_BETWEEN_MORPHS = 2,
    MORPHS_MIN = 2,
    FAILURES_MAX = 4, /* of one descent */
    PERIOD_MAX = 8000,
    ITERATIONS_PER_PERIOD = 100,
};

#define SPOT_REACH 0.35      /* from the view's middle, in view heights */
#define SPOT_GRADIENT_MIN 60 /* so that the set's edge is within the next view */
#define MORPH_CHANCE 0.4
#define STRETCH_MAX 3.0 /* that is undone; the zoom takes a while to get there */

#define SCORE_MIN 0.27
#define SCORE_AMPLE 0.45 /* more than this makes a thicket, with no room between the shapes */
#define SHALLOW_INSIDE_MAX 0.4
#define SPREAD_MIN 60.0
#define SPREAD_MAX 160.0
#define CONTRAST_MIN 600.0
#define CONTRAST_NOISE_FLOOR 0.06

/* The glints in a handsome spiral make this much noise, and doubling its pattern adds to them. */
#define NOISE_ALLOWED 0.15
#define NOISE_ALLOWED_DOUBLED 0.24

/* The doublings before the last minibrot between which the view is mostly rings. The pace is
 * modest, since rings that pass quickly would flash. */
#define RINGS_FIRST 20
#define RINGS_LAST 4
#define RINGS_PACE 2.0

/* The standards fall by this share with each descent that fails, so that one must succeed. */
#define RELAXATION 0.008

struct explorer {
    const struct formula *formula;
    int power;
    const atomic_bool *cancelled;
    uint64_t random;
    double strictness; /* 1 at first */
    double spread;     /* of the counts in a view, which this descent aims at */

    struct exact_point center, spot;
    struct matrix transform; /* which undoes the stretching that folds and conjugates cause */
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
static double score_of(const struct detail *detail, double noise_allowed)
{
    return detail->shapes - 3 * MAX(detail->noise - noise_allowed, 0) - 2 * detail->inside -
           detail->stretched;
}

/* The iteration limit for a view that is a little deeper than `before`. */
static uint32_t limit_after(const struct detail *before)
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
    double spread = detail->high_count - detail->lowest_count;
    return MIN(score_of(detail, NOISE_ALLOWED), SCORE_AMPLE) - 2 * detail->noise -
           fabs(spread - explorer->spread) / (spread + explorer->spread);
}

/* Spirals grow in the valleys between bulbs, where even the quickest points take long to escape. */
static double shallow_appeal_of(const struct explorer *explorer, const struct detail *detail)
{
    double lowest = detail->lowest_count;
    return MIN(detail->shapes, SCORE_AMPLE) - MAX(detail->inside - SHALLOW_INSIDE_MAX, 0) -
           2 * MAX(detail->noise - NOISE_ALLOWED_DOUBLED, 0) -
           fabs(lowest - explorer->spread / 2) / (lowest + explorer->spread / 2);
}

/* The first step is mostly left to chance, so that descents start all round the set. */
static int spots_to_try(int depth)
{
    return depth == START_DEPTH + STEP_DEPTH ? 2 : depth < MORPH_DEPTH_MIN ? FIRST_SPOTS : SPOTS;
}

/* Moves one step deeper, to the best of a few spots. Returns false if none is good enough. */
static bool steer(struct explorer *explorer)
{
    struct point spots[DETAIL_SAMPLES], best_spot = { 0, 0 };
    int count = 0, depth = explorer->depth + STEP_DEPTH;
    for (int i = 0; i < DETAIL_SAMPLES; i++)
        if (is_spot(&explorer->view.samples[i]))
            spots[count++] = matrix_apply(explorer->transform, explorer->view.samples[i].offset);

    struct detail best = { 0 };
    struct matrix best_transform = explorer->transform;
    double best_appeal = -INFINITY;
    for (int i = 0; i < spots_to_try(depth) && count > 0 && !is_stopped(explorer); i++) {
        struct point *spot = &spots[(int)(random_share(&explorer->random) * count)];
        exact_point_set(&explorer->spot, &explorer->center, BITS);
        exact_point_move(&explorer->spot, *spot, -explorer->depth);
        detail_probe_aim(&explorer->probe, &explorer->spot, 0);
        struct matrix transform = depth < MORPH_DEPTH_MIN ? detail_probe_unstretch(&explorer->probe)
                                                          : explorer->transform;
        if (!(matrix_gain_max(transform) < STRETCH_MAX))
            transform = explorer->transform;
        detail_probe_measure(&explorer->probe, transform, -depth, limit_after(&explorer->view),
                             &explorer->trial);
        double appeal = depth < SHALLOW_DEPTH ? shallow_appeal_of(explorer, &explorer->trial)
                                              : appeal_of(explorer, &explorer->trial);
        if (appeal > best_appeal) {
            best_appeal = appeal;
            best_spot = *spot;
            best_transform = transform;
            best = explorer->trial;
        }
        *spot = spots[--count];
    }
    if (isinf(best_appeal))
        return false;
    if (depth >= SHALLOW_DEPTH && score_of(&best, NOISE_ALLOWED) < SCORE_MIN * explorer->strictness)
        return false;
    exact_point_move(&explorer->center, best_spot, -explorer->depth);
    explorer->depth = depth;
    explorer->transform = best_transform;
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
        .transform = explorer->transform,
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
        detail_probe_measure(&explorer->probe, explorer->transform, left * CHECK_DEPTH - depth,
                             limit_after(trial), trial);
        double score = score_of(trial, NOISE_ALLOWED_DOUBLED);
        if (is_stopped(explorer) || MAX(score, before) < SCORE_MIN * explorer->strictness)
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
    if (!minibrot)
        return false;
    int depth = morph_depth(explorer, -minibrot->span.exponent);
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
           explorer->view.high_count * (uint32_t)explorer->power < PERIOD_MAX / 2;
}

/* Whether the view has a few strong features, such as spirals, rather than an even thicket. */
static bool has_contrast(const struct explorer *explorer)
{
    const struct detail *view = &explorer->view;
    return view->high_count - view->lowest_count >
           CONTRAST_MIN * explorer->strictness * (view->noise + CONTRAST_NOISE_FLOOR);
}

/* One descent from the whole set. Returns the minibrot at its end, or NULL if it has gone astray.
 */
static const struct minibrot_result *descend(struct explorer *explorer)
{
    explorer->depth = START_DEPTH;
    explorer->morphs = 0;
    explorer->transform = (struct matrix){ 1, 0, 0, 1 };
    explorer->spread = SPREAD_MIN + (SPREAD_MAX - SPREAD_MIN) * random_share(&explorer->random);
    mpfr_set_d(explorer->center.re, explorer->formula->center.re, MPFR_RNDN);
    mpfr_set_d(explorer->center.im, explorer->formula->center.im, MPFR_RNDN);
    struct point shift = { random_share(&explorer->random) - 0.5,
                           random_share(&explorer->random) - 0.5 };
    exact_point_move(&explorer->center, shift, 0);
    detail_probe_aim(&explorer->probe, &explorer->center, 0);
    detail_probe_measure(&explorer->probe, explorer->transform, -START_DEPTH, 500, &explorer->view);

    for (int steps = 0, failures = 0; failures < FAILURES_MAX && !is_stopped(explorer);) {
        if (!steer(explorer)) {
            failures++;
        } else if (explorer->view.lowest_count > PERIOD_MAX ||
                   (explorer->depth > SHALLOW_DEPTH && explorer->depth <= MORPH_DEPTH_MIN &&
                    !has_contrast(explorer))) {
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
    explorer->strictness = 1;
    exact_point_init(&explorer->center, BITS);
    exact_point_init(&explorer->spot, BITS);
    detail_probe_init(&explorer->probe, formula, explorer->power);

    const struct minibrot_result *minibrot;
    while (!(minibrot = descend(explorer)) && !is_stopped(explorer))
        explorer->strictness -= RELAXATION;
    bool flip = formula->fold; /* which puts the Burning Ship's masts at the top */
    json_t *place = minibrot ? minibrot_describe(minibrot, formula, explorer->power, flip) : NULL;
    if (place)
        json_object_set_new(
            place, "iterations",
            json_integer(MIN(ITERATIONS_PER_PERIOD * minibrot->period, EXPLORER_ITERATIONS_MAX)));

    minibrot_search_destroy(explorer->search);
    detail_probe_finish(&explorer->probe);
    exact_point_finish(&explorer->center);
    exact_point_finish(&explorer->spot);
    free(explorer);
    return place;
}

double explorer_pace(double doublings_left)
{
    return doublings_left > RINGS_LAST && doublings_left < RINGS_FIRST ? RINGS_PACE : 1;
}
