/* shimmer-console: a page from which to run the streams, made for a phone. */
#include <limits.h>
#include <unistd.h>

#include "clients/console/console.h"
#include "clients/console/fetch.h"
#include "clients/console/routes.h"
#include "clients/http/listener.h"
#include "common/cli.h"

static const char help[] =
    "Usage: shimmer-console [OPTION]...\n"
    "Serves a page from which to run the streams, on a phone or any other browser.\n"
    "\n"
    "  --listen ADDRESS:PORT    default: 127.0.0.1:8081, for this machine only\n"
    "  --password-file FILE     ask for this password; any other address needs one\n"
    "  --set-password FILE      ask for a new password, write that file, and stop\n"
    "  --tls-cert FILE          serve HTTPS, with this PEM certificate\n"
    "  --tls-key FILE           its private key (default: in the same file)\n"
    "  --origin URL       the page's address behind a proxy or a DNS name, such as\n"
    "                     https://kiosk.example.org; it needs a password\n"
    "  --peers FILE       other kiosks to watch: on each line, the address of one's\n"
    "                     shimmer-web and perhaps a name\n"
    "  --socket PATH      the daemon's socket (default: $SHIMMER_SOCKET, else the instance's)\n";

enum { JPEG_QUALITY = 80, PICTURES_A_SECOND = 30, CONNECTIONS_FOR_EACH_ADDRESS = 64 };

struct options {
    const char *listen, *password_file, *new_password_file, *certificate, *key, *origin, *peers,
        *socket;
};

static bool is_loopback(const struct sockaddr_storage *address)
{
    if (address->ss_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> IN_CLASSA_NSHIFT ==
           IN_LOOPBACKNET;
}

/* Exits if the options do not go together, or would open the console to strangers. */
static void check_options(const struct options *options, const struct sockaddr_storage *address)
{
    origin_check_flag(options->origin);
    if (options->key && !options->certificate)
        cli_refuse("--tls-key needs --tls-cert");
    if (!options->password_file && (options->origin || !is_loopback(address)))
        cli_refuse("other machines may reach the console only with a password; make one with "
                   "--set-password FILE, and then add --password-file FILE");
}

static int read_pem(struct bytes *pem, const char *path, struct error *err)
{
    int r = bytes_read_file(pem, path, MIB, err);
    return r == 0 && pem->size == 0 ? FAIL(err, -EINVAL, "%s is empty; give a PEM file", path) : r;
}

static int serve(struct console *console, const struct options *options,
                 const struct sockaddr_storage *address, struct error *err)
{
    struct bytes certificate = { 0 }, key = { 0 };
    int r = 0;
    if (console->tls && (r = read_pem(&certificate, options->certificate, err)) == 0)
        r = read_pem(&key, options->key ? options->key : options->certificate, err);
    const struct MHD_OptionItem settings[] = {
        { MHD_OPTION_PER_IP_CONNECTION_LIMIT, CONNECTIONS_FOR_EACH_ADDRESS, NULL },
        { console->tls ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, certificate.data },
        { MHD_OPTION_HTTPS_MEM_KEY, 0, key.data },
        { MHD_OPTION_HTTPS_PRIORITIES, 0, (void *)"NORMAL:-VERS-TLS1.0:-VERS-TLS1.1" },
        { MHD_OPTION_END, 0, NULL },
    };
    const struct listener listener = {
        .address = *address,
        .answer = routes_answer,
        .completed = routes_complete,
        .context = console,
        .flags = console->tls ? MHD_USE_TLS : 0,
        .options = settings,
    };
    if (r == 0)
        r = listener_run(&listener, &console->server, err);
    bytes_finish(&certificate);
    bytes_finish(&key);
    return r;
}

static int run(const struct options *options, const char *instance, struct error *err)
{
    const struct sockaddr_storage address = listener_address(options->listen);
    check_options(options, &address);
    char hostname[HOST_NAME_MAX + 1] = "localhost";
    gethostname(hostname, sizeof hostname);
    struct password password;
    struct console console = {
        .server = { .instance = instance,
                    .quality = JPEG_QUALITY,
                    .fps = PICTURES_A_SECOND,
                    SERVER_LOCKS },
        .site = { options->certificate ? "https://" : "http://", hostname, options->origin },
        .daemon = { options->socket, instance, DEFAULT_TIMEOUT_SECONDS },
        .tls = options->certificate != NULL,
        .password = options->password_file ? &password : NULL,
        .sessions.lock = PTHREAD_MUTEX_INITIALIZER,
        .sign_in_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    int r = options->password_file ? password_read(&password, options->password_file, err) : 0;
    if (r == 0 && options->peers && (r = fetch_init(err)) == 0)
        r = peer_list_read(&console.peers, options->peers, err);
    return r < 0 ? r : serve(&console, options, &address, err);
}

int main(int argc, char **argv)
{
    struct options options = { .listen = "127.0.0.1:8081" };
    const struct flag flags[] = {
        { "--listen", &options.listen, FLAG_VALUE },
        { "--password-file", &options.password_file, FLAG_VALUE },
        { "--set-password", &options.new_password_file, FLAG_VALUE },
        { "--tls-cert", &options.certificate, FLAG_VALUE },
        { "--tls-key", &options.key, FLAG_VALUE },
        { "--origin", &options.origin, FLAG_VALUE },
        { "--peers", &options.peers, FLAG_VALUE },
        { "--socket", &options.socket, FLAG_VALUE },
        { 0 },
    };
    struct command_line line = cli_parse(argc, argv, flags, help);
    cli_limit_operands(&line, 0);
    struct error err;
    int r = sodium_init() < 0           ? FAIL(&err, -EIO, "cannot start libsodium")
            : options.new_password_file ? password_set(options.new_password_file, &err)
                                        : run(&options, line.instance, &err);
    return cli_exit_status(r, &err);
}
