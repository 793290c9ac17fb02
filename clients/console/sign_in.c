#include "clients/console/sign_in.h"

#include <string.h>

#include "clients/console/json_answer.h"
#include "clients/shared/fields.h"
#include "common/cli.h"
#include "common/clock.h"

enum { COOKIE_NAME_SIZE = 32 };

/* All the ports of a host share its cookies, and each instance's console has a port of its own. */
static void name_cookie(const struct request *request, char name[COOKIE_NAME_SIZE])
{
    const char *host = request_header(request->connection, MHD_HTTP_HEADER_HOST);
    const char *colon = strrchr(host, ':'), *port = colon ? colon + 1 : "";
    snprintf(name, COOKIE_NAME_SIZE, "shimmer-console-%.*s",
             (int)MIN(strspn(port, "0123456789"), 5), port);
}

static const char *find_token(const struct request *request)
{
    char name[COOKIE_NAME_SIZE];
    name_cookie(request, name);
    return MHD_lookup_connection_value(request->connection, MHD_COOKIE_KIND, name);
}

/* An empty token removes the cookie. */
static struct answer cookie_answer(const struct request *request, const char *token)
{
    bool is_secure =
        request->console->tls || header_contains(request->connection, "Origin", "https://");
    char name[COOKIE_NAME_SIZE], cookie[256];
    name_cookie(request, name);
    snprintf(cookie, sizeof cookie, "%s=%s; Path=/; HttpOnly; SameSite=Strict%s%s", name, token,
             is_secure ? "; Secure" : "", *token ? "" : "; Max-Age=0");
    struct answer answer = json_answer(MHD_HTTP_OK, json_object());
    answer_add_header(answer, MHD_HTTP_HEADER_SET_COOKIE, cookie);
    return answer;
}

bool is_signed_in(const struct request *request)
{
    struct console *console = request->console;
    return !console->password ||
           sessions_renew(&console->sessions, find_token(request), clock_ns(CLOCK_BOOTTIME));
}

/* Returns how many seconds the client must still wait. If that is 0, the guess was checked. */
static int check_guess(const struct request *request, const char *guess, bool *is_right)
{
    struct console *console = request->console;
    pthread_mutex_lock(&console->sign_in_lock);
    struct guesser *guesser = throttle_find(&console->throttle, &request->address, monotonic_ns());
    int wait_seconds = guesser_wait_seconds(guesser, monotonic_ns());
    if (wait_seconds == 0) {
        *is_right = password_matches(console->password, guess);
        guesser->failures = *is_right ? 0 : guesser->failures + 1;
        guesser->failed_ns = monotonic_ns();
    }
    pthread_mutex_unlock(&console->sign_in_lock);
    return wait_seconds;
}

static struct answer ask_to_wait(int seconds)
{
    char text[16];
    snprintf(text, sizeof text, "%d", seconds);
    struct answer answer =
        refusal(MHD_HTTP_TOO_MANY_REQUESTS, "too many wrong passwords; try again in %d s", seconds);
    answer_add_header(answer, MHD_HTTP_HEADER_RETRY_AFTER, text);
    return answer;
}

struct answer sign_in(struct request *request)
{
    struct console *console = request->console;
    if (!console->password)
        return json_answer(MHD_HTTP_OK, json_object());
    struct error err;
    json_t *fields = request_take_object(request, &err);
    if (!fields)
        return error_answer(MHD_HTTP_BAD_REQUEST, &err);
    bool is_right = false;
    int wait_seconds = check_guess(request, text_field(fields, "password"), &is_right);
    json_decref(fields);
    if (wait_seconds > 0)
        return ask_to_wait(wait_seconds);
    cli_say("%s: %s", request->client, is_right ? "signed in" : "wrong password");
    if (!is_right)
        return refusal(MHD_HTTP_UNAUTHORIZED, "that is not the password");
    char token[TOKEN_SIZE];
    sessions_start(&console->sessions, token, clock_ns(CLOCK_BOOTTIME));
    return cookie_answer(request, token);
}

struct answer sign_out(struct request *request)
{
    sessions_end(&request->console->sessions, find_token(request));
    cli_say("%s: signed out", request->client);
    return cookie_answer(request, "");
}
