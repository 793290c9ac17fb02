/* Dispatches each call to its method, and implements the two that every Varlink service has. */
#include "common/text.h"
#include "daemon/control/methods.h"

#define SERVICE "org.varlink.service"

EMBED_TEXT(interface_text, "include/" INTERFACE ".varlink");

static const char service_text[] =
    "interface " SERVICE "\n"
    "method GetInfo() -> (vendor: string, product: string, version: string, url: string,\n"
    "                     interfaces: []string)\n"
    "method GetInterfaceDescription(interface: string) -> (description: string)\n"
    "error InterfaceNotFound(interface: string)\n"
    "error MethodNotFound(method: string)\n"
    "error MethodNotImplemented(method: string)\n"
    "error InvalidParameter(parameter: string)\n";

const struct param no_params[] = { { 0 } };

int call_read(const struct call *call, const struct param *table, void *values, struct error *err)
{
    int r = params_check_keys(call->parameters, (const struct param *const[]){ table, NULL }, err);
    return r < 0 ? r : params_read(table, call->parameters, values, err);
}

static int get_info(UNUSED struct daemon *daemon, struct call *call, UNUSED struct error *err)
{
    call_reply(call,
               json_pack("{ss ss ss ss s[ss]}", "vendor", "Shimmer", "product", "shimmerd",
                         "version", SHIMMER_VERSION, "url", "", "interfaces", SERVICE, INTERFACE));
    return 0;
}

static int describe_interface(UNUSED struct daemon *daemon, struct call *call,
                              UNUSED struct error *err)
{
    const char *name = json_string_value(json_object_get(call->parameters, "interface"));
    if (!name)
        call_fail_as(call, SERVICE ".InvalidParameter",
                     json_pack("{ss}", "parameter", "interface"));
    else if (strcmp(name, INTERFACE) == 0)
        call_reply(call, json_pack("{ss}", "description", interface_text));
    else if (strcmp(name, SERVICE) == 0)
        call_reply(call, json_pack("{ss}", "description", service_text));
    else
        call_fail_as(call, SERVICE ".InterfaceNotFound", json_pack("{ss}", "interface", name));
    return 0;
}

static const struct {
    const char *name;
    int (*run)(struct daemon *daemon, struct call *call, struct error *err);
} methods[] = {
    { SERVICE ".GetInfo", get_info },
    { SERVICE ".GetInterfaceDescription", describe_interface },
    { INTERFACE ".Status", method_status },
    { INTERFACE ".Reload", method_reload },
    { INTERFACE ".Snapshot", method_snapshot },
    { INTERFACE ".Get", method_get },
    { INTERFACE ".Set", method_set },
    { INTERFACE ".Keep", method_keep },
    { INTERFACE ".Reset", method_reset },
    { INTERFACE ".Undo", method_undo },
    { INTERFACE ".AddStream", method_add_stream },
    { INTERFACE ".RemoveStream", method_remove_stream },
    { INTERFACE ".Export", method_export },
    { INTERFACE ".Import", method_import },
    { INTERFACE ".Describe", method_describe },
    { INTERFACE ".Subscribe", method_subscribe },
    { INTERFACE ".Pause", method_pause },
    { INTERFACE ".Resume", method_resume },
    { INTERFACE ".Next", method_next },
    { INTERFACE ".Jump", method_jump },
    { INTERFACE ".Hours", method_hours },
    { INTERFACE ".Open", method_open },
    { INTERFACE ".Close", method_close },
    { INTERFACE ".Jobs", method_jobs },
    { INTERFACE ".Cancel", method_cancel },
    { INTERFACE ".Fractal", method_fractal },
    { INTERFACE ".Record", method_record },
    { INTERFACE ".Minibrot", method_minibrot },
    { INTERFACE ".Pi", method_pi },
    { INTERFACE ".LifeRun", method_life_run },
    { INTERFACE ".LifeLoad", method_life_load },
    { INTERFACE ".LifeSave", method_life_save },
};

static void refuse_unknown(struct call *call)
{
    const char *method = call->method, *dot = strrchr(method, '.');
    if (!dot || text_starts_with(method, INTERFACE ".") || text_starts_with(method, SERVICE "."))
        call_fail_as(call, SERVICE ".MethodNotFound", json_pack("{ss}", "method", method));
    else
        call_fail_as(call, SERVICE ".InterfaceNotFound",
                     json_pack("{ss%}", "interface", method, (size_t)(dot - method)));
}

void service_dispatch(void *context, struct call *call)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (strcmp(call->method, methods[i].name) != 0)
            continue;
        /* Any reply but an error would tell the client that the connection has been upgraded. */
        if (call->upgrade) {
            call_fail_as(call, SERVICE ".MethodNotImplemented",
                         json_pack("{ss}", "method", call->method));
            return;
        }
        struct error err;
        int r = methods[i].run(context, call, &err);
        if (r < 0)
            call_fail(call, r, &err);
        return;
    }
    refuse_unknown(call);
}
