/* The command that asks for a fractal. */
#include <stdio.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/preview.h"
#include "clients/shared/fields.h"
#include "common/cli.h"

static bool has(const struct request *request, const char *field)
{
    return json_object_get(request->parameters, field) != NULL;
}

static bool draws_in_terminal(const struct request *request)
{
    return !request->json && !request->output.format && !has(request, "show") &&
           !has(request, "points");
}

static bool lists_values(const struct request *request)
{
    return has(request, "points") && !request->output.format;
}

static int prepare_fractal(struct request *request, struct error *err)
{
    json_t *parameters = request->parameters;
    enum format format = request->output.format;
    if (format == FORMAT_KFR && (has(request, "show") || has(request, "points")))
        cli_refuse("a .kfr file records only a view; leave out --show and --points");
    if (format)
        set_text(parameters, "output",
                 format == FORMAT_NPY   ? "numbers"
                 : format == FORMAT_KFR ? "location"
                                        : "picture");
    if (!draws_in_terminal(request))
        return 0;

    char size[PREVIEW_SIZE_TEXT];
    int r = preview_size(size, err);
    if (r == 0 && !has(request, "size"))
        set_text(parameters, "size", size);
    return r;
}

static int print_fractal(const struct request *request, const struct reply *reply,
                         struct error *err)
{
    if (lists_values(request)) {
        for (int i = 0; i < reply->grid.width; i++)
            printf("%.17g\n", grid_number(&reply->grid, i));
        return 0;
    }
    if (draws_in_terminal(request) && preview_draw(&reply->grid, err) < 0)
        return -EIO;
    const json_t *fields = reply->fields;
    const char *shown = text_field(fields, "shown");
    printf("%lldx%lld, up to %lld iterations, %s precision, %.3g s%s%s\n",
           whole_field(fields, "width"), whole_field(fields, "height"),
           whole_field(fields, "iterations"), text_field(fields, "precision"),
           real_field(fields, "seconds"), *shown ? ", shown on " : "", shown);
    return 0;
}

static void add_values(const struct request *request, const struct reply *reply)
{
    if (!lists_values(request))
        return;
    json_t *values = json_array();
    for (int i = 0; i < reply->grid.width; i++) {
        double value = grid_number(&reply->grid, i);
        json_array_append_new(values, reply->grid.type == real_grid
                                          ? json_real(value)
                                          : json_integer((json_int_t)value));
    }
    json_object_set_new(reply->fields, "values", values);
}

const struct command fractal_command = {
    "fractal",
    "Fractal",
    "compute a fractal; with neither -o nor --show, draw it in the terminal",
    { "kind" },
    .formats = FORMAT_PNG | FORMAT_JPEG | FORMAT_NPY | FORMAT_KFR,
    .is_job = true,
    .prepare = prepare_fractal,
    .print = print_fractal,
    .extend_json = add_values,
};
