/* Advances a Life board in slices. A slice is many generations of a small board, or some rows of
 * one step of a large board. */
#include "gpu/life/board.h"
#include "gpu/life/program.h"
#include "gpu/slice.h"

enum { SLICE_ROWS_MIN = 64 };

/* Plans the next pass towards a goal that is `left` generations away. The pass steps about
 * `budget` rows, counting a row once for each generation. */
static struct life_step_pass plan_pass(struct queue *queue, struct life *life, uint64_t left,
                                       double budget)
{
    bool multi_generation = life->engine->multi_generation && !life->has_seams;
    int compiled_depth = life_program_depth(life->program);
    if (life->has_seams && compiled_depth > 1)
        compiled_depth = 0;
    if (life->pending_rows == 0 || left < (uint64_t)life->pending_depth) {
        int deepest = multi_generation ? queue->ops->life_depth(queue, &life->grid) : 1;
        life->pending_rows = 0;
        if (compiled_depth > 0 && left >= (uint64_t)compiled_depth)
            deepest = compiled_depth;
        life->pending_depth = (int)MIN(left, (uint64_t)deepest);
    }
    int depth = life->pending_depth, height = life->grid.height;
    double rows = ceil(budget / depth);
    bool compiled = compiled_depth > 0 && depth == compiled_depth;
    bool repeats = life->pending_rows == 0 && (multi_generation || (compiled && !life->has_seams));
    uint64_t rounds = repeats ? MIN(left / (uint64_t)depth, (uint64_t)(rows / height)) : 1;
    return (struct life_step_pass){
        .grid = life->grid,
        .from = life->now.alive,
        .to = life->next.alive,
        .top = life->pending_rows,
        .rows = (int)MIN(rows, height - life->pending_rows),
        .depth = depth,
        .rounds = (int)MAX(rounds, 1),
        .program = compiled ? life->program : NULL,
        .from_ages = life->now.ages,
        .to_ages = life->next.ages,
        .plane_words = life->now.plane_words,
    };
}

static void run_pass(struct queue *queue, struct life *life, const struct life_step_pass *pass)
{
    if (pass->program)
        KERNEL_RUN_CUSTOM(life_step, queue, pass);
    else
        life->engine->step(queue, life, pass);
    if (life->has_seams && life_rule_is_map(&life->rule))
        life_step_border(queue, life, pass);
    life->pending_rows = (pass->top + pass->rows) % life->grid.height;
    if (life->pending_rows > 0)
        return;
    life->unedited_steps++;
    life->generation += (uint64_t)pass->depth * (uint64_t)pass->rounds;
    if (pass->rounds % 2) {
        struct life_planes old = life->now;
        life->now = life->next;
        life->next = old;
    }
}

void life_advance(struct queue *queue, struct life *life, uint64_t goal)
{
    int64_t start_ns = monotonic_ns();
    double done = 0;
    /* Once half of the slice is spent, the rest is not worth cutting a pass short for. */
    while (life->generation < goal && done < life->slice_rows / 2) {
        struct life_step_pass pass =
            plan_pass(queue, life, goal - life->generation, life->slice_rows - done);
        run_pass(queue, life, &pass);
        done += (double)pass.rows * pass.depth * pass.rounds;
    }
    /* Timing needs a wait, so only a full slice is timed. A stream's few generations for a frame
     * then cost no wait of their own. */
    if (done >= life->slice_rows / 2) {
        queue->ops->wait_previous(queue);
        life->slice_rows = slice_resize(done, seconds_since(start_ns), SLICE_ROWS_MIN);
    }
}
