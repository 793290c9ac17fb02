/* The thread that runs jobs, a slice of each in turn, on a lane that gives way to frames. That one
 * mechanism gives progress, cancelling and fairness. */
#pragma once

#include "daemon/jobs/job.h"

struct worker;

/* Jobs that together would pass the budget wait their turn; one that alone would is refused. */
int worker_create(struct backend *backend, size_t budget_bytes, struct mailbox *mailbox,
                  struct worker **out, struct error *err);

/* Cancels every job first. */
void worker_destroy(struct worker *worker);

/* The job comes back through the mailbox, with a reply and a result that are then the caller's. */
void worker_submit(struct worker *worker, struct job *job);

/* Takes effect within a slice or so, unless the job ends first. */
void job_cancel(struct job *job);
