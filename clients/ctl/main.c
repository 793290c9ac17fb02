/* shimmerctl: read the command, call the daemon, then save and print what comes back. */
#include <string.h>

#include "clients/ctl/arguments.h"
#include "clients/ctl/complete.h"
#include "clients/ctl/print.h"
#include "clients/ctl/progress.h"
#include "common/cli.h"
#include "common/text.h"

/* The daemon names the field at fault, so this puts the flag or the file that the user typed in its
 * place. Returns the exit status. */
static int report_refusal(const struct invocation *invocation, const struct error *err)
{
    char flag[FLAG_NAME_SIZE];
    const char *path = json_string_value(json_object_get(invocation->request.paths, err->key));
    const char *typed = path;
    if (!path && command_find_flag(invocation->command, flag_name(err->key, flag)))
        typed = flag;
    if (typed && text_starts_with(err->text, err->key))
        cli_say("%s%s", typed, err->text + strlen(err->key));
    else
        cli_say("%s", err->text);
    return path ? EXIT_FAILURE : EXIT_USAGE;
}

static int call_method(const struct invocation *invocation, struct reply *reply, struct error *err)
{
    struct progress progress = { 0 };
    const struct call call = {
        .method = invocation->command->method,
        .parameters = invocation->request.parameters,
        .on_interim = invocation->command->is_job ? progress_show : NULL,
        .context = &progress,
    };
    int r = varlink_call(&invocation->request.daemon, &call, reply, err);
    progress_clear(&progress);
    return r;
}

static int deliver(const struct invocation *invocation, const struct reply *reply,
                   struct error *err)
{
    const struct command *command = invocation->command;
    const struct request *request = &invocation->request;
    int r = 0;
    if (command->warn)
        command->warn(reply);
    if (request->output.format)
        r = output_write(&request->output, &reply->grid, reply->fields, err);
    if (r == 0 && request->json) {
        if (command->extend_json)
            command->extend_json(request, reply);
        json_object_del(reply->fields, "data");
        json_object_del(reply->fields, "progress");
        print_json(reply->fields, command->exact_numbers);
    } else if (r == 0 && command->print) {
        r = command->print(request, reply, err);
    }
    return r == 0 ? print_flush(err) : r;
}

static int run(struct invocation *invocation, struct error *err)
{
    const struct command *command = invocation->command;
    struct request *request = &invocation->request;
    int r = 0;
    if (invocation->output_name)
        r = output_prepare(&request->output, invocation->output_name, command->formats, err);
    if (r == 0)
        r = invocation_fill_parameters(invocation, err);
    if (r == 0 && command->prepare)
        r = command->prepare(request, err);
    if (r != 0)
        return r;
    if (command->run)
        return command->run(request, err);

    struct reply reply = { .fields = command->answer ? command->answer(request) : NULL };
    if (!reply.fields)
        r = call_method(invocation, &reply, err);
    if (r == -EBADR && (r = request_add_rule_file(request, err)) == 0) {
        reply_finish(&reply);
        r = call_method(invocation, &reply, err);
    }
    if (r == 0)
        r = deliver(invocation, &reply, err);
    reply_finish(&reply);
    return r;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], COMPLETE_FLAG) == 0) {
        complete(argv + 2, argc - 2);
        return EXIT_SUCCESS;
    }
    struct error err;
    struct invocation invocation = arguments_parse(argc, argv);
    int r = run(&invocation, &err);
    int status = r == -EBADR ? report_refusal(&invocation, &err) : cli_exit_status(r, &err);
    invocation_finish(&invocation);
    return status;
}
