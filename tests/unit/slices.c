/* The lengths of slices, on a pretended device whose work only winds a pretended clock. */
#include <stdlib.h>

#include "gpu/kernels/escape.h"
#include "gpu/kernels/lattice.h"
#include "gpu/kernels/life.h"
#include "gpu/life/life.h"
#include "gpu/ops.h"
#include "gpu/slice.h"
#include "tests/unit/unit.h"

enum { SLICES_MAX = 4096, SETTLING_SLICES = 3, TILE = 32 * 1024, PARALLELISM = 4096 };

/* How many times faster the device is than its back end supposes. */
static const double speeds[] = { 1 / 8.0, 1 / 2.0, 1, 2, 8 };

static struct device {
    struct backend backend;
    struct backend_ops ops;
    struct queue queue;
    double speed;
    double copy_seconds;      /* that the host spends on each part of a result */
    double preempted_seconds; /* for which other threads interrupt each kernel */
    uint32_t lasting;         /* orbits of a tile that never escape; the others do at once */

    uint32_t steps, survivors; /* of the present tile */
    double slices[SLICES_MAX]; /* the time of each kernel, in slices */
    int count;
} device;

static int64_t now_ns, preempted_ns;

/* Replaces the C library's. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, struct timespec *time)
{
    *time = timespec_from_ns(now_ns + (clock == CLOCK_MONOTONIC ? preempted_ns : 0));
    return 0;
}

static double escape_seconds(const struct escape_pass *pass)
{
    uint32_t lasting = MIN(pass->count, device.lasting);
    device.steps = (pass->from == 0 ? 0 : device.steps) + pass->until - pass->from;
    device.survivors = device.steps < pass->fractal.iterations ? lasting : 0;
    double cost = pass->map.whole ? 1 : 80, orbits = lasting ? MAX(lasting, PARALLELISM) : 0;
    if (pass->fractal.precision == PRECISION_DEEP)
        cost = pass->from == 0 ? 16 : 2;
    return (pass->count + orbits * (pass->until - pass->from)) * cost / device.backend.escape_rate;
}

static double kernel_seconds(const struct kernel_call *call)
{
    if (call->kernel == KERNEL_CUSTOM_escape)
        return escape_seconds(call->pass);
    if (call->kernel == KERNEL_CUSTOM_lattice)
        return (double)((const struct lattice_pass *)call->pass)->arcs * SLICE_SECONDS / 1024;
    const struct life_step_pass *pass = call->pass;
    return (double)pass->rows * pass->depth * pass->rounds * SLICE_SECONDS / 4096;
}

static void run(const struct kernel_call *call)
{
    double seconds = kernel_seconds(call) / device.speed;
    assert_true(device.count < SLICES_MAX);
    device.slices[device.count++] = seconds / SLICE_SECONDS;
    now_ns += (int64_t)(seconds * NS_PER_S);
    preempted_ns += (int64_t)(device.preempted_seconds * NS_PER_S);
}

static uint128_t take_sum(UNUSED struct queue *queue)
{
    return device.survivors;
}

static const void *fetch(UNUSED struct queue *queue, const void *from, UNUSED size_t bytes)
{
    now_ns += (int64_t)(device.copy_seconds * NS_PER_S);
    return from;
}

static void open_device(double speed)
{
    device = (struct device){
        .backend = { .band_bytes = 32 * KIB,
                     .escape_rate = 1e10,
                     .single_gain = 1,
                     .escape_parallelism = PARALLELISM,
                     .escape_tile = TILE,
                     .lattice_parallelism = 64 },
        .ops = cpu_ops,
        .queue = { &device.backend, &device.ops },
        .speed = speed,
        .lasting = TILE,
    };
    device.ops.run = run;
    device.ops.take_sum = take_sum;
    device.ops.fetch = fetch;
}

static void compute_fractal(struct fractal fractal)
{
    void *result = malloc((size_t)fractal.height * TILE);
    struct escape *escape = escape_create(&device.queue, &fractal, NULL, result);
    assert_non_null(escape);
    device.count = 0;
    while (escape_advance(escape) < 1)
        continue;
    escape_destroy(escape);
    free(result);
}

static void compute(double power, int tiles, uint32_t iterations)
{
    compute_fractal((struct fractal){
        .power = power, .radius = 2, .iterations = iterations, .width = TILE, .height = tiles });
}

/* Checks the slices from `first` up to `end`. */
static void expect_lengths(int first, int end, double least, double most)
{
    assert_true(first < end && end <= device.count);
    for (int i = first; i < end; i++)
        if (!(device.slices[i] >= least && device.slices[i] <= most))
            fail_msg("at speed %g, slice %d of %d is %g times the proper length", device.speed, i,
                     device.count, device.slices[i]);
}

static void a_wrong_rate_is_corrected_and_the_next_fractal_starts_right(UNUSED void **state)
{
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        open_device(speeds[i]);
        compute(2, 1, 100000);
        expect_lengths(SETTLING_SLICES, device.count - 1, 0.8, 1.1);
        compute(2, 1, 100000);
        expect_lengths(0, device.count - 1, 0.8, 1.1);
    }
}

static void each_formula_is_measured_apart(UNUSED void **state)
{
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        open_device(speeds[i]);
        compute(2.5, 1, 5000);
        expect_lengths(SETTLING_SLICES, 10, 0.8, 1.3);
        expect_lengths(SETTLING_SLICES, device.count, 0, 1.3);
        compute(2, 1, 100000);
        expect_lengths(0, 1, 0.95 / speeds[i], 1.05 / speeds[i]);
    }
}

static void orbits_that_escape_early_are_no_sign_of_speed(UNUSED void **state)
{
    for (uint32_t lasting = 0; lasting < TILE; lasting = 8 * lasting + 1) {
        open_device(1);
        device.lasting = lasting;
        compute(2, 8, 100000);
        device.lasting = TILE;
        compute(2, 1, 100000);
        expect_lengths(0, device.count - 1, 0.8, 1.1);
    }
}

static void slow_copies_on_the_host_do_not_shorten_passes(UNUSED void **state)
{
    open_device(1);
    compute(2, 8, 1000);
    int passes = device.count;
    open_device(1);
    device.copy_seconds = 4 * SLICE_SECONDS;
    compute(2, 8, 1000);
    assert_int_equal(device.count, passes);
}

static void other_threads_do_not_shorten_passes(UNUSED void **state)
{
    open_device(1);
    device.preempted_seconds = 4 * SLICE_SECONDS;
    compute(2, 1, 100000);
    expect_lengths(0, device.count - 1, 0.8, 1.1);
}

static void only_the_cheap_passes_of_a_deep_view_grow(UNUSED void **state)
{
    open_device(1);
    struct fractal fractal = { .power = 2,
                               .c_scale = { 1, 1 },
                               .radius = 2,
                               .iterations = 5000,
                               .width = TILE,
                               .height = 2,
                               .pitch = { 1, 1 },
                               .precision = PRECISION_DEEP };
    struct deep_orbit *orbit = deep_orbit_create(&fractal, DEEP_ORBIT_CRITICAL);
    assert_true(deep_orbit_append(orbit, &(struct deep_point){ 0 }));
    fractal.critical_orbit = orbit;
    compute_fractal(fractal);
    deep_orbit_destroy(orbit);
    expect_lengths(SETTLING_SLICES, 10, 0.8, 1.1);
    expect_lengths(0, device.count, 0, 1.1);
}

static void slices_grow_again_once_the_device_is_free(UNUSED void **state)
{
    for (uint32_t lasting = 8; lasting <= TILE; lasting *= 64) {
        open_device(1 / 8.0);
        device.lasting = lasting;
        compute(2, 1, 100000);
        expect_lengths(SETTLING_SLICES + 1, device.count, 0, 1.1);
        device.speed = 1;
        compute(2, 1, 100000);
        expect_lengths(SETTLING_SLICES + 2, device.count - 1, 0.45, 1.1);
    }
}

static void the_lattice_is_sliced_by_time(UNUSED void **state)
{
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        open_device(speeds[i]);
        struct lattice *lattice = lattice_create(&device.queue, LATTICE_RADIUS_MAX);
        while (device.count < 10)
            lattice_advance(&device.queue, lattice);
        lattice_destroy(lattice);
        expect_lengths(SETTLING_SLICES + 1, device.count, 0.9, 1.1);
    }
}

static void life_is_sliced_by_time(UNUSED void **state)
{
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        open_device(speeds[i]);
        struct life *life = life_create(&device.queue, 1024, 256);
        while (device.count < 10)
            life_advance(&device.queue, life, UINT32_MAX);
        life_destroy(life);
        expect_lengths(SETTLING_SLICES, device.count, 0.45, 1.1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_rate_is_corrected_and_the_next_fractal_starts_right),
        cmocka_unit_test(each_formula_is_measured_apart),
        cmocka_unit_test(orbits_that_escape_early_are_no_sign_of_speed),
        cmocka_unit_test(slow_copies_on_the_host_do_not_shorten_passes),
        cmocka_unit_test(other_threads_do_not_shorten_passes),
        cmocka_unit_test(only_the_cheap_passes_of_a_deep_view_grow),
        cmocka_unit_test(slices_grow_again_once_the_device_is_free),
        cmocka_unit_test(the_lattice_is_sliced_by_time),
        cmocka_unit_test(life_is_sliced_by_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
