/* The commands that list jobs and cancel them. */
#include <stdio.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/progress.h"
#include "clients/shared/fields.h"

static int print_jobs(UNUSED const struct request *request, const struct reply *reply,
                      UNUSED struct error *err)
{
    const json_t *jobs = json_object_get(reply->fields, "jobs"), *job;
    puts(json_array_size(jobs) ? "    ID  KIND     STATE    PROGRESS   SECONDS      LEFT  STAGE"
                               : "no jobs");
    size_t i;
    json_array_foreach(jobs, i, job) {
        char left[TIME_LEFT_SIZE], activity[ACTIVITY_SIZE];
        printf("%6lld  %-8s %-8s %6.1f %% %9.1f %9s  %s\n", whole_field(job, "id"),
               text_field(job, "kind"), text_field(job, "state"), 100 * real_field(job, "progress"),
               real_field(job, "seconds"), *progress_time_left(job, left) ? left : "-",
               *progress_activity(job, activity) ? activity : "-");
    }
    return 0;
}

const struct command jobs_command = { "jobs", "Jobs", "list the jobs", .print = print_jobs };
const struct command cancel_command = { "cancel", "Cancel", "end a job", .operands = { "id" } };
