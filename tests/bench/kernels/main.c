/* Times each shipped kernel beside naive code and the hardware's ceiling, once their results have
 * been seen to agree. CPU figures are for one core. */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "common/clock.h"
#include "common/text.h"
#include "gpu/escape/pass.h"
#include "tests/bench/kernels/baselines.h"
#include "tests/bench/median.h"

enum { FRAME_RUNS = 201, JOB_RUNS = 7, NAIVE_RUNS = 3 };

/* The fewest operations that are known to do the work. */
enum { LOGIC_PER_CELL = 8, FMAS_PER_ITERATION = 4 };

void require(bool condition, const char *otherwise)
{
    if (condition)
        return;
    fprintf(stderr, "bench-kernels: %s\n", otherwise);
    exit(EXIT_FAILURE);
}

void *must(void *pointer)
{
    require(pointer != NULL, "out of memory");
    return pointer;
}

static void on_fault(const char *message)
{
    require(false, message);
}

/* A `ceiling` of 0 means that none is known. */
static void report(const char *work, double shipped, double naive, double ceiling)
{
    printf("  %-34s %10.4g %10.4g %8.1fx", work, 1e3 * shipped, 1e3 * naive, naive / shipped);
    if (ceiling > 0)
        printf(" %10.4g %8.2fx", 1e3 * ceiling, shipped / ceiling);
    putchar('\n');
}

struct drawing {
    struct ripple ripple;
    struct colormap *colormap;
    struct frame frame;
};

static void draw_ripple(void *context)
{
    const struct drawing *drawing = context;
    ripple_draw(&drawing->ripple, drawing->colormap, &drawing->frame);
}

static struct colormap *grey_colormap(struct queue *queue)
{
    uint32_t greys[COLORMAP_SIZE];
    for (int i = 0; i < COLORMAP_SIZE; i++)
        greys[i] = OPAQUE_BLACK | (uint32_t)(1 + 254 * i / (COLORMAP_SIZE - 1)) * 0x010101;
    struct colormap *colormap = must(colormap_create(queue));
    colormap_fill(queue, colormap, greys);
    return colormap;
}

/* The frame is shared memory, as a ring is. */
static void bench_ripple(struct queue *queue, const struct baselines *baselines)
{
    int width = baselines->frame_width, height = baselines->frame_height;
    size_t bytes = picture_bytes(width, height);
    uint32_t *ring = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(ring != MAP_FAILED, "out of memory");
    struct picture plain = { must(malloc(bytes)), width, height };
    struct drawing drawing = {
        .ripple = { .step = 100, .scale = 5, .source_count = 1, .sources = { { 0.5, 0.5 } } },
        .colormap = grey_colormap(queue),
        .frame = { queue, must(target_create(queue, ring, bytes, bytes)), { ring, width, height } },
    };

    double naive = MEDIAN(JOB_RUNS, baselines->ripple(&drawing.ripple, &plain));
    baselines->time_queue(queue, draw_ripple, &drawing);
    for (size_t i = 0; i < bytes; i++)
        require(abs(((uint8_t *)ring)[i] - ((uint8_t *)plain.pixels)[i]) <= 1, "ripples differ");
    double shipped = MEDIAN(FRAME_RUNS, baselines->time_queue(queue, draw_ripple, &drawing));

    char work[64];
    snprintf(work, sizeof work, "ripple frame, %dx%d", width, height);
    report(work, shipped, naive, MEDIAN(FRAME_RUNS, baselines->deliver(&drawing.frame.picture)));
    target_destroy(drawing.frame.target);
    colormap_destroy(drawing.colormap);
    munmap(ring, bytes);
    free(plain.pixels);
}

static double time_life(struct queue *queue, struct life *life, int generations)
{
    int64_t start_ns = monotonic_ns();
    for (uint64_t goal = life_generation(life) + (uint64_t)generations;
         life_generation(life) < goal;)
        life_advance(queue, life, goal);
    queue_wait(queue);
    return seconds_since(start_ns) / generations;
}

static void bench_life(struct queue *queue, const struct baselines *baselines)
{
    enum { CHECKED = 17, TIMED = 1024 };
    int side = baselines->board_side;
    size_t cells = (size_t)side * (size_t)side, bytes = life_row_bytes(side) * (size_t)side;
    struct plain_board plain = { side, side, LIFE_CONWAY, true, must(malloc(cells)) };
    uint8_t *got = must(malloc(bytes)), *expected = must(malloc(bytes));
    struct life *life = must(life_create(queue, side, side));
    life_fill_random(queue, life, &(struct life_soup){ 1, 0.5, { 0, 0, side, side }, false });
    life_read_rows(queue, life, 0, 0, side, got);
    reference_unpack(&plain, 0, got);

    double naive = baselines->life(&plain, CHECKED) / CHECKED;
    reference_pack(&plain, 0, expected);
    time_life(queue, life, CHECKED);
    life_read_rows(queue, life, 0, 0, side, got);
    require(memcmp(got, expected, bytes) == 0, "boards differ");

    char work[64];
    snprintf(work, sizeof work, "Life generation, %dx%d", side, side);
    double shipped = MEDIAN(JOB_RUNS, time_life(queue, life, TIMED));
    double rate = MEDIAN(NAIVE_RUNS, baselines->logic_rate());
    report(work, shipped, naive, (double)cells * LOGIC_PER_CELL / rate);
    life_destroy(life);
    free(plain.cells);
    free(got);
    free(expected);
}

static double time_fractal(struct queue *queue, const struct fractal *fractal, uint32_t *counts)
{
    int64_t start_ns = monotonic_ns();
    struct escape *escape = must(escape_create(queue, fractal, NULL, counts));
    while (escape_advance(escape) < 1)
        continue;
    escape_destroy(escape);
    return seconds_since(start_ns);
}

static struct fractal view_of(int height, double power, struct point center, double span,
                              uint32_t iterations)
{
    return (struct fractal){
        .power = power,
        .c_scale = { 1, 1 },
        .radius = 2,
        .iterations = iterations,
        .width = height * 16 / 9,
        .height = height,
        .center = center,
        .pitch = { span / height, span / height },
        .output = ESCAPE_UINT32,
    };
}

struct one_pass {
    struct queue *queue;
    struct escape_pass pass;
};

static void run_pass(void *context)
{
    struct one_pass *one = context;
    KERNEL_RUN_CUSTOM(escape, one->queue, &one->pass);
}

/* The kernel alone, for a view whose orbits all end in one pass. */
static void bench_pass(struct queue *queue, const struct baselines *baselines, const char *name,
                       struct fractal view)
{
    size_t pixels = (size_t)view.width * (size_t)view.height, bytes = pixels * sizeof(uint32_t);
    uint32_t *got = must(malloc(bytes)), *expected = must(malloc(bytes));
    struct one_pass one = { queue, escape_pass_for(&view, NULL) };
    one.pass.values = must(queue->ops->allocate(queue, bytes, false));
    one.pass.count = (uint32_t)pixels;
    one.pass.until = view.iterations;

    double naive = MEDIAN(NAIVE_RUNS, baselines->fractal(&view, expected));
    run_pass(&one);
    queue->ops->download(queue, got, one.pass.values, bytes);
    require(memcmp(got, expected, bytes) == 0, "counts differ");
    char work[64];
    snprintf(work, sizeof work, "view %s's kernel, %dx%d", name, view.width, view.height);
    report(work, MEDIAN(FRAME_RUNS, baselines->time_queue(queue, run_pass, &one)), naive, 0);
    queue->ops->release(queue, one.pass.values);
    free(got);
    free(expected);
}

static void bench_fractal(struct queue *queue, const struct baselines *baselines)
{
    int height = baselines->fractal_height, width = height * 16 / 9;
    bench_pass(queue, baselines, "A", view_of(height, 2, (struct point){ -0.5, 0 }, 2.5, 1000));
    bench_pass(queue, baselines, "C", view_of(height, 3, (struct point){ 0, 0 }, 3, 1000));
    const struct fractal view =
        view_of(height, 2, (struct point){ -0.743643887037151, 0.131825904205330 }, 1e-6, 10000);
    size_t pixels = (size_t)width * (size_t)height;
    uint32_t *got = must(calloc(pixels, sizeof *got)),
             *expected = must(calloc(pixels, sizeof *got));
    double naive = MEDIAN(NAIVE_RUNS, baselines->fractal(&view, expected));
    time_fractal(queue, &view, got);
    require(memcmp(got, expected, pixels * sizeof *got) == 0, "counts differ");
    double iterations = 0;
    for (size_t i = 0; i < pixels; i++)
        iterations += got[i];

    char work[64];
    snprintf(work, sizeof work, "Mandelbrot view B, %dx%d", width, height);
    double shipped = MEDIAN(JOB_RUNS, time_fractal(queue, &view, got));
    double rate = MEDIAN(NAIVE_RUNS, baselines->fma_rate());
    report(work, shipped, naive, iterations * FMAS_PER_ITERATION / rate);
    free(got);
    free(expected);
}

static double time_lattice(struct queue *queue, int64_t radius, uint128_t expected)
{
    int64_t start_ns = monotonic_ns();
    struct lattice *lattice = must(lattice_create(queue, radius));
    while (lattice_advance(queue, lattice) < 1)
        continue;
    require(lattice_count(lattice) == expected, "lattice counts differ");
    lattice_destroy(lattice);
    return seconds_since(start_ns);
}

static void bench_lattice(struct queue *queue, const struct baselines *baselines)
{
    uint128_t count = 0;
    double naive = MEDIAN(NAIVE_RUNS, baselines->lattice(baselines->radius, &count));
    char work[64];
    snprintf(work, sizeof work, "pi, radius %g", (double)baselines->radius);
    report(work, MEDIAN(JOB_RUNS, time_lattice(queue, baselines->radius, count)), naive, 0);
}

static void bench(const char *variant, const struct baselines *baselines)
{
    struct error err;
    struct backend *backend;
    if (backend_open(variant, on_fault, &backend, &err) < 0) {
        printf("%s: skipped, since %s\n", variant, err.text);
        return;
    }
    printf("%s: %s\n  %-34s %10s %10s %9s %10s %9s\n", variant, backend_device(backend),
           "milliseconds for", "shipped", "naive", "gain", "ceiling", "gap");
    struct queue *queue = must(queue_create(backend, QUEUE_FRAMES));
    bench_ripple(queue, baselines);
    bench_life(queue, baselines);
    bench_fractal(queue, baselines);
    bench_lattice(queue, baselines);
    queue_destroy(queue);
    backend_close(backend);
}

int main(void)
{
    setlinebuf(stdout);
#ifdef HAVE_CUDA
    bench("cuda", &cuda_baselines);
#else
    puts("cuda: skipped, since this build has no CUDA code");
#endif
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    require(sched_setaffinity(0, sizeof one, &one) == 0, "cannot keep to one core");
    /* The ceilings are those of the widest instruction set. */
    for (size_t i = 0; backend_variant(i); i++)
        if (text_starts_with(backend_variant(i), "cpu"))
            bench(backend_variant(i), &cpu_baselines);
    return 0;
}
