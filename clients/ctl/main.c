/* shimmerctl: read the command, call the daemon, save and print what comes back. */
#include <stdio.h>
#include <string.h>

#include "clients/ctl/arguments.h"
#include "common/cli.h"
#include "common/text.h"

/* The daemon names the field at fault; its user typed a flag or a file. Returns the exit status. */
static int report_refusal(const struct invocation *invocation, const struct error *err)
{
    const char *path = json_string_value(json_object_get(invocation->request.paths, err->key));
    const char *typed = path ? path : arguments_flag_for(invocation->command, err->key);
    if (typed && text_starts_with(err->text, err->key))
        cli_say("%s%s", typed, err->text + strlen(err->key));
    else
        cli_say("%s", err->text);
    return path ? EXIT_FAILURE : EXIT_USAGE;
}

static void print_json(json_t *fields)
{
    json_object_del(fields, "data");
    json_object_del(fields, "progress");
    json_dumpf(fields, stdout, JSON_REAL_PRECISION(15));
    putchar('\n');
}

static int deliver(const struct invocation *invocation, const struct reply *reply,
                   struct error *err)
{
    const struct request *request = &invocation->request;
    int r = 0;
    if (request->output.format)
        r = output_write(&request->output, &reply->grid, reply->fields, err);
    if (request->json && invocation->command->extend_json)
        invocation->command->extend_json(request, reply);
    if (r == 0 && request->json)
        print_json(reply->fields);
    else if (r == 0 && invocation->command->print)
        r = invocation->command->print(request, reply, err);
    return r == 0 && fflush(stdout) != 0 ? FAIL_ERRNO(err, "cannot print the result") : r;
}

static int run(struct invocation *invocation, struct error *err)
{
    const struct command *command = invocation->command;
    struct request *request = &invocation->request;
    int r = 0;
    if (invocation->output_name)
        r = output_prepare(&request->output, invocation->output_name, command->formats, err);
    if (r == 0 && command->prepare)
        r = command->prepare(request, err);
    if (r != 0)
        return r;

    const struct call call = {
        .socket_path = invocation->socket_path,
        .instance = invocation->instance,
        .method = command->method,
        .parameters = request->parameters,
        .is_job = command->is_job,
    };
    struct reply reply = { .fields = command->answer ? command->answer(request) : NULL };
    if (!reply.fields)
        r = varlink_call(&call, &reply, err);
    if (r == 0)
        r = deliver(invocation, &reply, err);
    reply_finish(&reply);
    return r;
}

int main(int argc, char **argv)
{
    struct error err;
    struct invocation invocation = arguments_parse(argc, argv);
    int r = run(&invocation, &err);
    int status = r == -EBADR ? report_refusal(&invocation, &err) : cli_exit_status(r, &err);
    json_decref(invocation.request.parameters);
    json_decref(invocation.request.paths);
    return status;
}
