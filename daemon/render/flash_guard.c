#include "daemon/render/flash_guard.h"

#include <math.h>
#include <stdlib.h>

#include "gpu/kernels/layers.h"
#include "gpu/kernels/srgb.h"

enum {
    COLUMNS = 63,
    ROWS = 36,
    SAMPLES = COLUMNS * ROWS,
    /* The guideline's 10-degree field of view is a third of the screen each way. */
    FIELD_COLUMNS = COLUMNS / 3,
    FIELD_ROWS = ROWS / 3,
    /* Samples are also averaged in cells, in which whatever is out of step cancels. */
    CELL_COLUMNS = FIELD_COLUMNS / 3,
    CELL_ROWS = FIELD_ROWS / 2,
    CELL_SAMPLES = CELL_COLUMNS * CELL_ROWS,
    CELLS = SAMPLES / CELL_SAMPLES,
    /* The guideline takes a pattern finer than 0.1 degree as its average, and so a sample averages
     * a few points within that distance. The screen is this many such details wide. */
    DETAILS = 300,
    POINTS = 4,
    TRANSITIONS_MAX = 6, /* in a second, which make three flashes */
    FLICKER_TRANSITIONS = 3,
};

/* The guideline allows 0.25 of a field. The rest is a margin for the error of sampling. */
#define AREA_MAX 0.19

/* A sample flickers if it makes FLICKER_TRANSITIONS within this time. */
#define FLICKER_SECONDS 0.4
#define FLICKER_AREA_MAX 0.17

#define DIMMING_RATE 16.0    /* each second, for each share of a field that flickers too much */
#define BRIGHTENING_RATE 2.5 /* each second, if nothing flickers */

enum measure { LUMINANCE, REDNESS, MEASURES };

/* With white dimmed to this level, no two colours are a transition apart. */
static const double SAFE_PEAKS[MEASURES] = { [LUMINANCE] = 0.34, [REDNESS] = 0.27 };

/* One measure of one sample, scaled so that a change of 1 is a transition. */
struct history {
    float low, high;               /* since the last transition */
    int direction;                 /* of the last transition: 1, -1, or 0 before the first */
    double times[TRANSITIONS_MAX]; /* of the last transitions, the newest first; 0 if none */
};

struct flash_guard {
    struct texture *textures[POINTS];
    uint32_t points[POINTS][SAMPLES];
    struct history samples[SAMPLES][MEASURES], cells[CELLS][MEASURES];
    bool strict;
    float lights[256]; /* the linear light of each level */
    double now;
    double peak; /* as for reproject_draw() */
};

static void take_points(struct flash_guard *guard, const struct cropped_layer *layers, int count,
                        const struct frame *frame)
{
    const struct picture *picture = &frame->picture;
    int detail_pixels = picture->width / DETAILS;
    double apart = detail_pixels > 1 ? detail_pixels / 2.0 : 0;
    for (int point = 0; point < POINTS; point++) {
        double right = (point & 1 ? 0.5 : -0.5) * apart / picture->width;
        double down = (point & 2 ? 0.5 : -0.5) * apart / picture->height;
        struct cropped_layer moved[CROPPED_LAYERS_MAX];
        for (int i = 0; i < count; i++) {
            moved[i] = layers[i];
            moved[i].crop.x += right * layers[i].crop.width;
            moved[i].crop.y += down * layers[i].crop.height;
        }
        struct frame grid = texture_frame(frame->queue, guard->textures[point], COLUMNS, ROWS);
        reproject_draw(moved, count, 1, &grid);
    }
    for (int point = 0; point < POINTS; point++)
        texture_read(frame->queue, guard->textures[point], guard->points[point]);
}

/* Red counts from a little below the guideline's saturation of 0.8. */
static void measure(const struct flash_guard *guard, int sample, float values[MEASURES])
{
    const float *lights = guard->lights;
    float dimming = dimming_for(guard->peak);
    float red = 0, green = 0, blue = 0;
    for (int point = 0; point < POINTS; point++) {
        uint32_t colour = dimmed(guard->points[point][sample], dimming);
        red += lights[colour >> 16 & 255] / POINTS;
        green += lights[colour >> 8 & 255] / POINTS;
        blue += lights[colour & 255] / POINTS;
    }
    values[LUMINANCE] = (0.2126F * red + 0.7152F * green + 0.0722F * blue) / 0.1F;
    values[REDNESS] = red >= 0.75F * (red + green + blue) ? (red - green - blue) * 320 / 20 : 0;
}

static void follow(struct history *history, float value, double now)
{
    int turn = history->direction <= 0 && value - history->low >= 1    ? 1
               : history->direction >= 0 && history->high - value >= 1 ? -1
                                                                       : 0;
    history->low = turn ? value : MIN(history->low, value);
    history->high = turn ? value : MAX(history->high, value);
    if (!turn)
        return;
    history->direction = turn;
    memmove(history->times + 1, history->times, sizeof history->times - sizeof *history->times);
    history->times[0] = now;
}

/* The largest share of any field that is marked. */
static double fullest_field(const bool marked[SAMPLES])
{
    int sums[ROWS + 1][COLUMNS + 1] = { { 0 } }, most = 0;
    for (int y = 1; y <= ROWS; y++) {
        for (int x = 1; x <= COLUMNS; x++) {
            sums[y][x] = marked[(y - 1) * COLUMNS + x - 1] + sums[y - 1][x] + sums[y][x - 1] -
                         sums[y - 1][x - 1];
            int top = MAX(y - FIELD_ROWS, 0), left = MAX(x - FIELD_COLUMNS, 0);
            most = MAX(most, sums[y][x] - sums[top][x] - sums[y][left] + sums[top][left]);
        }
    }
    return (double)most / (FIELD_COLUMNS * FIELD_ROWS);
}

/* How many transitions in how many seconds are too many. */
struct rate {
    int transitions;
    double seconds;
};

static bool reaches(struct history *history, float value, double now, struct rate rate, bool shown)
{
    struct history next = *history;
    follow(&next, value, now);
    if (shown)
        *history = next;
    return now - next.times[rate.transitions - 1] <= rate.seconds;
}

static int cell_of(int sample)
{
    return sample / COLUMNS / CELL_ROWS * (COLUMNS / CELL_COLUMNS) +
           sample % COLUMNS / CELL_COLUMNS;
}

/* Supposes that the frame is shown at the present peak. For each measure, gives the largest share
 * of a field that would then have reached a rate. If the frame is `shown`, its transitions are
 * recorded. */
static void find_areas(struct flash_guard *guard, struct rate rate, bool shown,
                       double areas[MEASURES])
{
    bool marked[MEASURES][SAMPLES];
    float means[CELLS][MEASURES] = { { 0 } };
    for (int sample = 0; sample < SAMPLES; sample++) {
        float values[MEASURES];
        measure(guard, sample, values);
        for (int kind = 0; kind < MEASURES; kind++) {
            means[cell_of(sample)][kind] += values[kind] / CELL_SAMPLES;
            marked[kind][sample] =
                reaches(&guard->samples[sample][kind], values[kind], guard->now, rate, shown) &&
                guard->strict;
        }
    }
    for (int kind = 0; kind < MEASURES; kind++) {
        bool cells[CELLS];
        for (int cell = 0; cell < CELLS; cell++)
            cells[cell] =
                reaches(&guard->cells[cell][kind], means[cell][kind], guard->now, rate, shown);
        for (int sample = 0; sample < SAMPLES; sample++)
            marked[kind][sample] |= cells[cell_of(sample)];
        areas[kind] = fullest_field(marked[kind]);
    }
}

/* Dropping to a safe peak is itself a transition, so it is done while one is still allowed. */
static void prevent_flashing(struct flash_guard *guard)
{
    double areas[MEASURES];
    find_areas(guard, (struct rate){ TRANSITIONS_MAX, 1 }, false, areas);
    for (int kind = 0; kind < MEASURES; kind++)
        if (areas[kind] > AREA_MAX)
            guard->peak = MIN(guard->peak, SAFE_PEAKS[kind]);
}

/* Records the frame, and lowers the peak if the picture flickers. It rises again only once the
 * guard is no longer strict, or it would go up and down for as long as the motion lasts. */
static void adapt_peak(struct flash_guard *guard, double elapsed)
{
    double areas[MEASURES], next = guard->strict ? guard->peak : 1;
    find_areas(guard, (struct rate){ FLICKER_TRANSITIONS, FLICKER_SECONDS }, true, areas);
    for (int kind = 0; kind < MEASURES; kind++) {
        double excess = areas[kind] - FLICKER_AREA_MAX;
        double rate = -excess * (excess > 0 ? DIMMING_RATE : BRIGHTENING_RATE / FLICKER_AREA_MAX);
        next =
            MIN(next, MAX(guard->peak * exp(rate * elapsed), MIN(guard->peak, SAFE_PEAKS[kind])));
    }
    guard->peak = next;
}

void flash_guard_draw(struct flash_guard *guard, const struct cropped_layer *layers, int count,
                      double elapsed, bool strict, const struct frame *frame)
{
    guard->strict = strict;
    if (elapsed > 0) {
        guard->now += elapsed;
        take_points(guard, layers, count, frame);
        prevent_flashing(guard);
    }
    reproject_draw(layers, count, guard->peak, frame);
    if (elapsed > 0)
        adapt_peak(guard, elapsed);
}

bool flash_guard_is_dimming(const struct flash_guard *guard)
{
    return guard->peak < 1;
}

struct flash_guard *flash_guard_create(struct queue *queue)
{
    struct flash_guard *guard = calloc(1, sizeof *guard);
    if (!guard)
        return NULL;
    guard->now = 2; /* so that a time of 0 is long past */
    guard->peak = 1;
    for (int level = 0; level < 256; level++)
        guard->lights[level] = light_of((float)level / 255);
    for (int point = 0; point < POINTS; point++) {
        guard->textures[point] = texture_create(queue, COLUMNS, ROWS);
        if (!guard->textures[point]) {
            flash_guard_destroy(guard);
            return NULL;
        }
    }
    return guard;
}

void flash_guard_destroy(struct flash_guard *guard)
{
    for (int point = 0; guard && point < POINTS; point++)
        texture_destroy(guard->textures[point]);
    free(guard);
}
