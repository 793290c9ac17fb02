/* The Life job's work when its edges are unbounded. These functions serve as the job's hooks. */
#pragma once

#include "daemon/jobs/job.h"
#include "daemon/life/hashlife/exporter.h"
#include "daemon/life/unbounded.h"

struct unbounded_run;

/* The memory that it starts with. It reserves more as it goes. */
size_t unbounded_run_first_bytes(const struct board_config *config);

/* The config and the goal must outlive it. Returns NULL if memory runs out. */
struct unbounded_run *unbounded_run_create(const struct job_env *env,
                                           const struct board_config *config, mpz_srcptr goal,
                                           enum export_format format);
void unbounded_run_destroy(struct unbounded_run *run);

double unbounded_run_advance(struct unbounded_run *run);
struct job_status unbounded_run_status(const struct unbounded_run *run);
int unbounded_run_check(const struct unbounded_run *run, struct error *err);
json_t *unbounded_run_report(const struct unbounded_run *run);
