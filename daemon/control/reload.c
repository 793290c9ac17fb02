#include "daemon/control/reload.h"

#include "daemon/base/log.h"
#include "daemon/control/methods.h"
#include "daemon/control/subscribe.h"
#include "daemon/health/status.h"

struct reload {
    struct stream_command command;
    struct daemon *daemon;
    struct call *call; /* NULL if a signal asked for it */
};

static void on_reloaded(struct task *task)
{
    struct reload *reload = CONTAINER_OF(task, struct reload, command.done);
    struct daemon *daemon = reload->daemon;
    struct reloads *reloads = &daemon->reloads;
    struct outcome *outcome = &reload->command.outcome;
    reloads->refusal = outcome->result < 0 ? outcome->err : (struct error){ 0 };
    input_server_update(&daemon->input);
    if (!daemon->stopping)
        status_report(daemon);
    subscribers_notify(daemon);

    if (reload->call) {
        call_answer(reload->call, outcome);
    } else {
        outcome_discard(outcome);
        reloads->signal_under_way = false;
        if (reloads->signal_waiting)
            reload_for_signal(daemon);
    }
    free(reload);
}

static int start_reload(struct daemon *daemon, struct call *call, struct error *err)
{
    struct reload *reload = malloc(sizeof *reload);
    if (!reload)
        return FAIL_MEMORY(err);
    *reload = (struct reload){
        { .outcome = outcome_for((struct account){ 0 }), .done.run = on_reloaded }, daemon, call
    };
    stream_manager_reload(&daemon->manager, &reload->command);
    return 0;
}

void reload_for_signal(struct daemon *daemon)
{
    struct error err;
    struct reloads *reloads = &daemon->reloads;
    reloads->signal_waiting = reloads->signal_under_way || !daemon->ready;
    if (reloads->signal_waiting || daemon->stopping)
        return;
    reloads->signal_under_way = start_reload(daemon, NULL, &err) == 0;
    if (!reloads->signal_under_way)
        log_line(LOG_ERR, "not reloaded: %s", err.text);
}

int method_reload(struct daemon *daemon, struct call *call, struct error *err)
{
    return call_read(call, no_params, NULL, err) < 0 ? -EINVAL : start_reload(daemon, call, err);
}
