/* Compiles rules on a thread of their own, which the first rule starts, and keeps the latest. */
#include "gpu/cuda/life/program.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "gpu/life/ptx.h"

/* With less work than this, the built-in kernels have finished long before the compiler has. */
#define WORTHWHILE_UPDATES 1e10

enum { PROGRAMS_KEPT = 16 };

EMBED_TEXT(life_template, LIFE_TEMPLATE_PATH);

/* Like the device's context, this belongs to the process. The lock guards all but the kernel of a
 * program that is being compiled. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    bool running;
    uint64_t uses;
    struct cuda_program programs[PROGRAMS_KEPT];
} compiler = { .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER };

static bool is_compiling(const struct cuda_program *program)
{
    return program->last_use && life_program_depth(&program->base) == PROGRAM_COMPILING;
}

static void compile(struct cuda_program *program)
{
    const struct life_entry *entry = &program->entry;
    struct network network = network_for_rule(&program->rule, NETWORK_THOROUGH);
    char *ptx = ptx_for_network(life_template, entry->name, &network, !program->rule.mapped);
    jit_unload(&program->kernel);
    struct error err;
    int r = ptx ? jit_load(&program->kernel, ptx, entry->name, entry->threads, &err)
                : FAIL_MEMORY(&err);
    free(ptx);
    if (r < 0)
        fprintf(stderr, "a Life rule runs more slowly, since CUDA could not compile it: %s\n",
                err.text);
    /* Release: pairs with life_program_depth(). */
    __atomic_store_n(&program->base.depth, r < 0 ? PROGRAM_FAILED : entry->depth, __ATOMIC_RELEASE);
}

/* The program that was asked for last, of those that are still to be compiled; or NULL. */
static struct cuda_program *next_to_compile(void)
{
    struct cuda_program *next = NULL;
    for (struct cuda_program *p = compiler.programs; p < compiler.programs + PROGRAMS_KEPT; p++)
        if (is_compiling(p) && (!next || p->last_use > next->last_use))
            next = p;
    return next;
}

static void *run_compiler(UNUSED void *context)
{
    pthread_setname_np(pthread_self(), "life compiler");
    pthread_mutex_lock(&compiler.lock);
    while (compiler.running) {
        struct cuda_program *program = next_to_compile();
        if (!program) {
            pthread_cond_wait(&compiler.changed, &compiler.lock);
            continue;
        }
        pthread_mutex_unlock(&compiler.lock);
        compile(program);
        pthread_mutex_lock(&compiler.lock);
    }
    pthread_mutex_unlock(&compiler.lock);
    return NULL;
}

/* Finds a program, or gives it the place of the one that has been out of use for longest. */
static struct cuda_program *find_program(const struct life_rule *rule, struct life_entry entry)
{
    struct cuda_program *oldest = NULL;
    for (struct cuda_program *p = compiler.programs; p < compiler.programs + PROGRAMS_KEPT; p++) {
        if (strcmp(p->entry.name, entry.name) == 0 && life_rule_equal(&p->rule, rule))
            return p;
        if (!p->users && !is_compiling(p) && (!oldest || p->last_use < oldest->last_use))
            oldest = p;
    }
    if (oldest) {
        oldest->base = (struct life_program){ &cuda_life_compiler, PROGRAM_COMPILING };
        oldest->rule = *rule;
        oldest->entry = entry;
    }
    return oldest;
}

static struct life_program *start(struct queue *queue, const struct life_rule *rule,
                                  const struct life_grid *grid, double cell_updates)
{
    if ((grid->conway && !rule->dying_states) || cell_updates < WORTHWHILE_UPDATES)
        return NULL;
    struct life_entry entry = life_entry_for(cuda_queue(queue)->cuda, grid, rule);
    pthread_mutex_lock(&compiler.lock);
    if (!compiler.running)
        compiler.running = pthread_create(&compiler.thread, NULL, run_compiler, NULL) == 0;
    struct cuda_program *program = compiler.running ? find_program(rule, entry) : NULL;
    if (program) {
        program->users++;
        program->last_use = ++compiler.uses;
        pthread_cond_signal(&compiler.changed);
    }
    pthread_mutex_unlock(&compiler.lock);
    return program ? &program->base : NULL;
}

static void release(struct life_program *program)
{
    pthread_mutex_lock(&compiler.lock);
    CONTAINER_OF(program, struct cuda_program, base)->users--;
    pthread_mutex_unlock(&compiler.lock);
}

void cuda_life_compiler_stop(void)
{
    pthread_mutex_lock(&compiler.lock);
    bool was_running = compiler.running;
    compiler.running = false;
    pthread_cond_signal(&compiler.changed);
    pthread_mutex_unlock(&compiler.lock);
    if (was_running)
        pthread_join(compiler.thread, NULL);
    for (struct cuda_program *p = compiler.programs; p < compiler.programs + PROGRAMS_KEPT; p++) {
        jit_unload(&p->kernel);
        *p = (struct cuda_program){ 0 };
    }
}

const struct life_compiler cuda_life_compiler = { start, release };
