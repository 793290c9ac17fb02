/* The commands that start jobs, list them and cancel them. */
#include <stdio.h>

#include "clients/ctl/command.h"
#include "clients/ctl/fields.h"
#include "clients/ctl/preview.h"

static int print_jobs(UNUSED const struct request *request, const struct reply *reply,
                      UNUSED struct error *err)
{
    const json_t *jobs = json_object_get(reply->fields, "jobs"), *job;
    puts(json_array_size(jobs) ? "    ID  KIND     STATE    PROGRESS   SECONDS" : "no jobs");
    size_t i;
    json_array_foreach(jobs, i, job)
        printf("%6lld  %-8s %-8s %6.1f %% %9.1f\n", whole_field(job, "id"), text_field(job, "kind"),
               text_field(job, "state"), 100 * real_field(job, "progress"),
               real_field(job, "seconds"));
    return 0;
}

const struct command jobs_command = { "jobs", "Jobs", "", .print = print_jobs };

static int prepare_cancel(struct request *request, UNUSED struct error *err)
{
    set_text(request->parameters, "id", request->operands[0]);
    return 0;
}

const struct command cancel_command = { "cancel", "Cancel", "ID", 1, 1, .prepare = prepare_cancel };

static bool draws_here(const struct request *request)
{
    return !request->json && !request->output.format &&
           !json_object_get(request->parameters, "show");
}

static int prepare_fractal(struct request *request, struct error *err)
{
    if (request->operand_count > 0)
        set_text(request->parameters, "kind", request->operands[0]);
    if (request->output.format == FORMAT_NPY)
        set_text(request->parameters, "output", "numbers");
    if (!draws_here(request))
        return 0;

    char size[PREVIEW_SIZE_TEXT];
    int r = preview_size(size, err);
    if (r == 0 && !json_object_get(request->parameters, "size"))
        set_text(request->parameters, "size", size);
    return r;
}

static int print_fractal(const struct request *request, const struct reply *reply,
                         struct error *err)
{
    if (draws_here(request) && preview_draw(&reply->grid, err) < 0)
        return -EIO;
    const json_t *fields = reply->fields;
    const char *shown = text_field(fields, "shown");
    printf("%lldx%lld, up to %lld iterations, %s precision, %.3g s%s%s\n",
           whole_field(fields, "width"), whole_field(fields, "height"),
           whole_field(fields, "iterations"), text_field(fields, "precision"),
           real_field(fields, "seconds"), *shown ? ", shown on " : "", shown);
    return 0;
}

const struct command fractal_command = {
    "fractal",
    "Fractal",
    "[KIND] [OPTION]...",
    0,
    1,
    FLAGS("--center", "--span", "--corners", "--size", "--iterations", "--power", "--c",
          "--c-scale", "--radius", "--values", "--palette", "--precision", "--show"),
    .formats = FORMAT_PNG | FORMAT_NPY,
    .is_job = true,
    .prepare = prepare_fractal,
    .print = print_fractal,
};

static int print_pi(UNUSED const struct request *request, const struct reply *reply,
                    UNUSED struct error *err)
{
    static const char *const keys[] = { "radius", "count", "estimate", "lower", "upper" };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        printf("%-9s %s\n", keys[i], text_field(reply->fields, keys[i]));
    printf("%-9s %.3g\n", "seconds", real_field(reply->fields, "seconds"));
    return 0;
}

const struct command pi_command = {
    "pi", "Pi", "[--radius R]", FLAGS("--radius"), .is_job = true, .print = print_pi,
};
