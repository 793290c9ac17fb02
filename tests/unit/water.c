/* What the water does that its frames are too coarse to show: how little the edges reflect, and
 * that it stays bounded and level. $SHIMMER_TEST_BACKEND chooses the back end. */
#include <stdlib.h>

#include "common/names.h"
#include "daemon/water/simulation.h"
#include "tests/unit/unit.h"

static struct backend *backend;
static struct queue *queue;

static void on_fault(const char *message)
{
    fail_msg("%s", message);
}

static int open_backend(UNUSED void **state)
{
    struct error err;
    if (backend_open(environment_or("SHIMMER_TEST_BACKEND", "cpu"), on_fault, &backend, &err) < 0)
        return -1;
    queue = queue_create(backend, QUEUE_FRAMES);
    return queue ? 0 : -1;
}

static int close_backend(UNUSED void **state)
{
    queue_destroy(queue);
    backend_close(backend);
    return 0;
}

struct totals {
    double energy, level, highest;
};

/* Over the cells that are in the frame. */
static struct totals totals_of(const struct wave_grid *grid)
{
    const struct wave_layout *layout = &grid->layout;
    size_t bytes = wave_layout_cells(layout) * sizeof(float);
    float *now = test_malloc(bytes), *before = test_malloc(bytes);
    buffer_read(queue, grid->present, 0, now, bytes);
    buffer_read(queue, grid->previous, 0, before, bytes);
    struct totals totals = { 0 };
    int cells = 0;
    for (int y = layout->border; y < layout->height - layout->border; y++) {
        for (int x = layout->border; x < layout->width - layout->border; x++, cells++) {
            int at = y * layout->width + x;
            double speed = (now[at] - before[at]) / WAVE_COURANT;
            double across = now[at + 1] - now[at], down = now[at + layout->width] - now[at];
            totals.energy += speed * speed + across * across + down * down;
            totals.level += now[at];
            totals.highest = MAX(totals.highest, fabsf(now[at]));
            assert_true(isfinite(now[at]));
        }
    }
    totals.level /= cells;
    test_free(now);
    test_free(before);
    return totals;
}

static void advance(struct simulation *simulation, double seconds)
{
    for (int i = 0; i < lround(seconds * 10); i++)
        simulation_advance(simulation, queue, 0.1);
}

/* A burst goes out from a source, in water with no damping of its own. Once it has had time to
 * reach the farthest corner, whatever is left has come back. Near a corner, it meets the edges at a
 * grazing angle, which is the hardest case. */
static void absorbing_edges_return_under_a_hundredth_of_the_energy(UNUSED void **state)
{
    static const double cases[][3] = {
        { USUAL_WAVELENGTH, 0.5, 0.5 },
        { USUAL_WAVELENGTH, 0.1, 0.1 },
        { 0.2, 0.5, 0.5 },
        { 0.5, 0.3, 0.2 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double wavelength = cases[i][0], x = cases[i][1], y = cases[i][2];
        double burst = 4 * wavelength / WAVE_SPEED, crossing = hypot(1 - x, 1 - y) / WAVE_SPEED;
        struct wave_layout layout = wave_layout_for((struct size){ 1, 1 }, wavelength);
        struct wave_makers makers = { wavelength, { 1, { { x, y } } }, .burst_period = 1000 };
        struct totals totals[2];
        for (int reflects = 0; reflects < 2; reflects++) {
            struct simulation simulation = { 0 };
            assert_true(simulation_init(&simulation, queue, &layout,
                                        &(struct medium){ .reflects = reflects }, &makers));
            advance(&simulation, reflects ? burst : burst + crossing);
            totals[reflects] = totals_of(&simulation.grid);
            simulation_finish(&simulation);
        }
        print_message("# wavelength %g: %.2g of the energy returns\n", wavelength,
                      totals[0].energy / totals[1].energy);
        assert_true(totals[0].energy < 0.002 * totals[1].energy);
    }
}

/* A small closed tank has the least damping of any, and gets all the input that there can be, a
 * year into its clock. */
static void the_worst_input_stays_bounded_and_leaves_the_water_flat(UNUSED void **state)
{
    struct wave_layout layout = { 1, 60, 4, 68, 68 };
    struct wave_makers makers = { 0.3, { RIPPLE_SOURCES_MAX, { { 0.5, 0.5 } } }, true, .rain = 50 };
    struct simulation simulation = { 0 };
    assert_true(simulation_init(&simulation, queue, &layout,
                                &(struct medium){ NULL, true, 0.12, 0.004 }, &makers));
    simulation.steps = (uint64_t)(365 * 86400 * wave_layout_steps_a_second(&layout));

    uint64_t random = 1;
    for (int frame = 1; frame <= 3000; frame++) {
        struct touches touches = { .count = FINGERS_MAX };
        for (int i = 0; i < FINGERS_MAX; i++) {
            double x = next_random(&random) % 3 / 2.0, y = next_random(&random) % 101 / 100.0;
            touches.fingers[i] = (struct finger){ x, y, y, x, .landed = frame % 2 };
        }
        simulation_touch(&simulation, queue, &touches);
        simulation_advance(&simulation, queue, frame % 1000 ? 0.05 : 10);
        if (frame % 100 == 0)
            assert_true(totals_of(&simulation.grid).highest <= WAVE_HEIGHT_MAX);
    }
    assert_true(totals_of(&simulation.grid).highest > 0.5);

    simulation.makers = (struct wave_makers){ .wavelength = 0.3 };
    advance(&simulation, 400);
    assert_true(totals_of(&simulation.grid).highest < 1e-9);
    simulation_finish(&simulation);
}

/* With no damping, any volume that was added would stay, or grow. */
static void drops_and_touches_add_no_volume(UNUSED void **state)
{
    struct wave_layout layout = wave_layout_for((struct size){ 1, 1 }, USUAL_WAVELENGTH);
    struct simulation simulation = { 0 };
    assert_true(simulation_init(&simulation, queue, &layout, &(struct medium){ 0 },
                                &(struct wave_makers){ .wavelength = USUAL_WAVELENGTH }));
    struct touches touches = { .count = 2,
                               { { 0.5, 0.5, 0.5, 0.5, .landed = true },
                                 { 0.45, 0.5, 0.55, 0.53, .landed = false } } };
    simulation_touch(&simulation, queue, &touches);
    advance(&simulation, 2.5);
    struct totals totals = totals_of(&simulation.grid);
    assert_true(totals.highest > 0.2);
    assert_true(fabs(totals.level) < 1e-5);
    simulation_finish(&simulation);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absorbing_edges_return_under_a_hundredth_of_the_energy),
        cmocka_unit_test(the_worst_input_stays_bounded_and_leaves_the_water_flat),
        cmocka_unit_test(drops_and_touches_add_no_volume),
    };
    return cmocka_run_group_tests(tests, open_backend, close_backend);
}
