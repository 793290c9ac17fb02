/* shimmer-web: the streams and their health, for browsers. It cannot command the daemon. */
#include "clients/http/listener.h"
#include "clients/http/origin.h"
#include "clients/web/routes.h"
#include "clients/web/touch_socket.h"
#include "common/cli.h"

static const char help[] =
    "Usage: shimmer-web [OPTION]...\n"
    "Serves every stream to browsers, with no password.\n"
    "\n"
    "  --listen ADDRESS:PORT    default: 127.0.0.1:8080, for this machine only\n"
    "  --name TEXT        what this kiosk is called in its health (default: the host name)\n"
    "  --fps N            the most frames a second to send (default: 30)\n"
    "  --quality N        of the JPEGs, from 1 to 100 (default: 80)\n"
    "  --touch            let whoever may watch also touch the streams that have touch = true\n"
    "  --origin URL       with --touch: the pages' address behind a proxy or a DNS name, such as\n"
    "                     https://kiosk.example.org\n";

int main(int argc, char **argv)
{
    const char *listen_text = "127.0.0.1:8080", *fps = NULL, *quality = NULL;
    const char *touch = NULL, *origin = NULL, *name = NULL;
    const struct flag flags[] = {
        { "--listen", &listen_text, FLAG_VALUE },
        { "--fps", &fps, FLAG_VALUE },
        { "--quality", &quality, FLAG_VALUE },
        { "--touch", &touch, FLAG_SWITCH },
        { "--origin", &origin, FLAG_VALUE },
        { "--name", &name, FLAG_VALUE },
        { 0 },
    };
    struct command_line line = cli_parse(argc, argv, flags, help);
    cli_limit_operands(&line, 0);
    origin_check_flag(origin);
    struct web web = {
        .server = {
            .instance = line.instance,
            .name = name,
            .quality = (int)cli_whole("--quality", quality, 1, 100, 80),
            .fps = (int)cli_whole("--fps", fps, 1, 240, 30),
            .origin = origin,
            SERVER_LOCKS,
        },
        .touch = touch != NULL,
    };
    const struct listener listener = {
        .address = listener_address(listen_text),
        .answer = routes_answer,
        .completed = touch_socket_release,
        .context = &web,
        .flags = MHD_ALLOW_UPGRADE,
    };
    struct error err;
    return cli_exit_status(listener_run(&listener, &web.server, &err), &err);
}
