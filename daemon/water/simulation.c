#include "daemon/water/simulation.h"

#include "daemon/water/random.h"

_Static_assert(DROPS_MAX + RIPPLE_SOURCES_MAX + 1 <= WAVE_SOURCES_MAX, "every source has room");

#define CELL_UPDATES_MAX 1e8 /* in a frame; a CPU takes about a tenth of a second */

#define POINT_HEIGHT 0.5 /* of a steady source's waves, a wavelength from it */
#define PLANE_HEIGHT 0.45
#define SOURCE_RADIUS 0.15 /* in wavelengths */
#define BURST_CYCLES 4.0
#define TRAVEL_SPEED (0.6 * WAVE_SPEED)

#define FINGER_RADIUS 0.05
#define WAKE_INTERVAL 0.35    /* seconds between the ripples that a moving finger sheds */
#define AGITATION_SECONDS 2.0 /* in which it falls by a factor of e */

bool simulation_init(struct simulation *simulation, struct queue *queue,
                     const struct wave_layout *layout, const struct medium *medium,
                     const struct wave_makers *makers)
{
    simulation->makers = *makers;
    simulation->untouched = INFINITY;
    return wave_grid_init(&simulation->grid, queue, layout, medium);
}

void simulation_finish(struct simulation *simulation)
{
    wave_grid_finish(&simulation->grid);
}

void simulation_adopt(struct simulation *simulation, struct simulation *previous)
{
    if (!wave_grid_swap_waves(&simulation->grid, &previous->grid))
        return;
    simulation->drops = previous->drops;
    simulation->steps = previous->steps;
    simulation->ahead = previous->ahead;
    simulation->agitation = previous->agitation;
    simulation->untouched = previous->untouched;
}

double simulation_seconds(const struct simulation *simulation)
{
    return ((double)simulation->steps - simulation->ahead) /
           wave_layout_steps_a_second(&simulation->grid.layout);
}

/* Touches */

static double stroke_length(const struct finger *finger, double aspect)
{
    return hypot((finger->x - finger->from_x) * aspect, finger->y - finger->from_y);
}

/* Counts a frame's touches, and returns the factor for their height. The more the water has been
 * stirred, the less it answers, so no number of fingers can make it rough enough to flash. */
static double agitate(struct simulation *simulation, const struct touches *touches)
{
    for (int i = 0; i < touches->count; i++) {
        const struct finger *finger = &touches->fingers[i];
        double amount =
            finger->landed + 2.5 * stroke_length(finger, simulation->grid.layout.aspect);
        simulation->agitation += amount;
        if (amount > 0)
            simulation->untouched = 0;
    }
    return pow(1 + MAX(simulation->agitation - 1, 0) / 1.5, -0.8);
}

void simulation_touch(struct simulation *simulation, struct queue *queue,
                      const struct touches *touches)
{
    double aspect = simulation->grid.layout.aspect, gain = agitate(simulation, touches);
    bool sheds = simulation->wake_due <= 0;
    for (int i = 0; i < touches->count; i++) {
        const struct finger *finger = &touches->fingers[i];
        struct place from = { finger->from_x * aspect, finger->from_y };
        struct place to = { finger->x * aspect, finger->y };
        if (finger->landed) {
            wave_grid_dent(&simulation->grid, queue, from, from, 1.2 * FINGER_RADIUS, 0.9 * gain);
            drops_add(&simulation->drops, (struct drop){ from, 1.75, gain, 0 });
        }
        if (stroke_length(finger, aspect) == 0)
            continue;
        wave_grid_dent(&simulation->grid, queue, from, to, FINGER_RADIUS, gain);
        if (sheds) {
            simulation->wake_due = WAKE_INTERVAL;
            drops_add(&simulation->drops, (struct drop){ to, 1.6, 0.3 * gain, 0 });
        }
    }
}

/* Rain and steady sources */

static void let_rain_fall(struct simulation *simulation)
{
    const struct wave_layout *layout = &simulation->grid.layout;
    uint64_t random = random_start(simulation->makers.seed, simulation->steps);
    if (random_share(&random) * wave_layout_steps_a_second(layout) >= simulation->makers.rain)
        return;
    struct drop drop = { .place.x = random_share(&random) * layout->aspect };
    drop.place.y = random_share(&random);
    double weight = random_share(&random);
    drop.size = 1.05 + 0.35 * weight;
    drop.strength = (0.6 + 0.5 * weight * weight) /
                    sqrt(1 + simulation->makers.rain / 8 + simulation->agitation);
    drops_add(&simulation->drops, drop);
}

/* From -1 to 1. It starts and stops gently, since a jolt would send out other wavelengths. */
static double oscillation(const struct wave_makers *makers, double seconds)
{
    double hertz = WAVE_SPEED / makers->wavelength;
    if (makers->burst_period == 0)
        return eased(seconds * hertz / 2) * sin(2 * M_PI * fmod(seconds * hertz, 1));
    double cycles = fmod(seconds, MAX(makers->burst_period, 2 * BURST_CYCLES / hertz)) * hertz;
    return eased(cycles / 1.5) * eased((BURST_CYCLES - cycles) / 1.5) * sin(2 * M_PI * cycles);
}

static struct wave_source plane_source(const struct wave_layout *layout, double wavelength,
                                       double height)
{
    /* A push of Q for each row gives waves of Q / (2 C^2 k), where C is the Courant number and k
     * the wave number. The source's profile covers a width of 16 r / 15. */
    double cells = wavelength * layout->per_height, radius = SOURCE_RADIUS * cells;
    double push = 2 * WAVE_COURANT * WAVE_COURANT * (2 * M_PI / cells) * height;
    return (struct wave_source){
        .x = (float)(layout->border + radius),
        .y = (float)(layout->height - 1) / 2,
        .reach = (float)layout->height,
        .radius = (float)radius,
        .push = (float)(push / (16 * radius / 15)),
    };
}

static void add_steady_sources(const struct simulation *simulation, struct wave_sources *sources)
{
    const struct wave_layout *layout = &simulation->grid.layout;
    const struct wave_makers *makers = &simulation->makers;
    double seconds = (double)simulation->steps / wave_layout_steps_a_second(layout);
    double height = oscillation(makers, seconds);
    if (makers->plane)
        sources->sources[sources->count++] =
            plane_source(layout, makers->wavelength, PLANE_HEIGHT * height);

    double moved =
        makers->travel > 0 ? makers->travel * sin(seconds * TRAVEL_SPEED / makers->travel) : 0;
    for (int i = 0; i < makers->points.count; i++) {
        const double *point = makers->points.places[i];
        sources->sources[sources->count++] = point_source(
            layout, (struct place){ point[0] * layout->aspect + moved, point[1] },
            SOURCE_RADIUS * makers->wavelength, POINT_HEIGHT * height / cbrt(makers->points.count));
    }
}

void simulation_advance(struct simulation *simulation, struct queue *queue, double seconds)
{
    const struct wave_layout *layout = &simulation->grid.layout;
    double due = MIN(seconds * wave_layout_steps_a_second(layout),
                     CELL_UPDATES_MAX / (double)wave_layout_cells(layout));
    /* Rounding must not add a step when frames and steps keep exact time. */
    simulation->ahead -= due;
    while (simulation->ahead < -1e-6) {
        simulation->ahead++;
        struct wave_sources sources;
        sources.count = 0;
        let_rain_fall(simulation);
        add_steady_sources(simulation, &sources);
        drops_step(&simulation->drops, layout, &sources);
        wave_grid_step(&simulation->grid, queue, &sources);
        simulation->steps++;
    }
    simulation->agitation *= exp(-seconds / AGITATION_SECONDS);
    simulation->wake_due -= seconds;
    simulation->untouched += seconds;
}
